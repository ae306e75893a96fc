/* The account for one process, through all its execs. */
#pragma once

#include "collect/recorder/accounting.h"
#include "collect/recorder/estimates.h"

/** A life is brief while it has had less time than this many gaps between readers' samples. */
#define MX_BRIEF_GAPS 4

typedef struct {
	int64_t reading;   /* the kernel's last figure */
	int64_t used;      /* of that, while recording */
	int64_t accounted; /* sampled or charged */
} MxCpuTimes;

typedef struct MxAccount MxAccount;

typedef struct {
	MxAccount *account;
	pid_t tid;
	int clock;            /* its file in /proc, or -1 */
	MxLiveThread *thread; /* a reference, or NULL if its time is not recorded */
	MxCpuTimes times;
	int64_t counted; /* by perf, once it has ended */
	int64_t most;    /* that it can have used by then */
	int64_t born;
	int64_t last_active, last_read;
	bool active; /* since the kernel was last asked */
	bool ended;
	bool uses_readers; /* its last sample was one */
	MxEstimates reader_samples, clock_samples;
	int64_t claim; /* by its own clock */
	int64_t rest;  /* its part of what only its process's clock shows */
} MxTask;

struct MxAccount {
	pid_t pid;
	GHashTable *by_tid; /* shared, in which its tasks enter themselves */
	GPtrArray *tasks;   /* never empty, oldest first */
	unsigned running;
	MxCpuTimes times;
	int64_t tasks_used; /* by all that it has had */
	int64_t reaped;     /* the time of the children that it has waited for */
	int64_t excess;     /* of samples over its clock, beyond the slack, when last settled */
	int64_t last_full_scan;
	bool was_read;
	bool changed; /* since it was last settled */
	bool gone;    /* reaped, so that its clock can't be read */
	bool has_children;
	bool uses_readers; /* in all its threads */
	bool refuses;      /* to be traced */
	bool unwatched;    /* perf has let go of it, which looks like an exit, but it runs on */
};

typedef struct {
	int64_t previous, time; /* of the last settlement and of this one */
	MxAccountingSettings settings;
	int64_t gap;           /* between readers' samples, lately */
	MxUnsampledCause loss; /* that has happened lately, if any */
	bool was_stopped;      /* mx was, since the last */
	MxPools *pools;
	int64_t lag;   /* of the clock of a running thread */
	double steal;  /* the part of the machine's time, lately */
	double stolen; /* the part of what only perf has counted, of the processes that are gone */
	bool all_use_readers; /* or did so since the last */
	bool paused;
	bool in_full, pays_all;
} MxSettlement;

MxAccount *mx_account_new(pid_t pid, GHashTable *by_tid);
void mx_account_free(MxAccount *account);

void mx_account_add_task(MxAccount *account, pid_t tid, MxLiveThread *thread, int64_t time);

/** Makes its one running task the leader, with its time going to @thread. */
void mx_account_exec(MxAccount *account, MxLiveThread *thread, const MxSettlement *settlement,
		     int64_t time);

/** Reads the process's clock; false if it is gone. */
bool mx_account_read(MxAccount *account, bool paused);

/** What a process that is gone has used since its clock was last read, by perf's counts. */
int64_t mx_account_unconfirmed(const MxAccount *account);

void mx_account_settle(MxAccount *account, const MxSettlement *settlement);

/** Charges @amount to its oldest thread, as the work of exiting. */
void mx_account_charge_exit(MxAccount *account, int64_t amount);

/** Shows @amount, which its children used since the last settlement, on its oldest thread. */
void mx_account_charge_children(MxAccount *account, int64_t amount, const MxSettlement *settlement);

/** Takes a @reading of its clock, and returns whether that has moved on. */
bool mx_task_read(MxTask *task, int64_t reading, bool paused);

void mx_task_end(MxTask *task, const MxSettlement *settlement, int64_t time);

/** Raises what the kernel says that @task has used to @used. */
void mx_task_use(MxTask *task, int64_t used);

void mx_task_add_time(MxTask *task, int64_t weight);
