/*
 * Makes spans, as its arguments say.
 *   serve     40 requests; each eighth also waits 60 ms in slow_lookup(). Between them it idles
 *   threads   4 threads of 5,000 spans
 *   fork      a span in a child, and one across the fork
 *   names     1,100 names, and spans nested 40 deep
 *   pause     a span before, across, in and after a pause
 *   flood     200,000 spans while mx is stopped
 *   kill      a span, and SIGKILL
 */
#include <mx.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "burn.h"

FUNCTION void slow_lookup(void)
{
	usleep(60000);
}

FUNCTION void idle(void)
{
	usleep(10000);
}

FUNCTION void render(void)
{
	BURN(0.005);
}

FUNCTION void tidy(void)
{
	BURN(0.002);
}

static void serve(void)
{
	for (int i = 1; i <= 40; i++) {
		mx_span_begin("request");
		mx_span_begin(i % 8 ? "hit" : "miss");
		if (i % 8 == 0)
			slow_lookup();
		mx_span_end();
		render();
		mx_span_end();
		idle();
		tidy();
	}
}

static void make(const char *name, int count)
{
	while (count--) {
		mx_span_begin(name);
		mx_span_end();
	}
}

static void *work(void *name)
{
	make(name, 5000);
	return NULL;
}

static void run_threads(void)
{
	pthread_t threads[4];

	for (int i = 0; i < 4; i++)
		pthread_create(&threads[i], NULL, work, i % 2 ? "odd" : "even");
	for (int i = 0; i < 4; i++)
		pthread_join(threads[i], NULL);
}

static void run_child(void)
{
	mx_span_begin("across");

	pid_t child = fork();

	mx_span_end();
	make(child ? "parent" : "child", 3);
	if (!child)
		_exit(0);
	waitpid(child, NULL, 0);
}

static void use_names(void)
{
	for (int i = 0; i < 40; i++)
		mx_span_begin("deep");
	for (int i = 0; i < 41; i++)
		mx_span_end();
	for (int i = 0; i < 1100; i++) {
		char name[16];

		snprintf(name, sizeof(name), "name-%d", i);
		make(name, 1);
	}
}

static void take_pause(void)
{
	make("before", 1);
	mx_span_begin("across");
	mx_pause();
	make("paused", 1);
	mx_resume();
	mx_span_end();
	make("after", 1);
}

static void flood(void)
{
	kill(getppid(), SIGSTOP);
	usleep(100000);
	make("flood", 200000);
	kill(getppid(), SIGCONT);
}

static void die(void)
{
	make("last", 1);
	raise(SIGKILL);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} steps[] = { { "serve", serve },     { "threads", run_threads }, { "fork", run_child },
		      { "names", use_names }, { "pause", take_pause },    { "flood", flood },
		      { "kill", die } };

	for (int i = 1; i < argc; i++)
		for (size_t j = 0; j < sizeof(steps) / sizeof(*steps); j++)
			if (!strcmp(argv[i], steps[j].name))
				steps[j].run();
	return 0;
}
