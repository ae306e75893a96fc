/* Finds the threads of a process that are using a CPU, without looking at each idle one. */
#pragma once

#include "collect/system/proc.h"

typedef struct MxRunners MxRunners;

typedef struct {
	pid_t tid;
	int fd;
	MxProcSchedule schedule; /* as last read */
	MxProcStat stat;         /* as of when it was last found running */
	unsigned idle_looks;     /* in a row */
	bool was_asleep;         /* at the last look */
	/* Up to here, less its delay, its time is covered by a sample or was found to be a sleep.
	 */
	int64_t covered;

	/* For the caller. */
	char name[16];
	int64_t sleeps;
} MxRunner;

/** Idle threads are looked at when the others leave more than @slack of CPU time unexplained. */
MxRunners *mx_runners_new(pid_t pid, int64_t slack);
void mx_runners_free(MxRunners *runners);

void mx_runners_add(MxRunners *runners, pid_t tid);
void mx_runners_remove(MxRunners *runners, pid_t tid);
unsigned mx_runners_count(const MxRunners *runners);

/** The thread @tid, or NULL. */
MxRunner *mx_runners_get(const MxRunners *runners, pid_t tid);

typedef void (*MxRunnerFunc)(MxRunner *runner, void *context);

/** Calls @visit for each thread that has run since its schedule was last read and wants to go on.
 */
void mx_runners_visit(MxRunners *runners, MxRunnerFunc visit, void *context);

/** Ends the stretch of time that a sample of @runner stands for, and returns how long it was. */
int64_t mx_runner_cover(MxRunner *runner, int64_t now);

/** Reads the schedule of @runner, and returns whether it has changed. */
bool mx_runners_read(MxRunners *runners, MxRunner *runner);
