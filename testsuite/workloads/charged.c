/* Runs a command and prints the CPU time that the kernel charged for it all. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "burn.h"

int main(int argc, char **argv)
{
	struct rusage usage;

	if (argc < 2 || fork() == 0)
		return argc < 2 || execvp(argv[1], argv + 1);
	wait3(NULL, 0, &usage);
	printf("cpu %.4f\n",
	       cpu_seconds(CLOCK_PROCESS_CPUTIME_ID) +
		       (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
		       (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6);
	return 0;
}
