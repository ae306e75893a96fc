#include "display/display.h"

#include <stdio.h>

int mx_display_main(int argc, char **argv)
{
	(void)argc;
	fprintf(stderr, "mx: %s is not built yet\n", argv[0]);
	return 125;
}
