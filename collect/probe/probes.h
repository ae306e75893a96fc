/* All probes, called as one. */
#pragma once

#include "collect/probe/probe.h"

typedef struct {
	GPtrArray *all;  /* MxProbe */
	GArray *options; /* struct argp_option, ending in zeros: theirs, and any that are added */
	MxSink inner;
} MxProbes;

void mx_probes_init(MxProbes *probes);
void mx_probes_clear(MxProbes *probes);

/** The one that has the option @key, or NULL. */
MxProbe *mx_probes_find(const MxProbes *probes, int key);

/** Appends a line for each probe that is on. */
void mx_probes_describe(const MxProbes *probes, GPtrArray *lines);

bool mx_probes_prepare(MxProbes *probes, char **command, GPtrArray *environment, GError **error);

/** An MxSubscribeFunc, whose @context is the probes. */
bool mx_probes_subscribe(MxPerfEvents *events, void *context, GError **error);

void mx_probes_declare(MxProbes *probes, MxManifest *manifest);

/** Returns the sink that serves both the probes and @recorder. */
MxSink mx_probes_start(MxProbes *probes, MxRecorder *recorder, bool paused);

void mx_probes_end_round(MxProbes *probes, int64_t horizon, bool in_full);
void mx_probes_pause(MxProbes *probes, bool paused);
void mx_probes_finish(MxProbes *probes);
