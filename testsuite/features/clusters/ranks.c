/* Rank N works for (N + 1) * SECONDS of CPU time, and then waits for the others. All then do the
 * same amount of other work. usage: ranks SECONDS */
#include <mpi.h>
#include <stdlib.h>
#include <time.h>

static double read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

static inline __attribute__((always_inline)) void burn(double seconds)
{
	double end = read_clock(CLOCK_THREAD_CPUTIME_ID) + seconds;

	while (read_clock(CLOCK_THREAD_CPUTIME_ID) < end)
		for (volatile int i = 0; i < 200000; i++)
			;
}

__attribute__((noinline)) void unequal(double seconds)
{
	burn(seconds);
}

__attribute__((noinline)) void equal(double seconds)
{
	burn(seconds);
}

int main(int argc, char **argv)
{
	int rank;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	unequal((rank + 1) * atof(argv[1]));
	MPI_Barrier(MPI_COMM_WORLD);
	equal(atof(argv[1]) / 2);
	return MPI_Finalize();
}
