/*
 * Opens the perf events that watch threads, and the rings they write to. A thread is watched by a
 * set of events, which the threads and processes that it starts inherit.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

#include "collect/capture/perf/record.h"
#include "collect/capture/perf/ring.h"

typedef struct {
	int64_t interval; /* between samples; 0 for none */
	bool for_readers; /* they will take samples, so it records what they need */
	bool launching;   /* the thread is about to exec, and nothing before that counts */
	bool paused;
	bool descendants; /* processes, beside threads */
	bool system;      /* the only event set is of all that runs, and is watched as thread -1 */
} MxPerfRequest;

/** A kind of event that each event set has on each CPU, with a ring for each CPU. */
typedef struct {
	/* Inheritance, the clock, what identifies a record and the size of stack copies are added.
	 */
	struct perf_event_attr attr;
	unsigned ring_part; /* its rings are this many times smaller than the samples' */
	/* Gets its records, in order with all others. If NULL, they are the capture's own. */
	void (*handle)(MxPerfRecord *record, void *context);
	/* Changes the event for one CPU, as where cores are of several kinds. May be NULL. */
	void (*adapt)(struct perf_event_attr *attr, int cpu, void *context);
	void *context;
	const char *name; /* for an error */

	bool is_off;                      /* for now, though the others are not paused */
	int64_t switched_at, repeated_at; /* 0 if it has never been switched */
	GPtrArray *rings;
	GArray *fds;
} MxPerfKind;

typedef struct {
	MxPerfRequest request;

	/* What the kernel and this user's limits allow. */
	bool kernel_frames;
	bool recent_kernel; /* 5.13: build ids in map records, and inheritance by threads alone */
	size_t sample_ring_bytes;
	size_t stack_bytes;

	GArray *cpus;         /* int */
	GPtrArray *kinds;     /* MxPerfKind */
	MxPerfKind *tasks;    /* maps, forks, names and exits */
	MxPerfKind *samples;  /* NULL without an interval, or room for them */
	MxPerfKind *exits;    /* the CPU time of threads that exit; NULL for the system */
	MxPerfKind *switches; /* for the readers, and not merged with the rest; or NULL */
	MxPerfKind
		*reader_rings; /* not among the kinds: mx's own events, for their rings; or NULL */
	bool paused;
	GHashTable *event_sets; /* by an event's id, counted from 1 in order of opening */
	unsigned event_set_count;
} MxPerfEvents;

/** Finds out what is allowed; fails if perf is not. Free with mx_perf_events_free(). */
MxPerfEvents *mx_perf_events_new(const MxPerfRequest *request, GError **error);

/** As perf_event_open(), and sets the size of @attr. */
int mx_perf_open(struct perf_event_attr attr, pid_t tid, int cpu);

/** Whether this user may open @attr on a thread of their own. Sets errno if not. */
bool mx_perf_is_allowed(struct perf_event_attr attr);

bool mx_perf_allows_thread(pid_t tid);

/** Whether this user may watch all that runs on a CPU. */
bool mx_perf_allows_system(void);

/** Adds a copy of @kind. Called before any thread is watched. */
MxPerfKind *mx_perf_events_add(MxPerfEvents *events, const MxPerfKind *kind);

/** Opens an event set on @tid. On failure errno is ESRCH if the thread is gone. */
bool mx_perf_events_watch(MxPerfEvents *events, pid_t tid, GError **error);

/** Whether a probe has added a kind, and so needs the event sets. */
bool mx_perf_events_serve_probes(const MxPerfEvents *events);

/** How many descriptors an event set takes. */
int64_t mx_perf_events_event_set_size(const MxPerfEvents *events);

/** Closes the event sets, and opens no more than the readers' rings. */
bool mx_perf_events_open_for_readers(MxPerfEvents *events, GError **error);

/** How much of a stack perf can copy into a reader's ring. */
size_t mx_perf_events_reader_stack_bytes(const MxPerfEvents *events);

/** The size of the ring in unlocked memory that extends each ring of samples. */
size_t mx_perf_events_extended_ring_bytes(const MxPerfEvents *events);

/** How long one busy CPU takes to fill that with the deepest stacks. */
int64_t mx_perf_events_capacity(const MxPerfEvents *events);

void mx_perf_events_free(MxPerfEvents *events);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxPerfEvents, mx_perf_events_free)

/** Rings are sized for the clock. This is for events that come in bursts, before any is opened. */
void mx_perf_events_widen_rings(MxPerfEvents *events);
