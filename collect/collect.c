#include "collect/collect.h"

#include <stdio.h>

int mx_collect_main(int argc, char **argv)
{
	(void)argc;
	fprintf(stderr, "mx: %s is not built yet\n", argv[0]);
	return 125;
}
