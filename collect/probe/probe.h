/*
 * A probe records one thing beside the clock, such as waits or allocations. It brings its own
 * options, perf events and metrics. A new one is a row in probes.def.
 */
#pragma once

#include <argp.h>

#include "collect/capture/perf/events.h"
#include "collect/recorder/recorder.h"

typedef struct MxProbeType MxProbeType;

/** The first member of a probe's own state, whose rest starts as zeros. */
typedef struct {
	const MxProbeType *type;
	bool on;              /* its options say so; otherwise only @clear is called */
	bool wants_waits;     /* its options call for the waits probe too, where that can run */
	bool implied;         /* it is on only because another probe wants it */
	int64_t origin;       /* of the experiment, by CLOCK_MONOTONIC; from @declare on */
	MxRecorder *recorder; /* from @start on */
} MxProbe;

/** The hooks are in the order of their first call. Those of no use are NULL. */
struct MxProbeType {
	size_t size;
	const struct argp_option *options;
	void (*init)(MxProbe *probe);
	/** Takes one of its options, or says what was expected. @text is NULL if none was given. */
	bool (*parse)(MxProbe *probe, int key, const char *text, GError **error);
	/** A line for `-n`. Free with g_free(). */
	char *(*describe)(const MxProbe *probe);
	/**
	 * May refuse @command, which is NULL for an attach, and add `NAME=VALUE` strings to the
	 * program's @environment. mx closes all its descriptors after this.
	 */
	bool (*prepare)(MxProbe *probe, char **command, GPtrArray *environment, GError **error);
	/** Adds its kinds of event to @events, which is NULL where perf is denied. */
	bool (*subscribe)(MxProbe *probe, MxPerfEvents *events, GError **error);
	void (*declare)(MxProbe *probe, MxManifest *manifest);
	void (*start)(MxProbe *probe, bool paused);
	/** Before the recorder learns that a thread or a mapping has changed. */
	void (*before)(MxProbe *probe, const MxEvent *event);
	/** After that, and after a sample. */
	void (*after)(MxProbe *probe, const MxEvent *event);
	/**
	 * The capture has reported all up to @horizon, by CLOCK_MONOTONIC. With @in_full nothing
	 * may be held back: a pause, a resumption or the end follows.
	 */
	void (*end_round)(MxProbe *probe, int64_t horizon, bool in_full);
	void (*pause)(MxProbe *probe, bool paused);
	/** Lets go of all threads and processes. The recorder finishes next. */
	void (*finish)(MxProbe *probe);
	void (*clear)(MxProbe *probe);
};
