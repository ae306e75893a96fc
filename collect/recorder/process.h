/* One process image and its directory. It is counted, since it may get time after its end. */
#pragma once

#include "collect/recorder/stacks.h"
#include "collect/walk/jit/switch.h"
#include "collect/walk/parallel_walk.h"
#include "collect/walk/walker.h"
#include "common/format/manifest.h"

/** What the processes of a recording share. */
typedef struct {
	MxWriter *writer;
	MxLog log;
	MxRound round;
	MxMappedObjects *objects;
	MxJitSwitch *jit_switch;
	MxParallelWalk *parallel;   /* or NULL */
	MxArchiveQuota *quota;      /* or NULL */
	GHashTable *open_processes; /* all that are still referred to */
	int64_t clock_lag;          /* see mx_cpu_clock_lag() */
	bool records_usage, archives_code, walks_java;
	bool has_spans;     /* so waits must keep their own times */
	bool is_out_of_ids; /* so the recording must end */
	unsigned process_count;
	uint64_t sample_records;
	int64_t sampled_ns, unsampled_ns;
} MxRecording;

typedef struct {
	MxRecording *recording;
	char *directory;
	MxProcessInfo info;
	bool info_written;
	bool running;
	MxStream *events, *loadmap, *jitmap, *stack_stream;
	MxStacks *stacks;
	GHashTable *labels;       /* their ids, by text */
	MxTarget target;          /* while it runs */
	GHashTable *threads;      /* those that run, by TID */
	GHashTable *open_threads; /* all that are still referred to */
	GHashTable *tid_uses; /* how many threads have had each TID, since the table was emptied */
	unsigned least_reuse, most_reuse; /* of the threads since then */
	unsigned thread_count;            /* of all that it has had */
} MxLiveProcess;

/** Starts an image that came about by @origin from @parent, which may be NULL. */
MxLiveProcess *mx_process_new(MxRecording *recording, pid_t pid, const char *origin,
			      const char *name, const MxLiveProcess *parent);

MxLiveProcess *mx_process_ref(MxLiveProcess *process);
void mx_process_unref(MxLiveProcess *process);

/** Takes over the memory and the command of the process that forked it. */
void mx_process_inherit(MxLiveProcess *process, const MxLiveProcess *parent);

void mx_process_map(MxLiveProcess *process, const MxMapEvent *map);

/** Lets its runtime, if it has one, catch up. Called in every round. */
void mx_process_poll(MxLiveProcess *process);

/** The id of the label @text, which is 0 for NULL. */
uint32_t mx_process_label(MxLiveProcess *process, const char *text);

void mx_process_record_usage(MxLiveProcess *process);

/** Frees the memory by which its stacks and methods are written only once. */
void mx_process_forget(MxLiveProcess *process);

/** Does that if it has grown large, and notices if the ids are about to run out. */
void mx_process_bound_memory(MxLiveProcess *process);

/** Writes all that is gathered but its threads' samples. */
void mx_process_flush(MxLiveProcess *process);

/** Stops walking it and lets go of its threads. With @exited, records that it and they ended. */
void mx_process_stop(MxLiveProcess *process, bool exited);
