/*
 * usage: stages MILLISECONDS STAGE...
 * Runs each stage for that much CPU time, without a pause, and prints when each starts by
 * CLOCK_MONOTONIC. Stages a and b differ only in a caller, and m mixes a and c.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static volatile unsigned long sink;

static double read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

static __attribute__((noinline)) void churn(void)
{
	for (int i = 0; i < 200000; i++)
		sink += i;
}

static __attribute__((noinline)) void stage_a(void)
{
	churn();
}

static __attribute__((noinline)) void stage_b(void)
{
	churn();
}

static __attribute__((noinline)) unsigned long stage_c(int depth)
{
	sink++;
	return depth < 2 ? 1 : stage_c(depth - 1) + stage_c(depth - 2);
}

int main(int argc, char **argv)
{
	for (int i = 2; i < argc; i++) {
		double end = read_clock(CLOCK_THREAD_CPUTIME_ID) + atof(argv[1]) / 1000;
		char stage = *argv[i];

		printf("start %.6f\n", read_clock(CLOCK_MONOTONIC));
		while (read_clock(CLOCK_THREAD_CPUTIME_ID) < end) {
			if (stage == 'a' || stage == 'm')
				stage_a();
			if (stage == 'b')
				stage_b();
			if (stage == 'c' || stage == 'm')
				stage_c(24);
		}
	}
	return 0;
}
