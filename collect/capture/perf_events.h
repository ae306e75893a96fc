/*
 * Opens the perf events that watch threads, and the rings they write to. A thread is watched by a
 * family of events, which the threads and processes that it starts inherit.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

#include "collect/capture/ring.h"

typedef struct {
	int64_t interval; /* between samples; 0 for none */
	bool launching;   /* the thread is about to exec, and nothing before that counts */
	bool paused;
	bool descendants; /* processes, beside threads */
} MxPerfRequest;

typedef struct {
	MxPerfRequest request;

	/* What the kernel and this user's limits allow. */
	bool kernel_frames;
	bool recent_kernel; /* 5.13: build ids in map records, and inheritance by threads alone */
	size_t sample_ring_bytes;
	size_t stack_bytes;

	GArray *cpus;            /* int */
	GPtrArray *sample_rings; /* one for each CPU */
	GPtrArray *task_rings;   /* likewise, for maps, forks, names and exits */
	GPtrArray *exit_rings;   /* likewise, for the CPU time of threads that exit */
	GArray *fds;             /* of all events */
	GArray *sample_fds, *count_fds;
	bool paused, muted;
	GHashTable *families; /* an event's id to its family, counted from 1 in order of opening */
	unsigned family_count;
} MxPerfEvents;

/** Finds out what is allowed; fails if perf is not. Free with mx_perf_events_free(). */
MxPerfEvents *mx_perf_events_new(const MxPerfRequest *request, GError **error);

/** Opens a family on @tid. On failure errno is ESRCH if the thread is gone. */
bool mx_perf_events_watch(MxPerfEvents *events, pid_t tid, GError **error);

void mx_perf_events_pause(MxPerfEvents *events, bool paused);

/** Stops or restarts the samples alone. */
void mx_perf_events_mute(MxPerfEvents *events, bool muted);

/** How long one busy CPU takes to fill its sample ring. */
int64_t mx_perf_events_capacity(const MxPerfEvents *events);

void mx_perf_events_free(MxPerfEvents *events);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxPerfEvents, mx_perf_events_free)
