/*
 * Uses CPU time. usage: spin SECONDS [PROGRAM [ARGUMENT...]]   Then it execs the program.
 * If $SPUN names a file, it adds a line with the time of its process, which includes its start.
 */
#include <stdio.h>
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

	FILE *log = getenv("SPUN") ? fopen(getenv("SPUN"), "a") : NULL;

	if (log) {
		fprintf(log, "%.4f\n", cpu_seconds(CLOCK_PROCESS_CPUTIME_ID));
		fclose(log);
	}
	return argc > 2 ? execvp(argv[2], argv + 2) : 0;
}
