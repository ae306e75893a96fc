/*
 * Keeps the totals true. Samples miss time in the kernel, threads shorter than an interval, and
 * whatever a full ring dropped. The ledger compares what was sampled with what the kernel charged
 * each process, and charges the difference to the threads that the kernel says used it.
 * Times are those of the experiment.
 */
#pragma once

#include "collect/recorder/thread.h"

typedef struct MxLedger MxLedger;

typedef struct {
	int64_t interval; /* 0 without samples */
	int64_t slack;    /* how much a thread can run without a sample and still be due one */
	bool sees_kernel, by_ptrace;
	/* Time that shows only in a parent's account of its children is charged too. */
	bool follows_children;
	bool sees_every_process;
} MxLedgerSettings;

MxLedger *mx_ledger_new(const MxLedgerSettings *settings);
void mx_ledger_free(MxLedger *ledger);

/** Follows the new thread that @event is about. Its time goes to @thread, or if NULL nowhere. */
void mx_ledger_start(MxLedger *ledger, const MxEvent *event, MxThread *thread, int64_t time);

/** The thread of @pid that is left has exec'd: it is the leader now, and its time goes to @thread.
 */
void mx_ledger_exec(MxLedger *ledger, pid_t pid, MxThread *thread, int64_t time);

void mx_ledger_end(MxLedger *ledger, pid_t tid, int64_t time);

/** Takes one of the kernel's counts for a thread that has ended. */
void mx_ledger_count(MxLedger *ledger, pid_t tid, int64_t used);

/** Keeps a @sample of @thread until its clock has shown that it did use that much. */
void mx_ledger_add_sample(MxLedger *ledger, pid_t tid, MxThread *thread,
			  const MxSampleRecord *sample);

/** Keeps the @sample of the hit @event until it is known how much time that stands for. */
void mx_ledger_add_hit(MxLedger *ledger, const MxEvent *event, const MxSampleRecord *sample,
		       bool is_unseen);

/** Whether all threads get hits from now on, in place of samples of the clock. */
void mx_ledger_expect_hits(MxLedger *ledger, bool of_all);

/** These give the cause of time that turns out to have no sample. */
void mx_ledger_note_loss(MxLedger *ledger, MxUnsampledCause cause);
void mx_ledger_note_refusal(MxLedger *ledger, pid_t pid);

/** Whether a sample of @weight is to be dropped, since earlier ones ran ahead of the clock. */
bool mx_ledger_cancel(MxLedger *ledger, pid_t tid, int64_t weight);

/** Books the @weight of a sample of a CPU's clock. */
void mx_ledger_book(MxLedger *ledger, pid_t tid, int64_t weight, int64_t time);

typedef enum {
	MX_TASK_UNKNOWN,
	MX_TASK_RUNNING,
	MX_TASK_ENDED, /* and not settled yet */
} MxTaskState;

MxTaskState mx_ledger_state(const MxLedger *ledger, pid_t tid);

/** Where the time of @tid goes, until it is settled after its end; or NULL. */
MxThread *mx_ledger_thread(const MxLedger *ledger, pid_t tid);

/** The processes that still have threads, as pid_t. */
GArray *mx_ledger_running(const MxLedger *ledger);

/** Time between readings counts only if it was not paused at the later one. */
void mx_ledger_set_paused(MxLedger *ledger, bool paused);

/** Reads the processes' clocks. The events up to now are then booked, and the ledger settled. */
void mx_ledger_read(MxLedger *ledger);

/** Corrects the last reading with the exact CPU time of the first process and its children. */
void mx_ledger_read_exact(MxLedger *ledger, int64_t tree_time);

/**
 * Charges what is owed. With @in_full, asks every thread and keeps no slack. With that or
 * @pays_all, it keeps no hit waiting.
 */
void mx_ledger_settle(MxLedger *ledger, int64_t time, bool in_full, bool pays_all);
