/* Uses CPU time. usage: spin SECONDS [PROGRAM [ARGUMENT...]]   Then it execs the program. */
#include <stdlib.h>
#include <unistd.h>

#include "burn.h"

FUNCTION void spin(double seconds)
{
	BURN(seconds)
}

int main(int argc, char **argv)
{
	spin(argc > 1 ? strtod(argv[1], NULL) : 1);
	return argc > 2 ? execvp(argv[2], argv + 2) : 0;
}
