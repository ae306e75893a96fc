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
	MxSubjects *subjects;
	MxHits *hits;
	const GPtrArray *switches; /* a ring for each CPU, or NULL */
	pid_t self;
	MxRunners *runners; /* where no context switches are recorded, else NULL */
	MxBeats *beats;     /* without perf, else NULL */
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
	MxRunnerSearch *search;
	GRand *random;
	bool is_real_time;
	bool must_exit; /* which alone lets go of a tracee without stopping it */

	int64_t woken;           /* when it last got its CPU */
	MxSleep sleep;           /* that it was woken from */
	int64_t lateness;        /* of that */
	int64_t queued;          /* without perf, the part of that after it was woken */
	int64_t work[MX_SLEEPS]; /* how long it lately needed the CPU after each */
	bool has_subject;        /* since it was woken */
	int own_file;
	MxProcSchedule own; /* without perf, as of its waking */
	MxLatency looking;
	double yield;       /* the part of its looks that are prompt */
	double queued_part; /* without perf, the part in which it had to wait */
	unsigned looks;     /* that those are of */
	bool knows_previous;
	MxPrevious previous;
	int64_t slack, slice;

	int64_t cost;         /* of a sample, to the program */
	int64_t used;         /* CPU time, when that was last counted */
	unsigned wakings;     /* since then */
	bool serves_heap;     /* its last subject had heap frames */
	unsigned empty_looks; /* in a row */
} MxReader;

/** Makes the calling thread, which is pinned to its CPU, the @reader. */
void mx_reader_begin(MxReader *reader);
void mx_reader_end(MxReader *reader);

/** A random time until the next look. */
int64_t mx_reader_draw_gap(MxReader *reader);

/** A random stretch of CPU time until the next sample of a thread that @has_heap frames or not. */
int64_t mx_reader_draw_delay(MxReader *reader, bool has_heap);

/**
 * Counts what the reader has used since the last call, and an @interrupt for each waking, as the
 * cost of a sample, if it has @found a thread meanwhile. That sets the interval.
 */
void mx_reader_count_cost(MxReader *reader, bool found, bool has_heap, int64_t interrupt);

typedef enum {
	MX_WOKEN_BY_TIME,
	MX_WOKEN_BY_SAMPLE,
	MX_WOKEN_TO_REST,
} MxWoken;

/**
 * Sleeps until there is a sample in its ring, or until @time. With @slack it is woken by the first
 * timer's interrupt from then on, and at the latest that much later.
 */
MxWoken mx_reader_sleep(MxReader *reader, int64_t time, int64_t slack);

/** The same, but by the first interrupt of any timer whatever, and by nothing else. False at once
 * if @time has passed, since it may not be the first then. */
bool mx_reader_await_interrupt(MxReader *reader, int64_t time, int64_t slack);

/** Without perf, whether it has kept the CPU since it was woken. */
bool mx_reader_has_kept_cpu(MxReader *reader);

/** Whose CPU it took when it was last woken, or NULL if that was no thread of the recording. */
const MxPrevious *mx_reader_previous(MxReader *reader);

/** Whether the thread that has had the CPU since @time is a subject, and then which. */
bool mx_reader_find_subject(MxReader *reader, int64_t time, MxSubject *subject);

/**
 * The same after a sleep until @time, unless the scheduler has let that thread run on: it then
 * stands at a call that invites the scheduler. Raises *@weight to make up for such looks.
 */
bool mx_reader_look(MxReader *reader, int64_t time, MxSubject *subject, int64_t *weight);

/** Without perf, whether the scheduler has lately let threads run on when it was woken. */
bool mx_reader_is_often_declined(const MxReader *reader);

/** Takes @hit to the recorder. */
void mx_reader_report(MxReader *reader, MxHit *hit);
