/* Prints the nanoseconds of an empty span in each of 500 bursts of 1,000. */
#include <mx.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

int main(void)
{
	for (int burst = 0; burst < 500; burst++) {
		double start = now();

		for (int i = 0; i < 1000; i++) {
			mx_span_begin("request");
			mx_span_end();
		}
		printf("%.1f\n", (now() - start) / 1000);
		usleep(1000);
	}
	return 0;
}
