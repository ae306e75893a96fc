/* One CPU's reader, as the ways in which it takes samples share it. */
#pragma once

#include <poll.h>
#include <stdatomic.h>

#include "collect/capture/readers/active_threads.h"
#include "collect/capture/readers/aliasing.h"
#include "collect/capture/readers/latency.h"
#include "collect/capture/readers/sample_queue.h"
#include "collect/capture/readers/switches.h"
#include "collect/capture/readers/watch_list.h"
#include "collect/system/proc.h"

/** What all readers have in common. */
typedef struct {
	MxWatchList *watch_list;
	MxSampleQueue *queue;
	const GPtrArray *switches; /* a ring for each CPU, or NULL */
	pid_t self;
	MxActiveThreads *active; /* where no context switches are recorded, else NULL */
	MxAliasing *aliasing;    /* without perf, else NULL */
	int64_t interval;
	bool has_default_interval; /* which is lengthened by what a sample costs */
	int cpu_count;
	bool kernel_frames, reports_preemptions;
	size_t stack_bytes; /* that perf copies for a reader */

	int quit;            /* a descriptor that becomes readable */
	atomic_bool resting; /* no samples are wanted for now */
	GRWLock stops;       /* read-locked for the length of a ptrace stop */
	atomic_bool may_stop;
	atomic_long unsafe_delay; /* after a tick, in which a thread can begin a system call */
} MxReaderShared;

/** What a reader sleeps for. */
typedef enum {
	MX_SLEEP_TIME,
	MX_SLEEP_INTERRUPT,
	MX_SLEEPS,
} MxSleep;

typedef struct {
	MxReaderShared *shared;
	int cpu;
	MxRing *samples;  /* NULL without perf */
	MxRing *switches; /* newest first, or NULL */
	MxThreadSearch *search;
	GRand *random;
	bool is_real_time;
	bool must_exit; /* which alone lets go of a tracee without stopping it */

	int64_t woken;           /* when it last got its CPU */
	MxSleep sleep;           /* that it was woken from */
	int64_t lateness;        /* of that */
	int64_t queued;          /* without perf, the part of that after it was woken */
	int64_t work[MX_SLEEPS]; /* how long it lately needed the CPU after each */
	bool has_watched;        /* since it was woken */
	int own_file;
	MxProcSchedule own; /* without perf, as of its waking */
	MxLatency check_latency;
	double yield;       /* the part of its spot checks that are prompt */
	double queued_part; /* without perf, the part in which it had to wait */
	double kept_part;   /* the same, for long */
	unsigned checks;    /* that those are of */
	bool knows_previous;
	MxPrevious previous;
	int64_t slack, slice;

	int64_t cost;          /* of a sample, to the program */
	int64_t used;          /* CPU time, when that was last counted */
	unsigned wakings;      /* since then */
	bool serves_heap;      /* its last thread had heap frames */
	unsigned empty_checks; /* in a row */
} MxCpuReader;

/** Makes the calling thread, which is pinned to its CPU, the @reader. */
void mx_reader_begin(MxCpuReader *reader);
void mx_reader_end(MxCpuReader *reader);

/** A random time until the next spot check. */
int64_t mx_reader_draw_gap(MxCpuReader *reader);

/** A random stretch of CPU time until the next sample of a thread that @has_heap frames or not. */
int64_t mx_reader_draw_delay(MxCpuReader *reader, bool has_heap);

/**
 * Counts what the reader has used since the last call, and an @interrupt for each waking, as the
 * cost of a sample, if it has @found a thread meanwhile. That sets the interval.
 */
void mx_reader_count_cost(MxCpuReader *reader, bool found, bool has_heap, int64_t interrupt);

typedef enum {
	MX_WOKEN_BY_TIME,
	MX_WOKEN_BY_SAMPLE,
	MX_WOKEN_TO_REST,
} MxWoken;

/**
 * Sleeps until there is a sample in its ring, or until @time. With @slack it is woken by the first
 * timer's interrupt from then on, and at the latest that much later.
 */
MxWoken mx_reader_sleep(MxCpuReader *reader, int64_t time, int64_t slack);

/** The same, but by the first interrupt of any timer whatever, and by nothing else. False at once
 * if @time has passed, since it may not be the first then. */
bool mx_reader_await_interrupt(MxCpuReader *reader, int64_t time, int64_t slack);

/** Without perf, whether it has kept the CPU since it was woken. */
bool mx_reader_has_kept_cpu(MxCpuReader *reader);

/** Whose CPU it took when it was last woken, or NULL if that was no thread of the recording. */
const MxPrevious *mx_reader_previous(MxCpuReader *reader);

/** Whether the thread that has had the CPU since @time is watched, and then which. */
bool mx_reader_find_watched(MxCpuReader *reader, int64_t time, MxWatchedThread *watched);

/**
 * The same after a sleep until @time, unless the scheduler has let that thread run on: it then
 * stands at a call that invites the scheduler. Raises *@weight to make up for such spot checks.
 */
bool mx_reader_spot_check(MxCpuReader *reader, int64_t time, MxWatchedThread *watched,
			  int64_t *weight);

/** Without perf, whether the scheduler has lately let threads run on when it was woken. */
bool mx_reader_is_often_declined(const MxCpuReader *reader);

/** Takes @sample to the recorder. */
void mx_reader_report(MxCpuReader *reader, MxReaderSample *sample);

/** Each takes samples until the readers are to rest. */
void mx_sample_with_perf(MxCpuReader *reader);
void mx_sample_without_perf(MxCpuReader *reader);
