/* Readers of /proc. Each copes with a process that is gone, by returning nothing. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

#include "common/format/records.h"

typedef struct {
	char name[64];
	pid_t parent;
	bool exiting;
	bool runnable; /* on a CPU or waiting for one */
	bool stopped, dead;
	bool forked; /* and has not exec'd since */
	int cpu;     /* the last that it ran on */
	/* These change with an exec. They are 0 during one, and if this user may not know them. */
	uint64_t code_end, stack_start;
	int64_t start_ns;  /* by CLOCK_BOOTTIME */
	int64_t reaped_ns; /* the CPU time of the children that it has waited for */
	MxUsageRecord usage;
} MxProcStat;

/** Reads the stat of a thread, or with @tid 0 that of the whole process. */
bool mx_proc_stat(pid_t pid, pid_t tid, MxProcStat *stat);

/** The CPU time of a thread, which lags by up to a scheduler tick while it runs; or -1. */
int64_t mx_proc_thread_time(pid_t pid, pid_t tid);

/** What the scheduler has given a thread. */
typedef struct {
	int64_t time;  /* as mx_proc_thread_time() */
	int64_t delay; /* for which it has waited for a CPU */
	int64_t turns; /* on a CPU */
} MxProcSchedule;

/** Reads through *@fd, which it opens if that is -1, and leaves open if descriptors are plenty. */
bool mx_proc_schedule(pid_t pid, pid_t tid, int *fd, MxProcSchedule *schedule);

/** Likewise for mx_proc_stat(). */
bool mx_proc_stat_through(pid_t pid, pid_t tid, int *fd, MxProcStat *stat);

/** Likewise, when the scheduler last accounted for a thread, by the clock of its CPU; or 0. */
int64_t mx_proc_last_run(pid_t pid, pid_t tid, int *fd);

/** What the scheduler's ticks have found running in user mode and in the kernel. */
typedef struct {
	int64_t user, system;
} MxTickTimes;

/** Those of a process, which every tick adds to. */
bool mx_proc_tick_times(pid_t pid, MxTickTimes *times);

/** Both of the calling thread, as one. */
int64_t mx_proc_own_ticks(void);

/** Reads a file of a thread, or with @tid 0 of the process, into @text. Sets errno if it can't. */
bool mx_proc_read_short(pid_t pid, pid_t tid, const char *name, char *text, size_t size);

/** The CPU time of all threads of @pid, those that have exited too; or -1. */
int64_t mx_proc_time(pid_t pid);

/** The last id on the line @field of a thread's status, such as "Tgid"; or 0. */
pid_t mx_proc_status_id(pid_t tid, const char *field);

/** Whether /proc is that of mx's pid namespace. */
bool mx_proc_is_own(void);

/** The latest id that was given to a process or thread. */
pid_t mx_proc_newest_id(void);

/** The contents of /proc/@pid/@name, or NULL. @size may be NULL. Free with g_free(). */
char *mx_proc_read(pid_t pid, const char *name, size_t *size);

/** The path of the link to the file of a mapping. Free with g_free(). */
char *mx_proc_map_file(pid_t pid, uint64_t start, uint64_t size);

/** The command line, or NULL, also while an exec is still setting it up. */
char **mx_proc_command(pid_t pid);

/** The oldest thread of @pid that is not exiting, or 0. Its /proc entry has the memory. */
pid_t mx_proc_live_thread(pid_t pid);

/** Arrays of pid_t. */
GArray *mx_proc_processes(void);
GArray *mx_proc_threads(pid_t pid);
GArray *mx_proc_children(pid_t pid);
GArray *mx_proc_children_of_thread(pid_t pid, pid_t tid);

/** The set of such @ids. */
GHashTable *mx_proc_id_set(const GArray *ids);

/** Whether a process with this @stat has no thread left. */
static inline bool mx_proc_has_exited(const MxProcStat *stat)
{
	return stat->dead && stat->usage.threads <= 1;
}

/** Whether mx's child @pid has exited. If so, waits for it. */
bool mx_proc_reap(pid_t pid);
