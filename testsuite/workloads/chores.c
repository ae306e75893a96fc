/*
 * Spends its time in the C library: in main, in a signal handler and in a thread.
 * usage: chores SECONDS
 */
#include <pthread.h>
#include <regex.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "burn.h"

#define COUNT 200

static double seconds;

static int compare(const void *left, const void *right)
{
	return strcmp(*(char *const *)left, *(char *const *)right);
}

FUNCTION void do_chores(void)
{
	double end = cpu_seconds(CLOCK_THREAD_CPUTIME_ID) + seconds / 3;
	char *texts[COUNT], text[64];
	regex_t pattern;

	while (cpu_seconds(CLOCK_THREAD_CPUTIME_ID) < end) {
		regcomp(&pattern, "([0-9]+)e-(1|2)", REG_EXTENDED);
		for (int i = 0; i < COUNT; i++) {
			snprintf(text, sizeof(text), "%g %x",
				 strtod("1.25e-9", NULL) / (i * 7 % COUNT + 1), i);
			texts[i] = strdup(regexec(&pattern, text, 0, NULL, 0) ? text : text + 1);
		}
		qsort(texts, COUNT, sizeof(*texts), compare);
		for (int i = 0; i < COUNT; i++)
			free(texts[i]);
		regfree(&pattern);
	}
}

FUNCTION void *in_thread(void *result)
{
	do_chores();
	return result;
}

FUNCTION void in_handler(int number)
{
	(void)number;
	do_chores(); /* NOLINT(bugprone-signal-handler,cert-sig30-c): raised synchronously */
}

int main(int argc, char **argv)
{
	pthread_t thread;

	seconds = argc > 1 ? strtod(argv[1], NULL) : 1;
	do_chores();
	signal(SIGUSR1, in_handler);
	raise(SIGUSR1);
	pthread_create(&thread, NULL, in_thread, NULL);
	pthread_join(thread, NULL);
	return 0;
}
