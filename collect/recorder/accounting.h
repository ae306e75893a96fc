/*
 * Keeps the totals true. Samples miss time in the kernel, threads shorter than an interval, and
 * whatever a full ring dropped. The accounting compares what was sampled with what the kernel
 * charged each process, and charges the difference to the threads that the kernel says used it.
 * Times are those of the experiment.
 */
#pragma once

#include "collect/recorder/thread.h"

typedef struct MxAccounting MxAccounting;

typedef struct {
	int64_t interval; /* 0 without samples */
	int64_t slack;    /* how much a thread can run without a sample and still be due one */
	bool sees_kernel, by_ptrace;
	/* Time that shows only in a parent's account of its children is charged too. */
	bool follows_children;
	bool sees_every_process;
} MxAccountingSettings;

MxAccounting *mx_accounting_new(const MxAccountingSettings *settings);
void mx_accounting_free(MxAccounting *accounting);

/** Follows the new thread that @event is about. Its time goes to @thread, or if NULL nowhere. */
void mx_accounting_start(MxAccounting *accounting, const MxEvent *event, MxLiveThread *thread,
			 int64_t time);

/** The thread of @pid that is left has exec'd: it is the leader now, and its time goes to @thread.
 */
void mx_accounting_exec(MxAccounting *accounting, pid_t pid, MxLiveThread *thread, int64_t time);

void mx_accounting_end(MxAccounting *accounting, pid_t tid, int64_t time);

/** Takes one of the kernel's counts for a thread that has ended. */
void mx_accounting_count(MxAccounting *accounting, pid_t tid, int64_t used);

/** Keeps a @sample of @thread until its clock has shown that it did use that much. */
void mx_accounting_add_sample(MxAccounting *accounting, pid_t tid, MxLiveThread *thread,
			      const MxSampleRecord *sample);

/** Keeps the @sample of the sample @event until it is known how much time that stands for. */
void mx_accounting_add_reader_sample(MxAccounting *accounting, const MxEvent *event,
				     const MxSampleRecord *sample, bool is_unseen);

/** Whether all threads get readers' samples from now on, in place of samples of the clock. */
void mx_accounting_set_only_readers(MxAccounting *accounting, bool of_all);

/** These give the cause of time that turns out to have no sample. */
void mx_accounting_note_loss(MxAccounting *accounting, MxUnsampledCause cause);
void mx_accounting_note_refusal(MxAccounting *accounting, pid_t pid);

/** mx has been stopped, and its readers with it. */
void mx_accounting_note_stop(MxAccounting *accounting);

/** Whether a sample of @weight is to be dropped, since earlier ones ran ahead of the clock. */
bool mx_accounting_cancel(MxAccounting *accounting, pid_t tid, int64_t weight);

/** Accounts for the @weight of a sample of a CPU's clock. */
void mx_accounting_add_time(MxAccounting *accounting, pid_t tid, int64_t weight, int64_t time);

typedef enum {
	MX_TASK_UNKNOWN,
	MX_TASK_RUNNING,
	MX_TASK_ENDED, /* and not settled yet */
} MxTaskState;

MxTaskState mx_accounting_state(const MxAccounting *accounting, pid_t tid);

/** Where the time of @tid goes, until it is settled after its end; or NULL. */
MxLiveThread *mx_accounting_thread(const MxAccounting *accounting, pid_t tid);

/** The processes that still have threads, as pid_t. */
GArray *mx_accounting_running(const MxAccounting *accounting);

/** Time between readings counts only if it was not paused at the later one. */
void mx_accounting_set_paused(MxAccounting *accounting, bool paused);

/** Reads the processes' clocks. The events up to now come next, and then a settlement. */
void mx_accounting_read(MxAccounting *accounting);

/** Corrects the last reading with the exact CPU time of the first process and its children. */
void mx_accounting_read_exact(MxAccounting *accounting, int64_t tree_time);

/**
 * Charges what is owed. With @in_full, asks every thread and keeps no slack. With that or
 * @pays_all, it keeps no sample waiting.
 */
void mx_accounting_settle(MxAccounting *accounting, int64_t time, bool in_full, bool pays_all);
