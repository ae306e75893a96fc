/* What the parts of the loader share while they read one experiment. */
#pragma once

#include "common/format/reader.h"
#include "display/load/idmap.h"
#include "display/load/load.h"
#include "display/load/named.h"
#include "display/model/tree.h"

/** Set in the stack of a sample, until it is linked, if the rest is a node of `tagged`. */
#define MX_HAS_TAGS (UINT32_C(1) << 31)

/** From the ids of a process to indexes in the profile. */
typedef struct {
	MxIdMap stacks, methods;
	MxIdMap labels; /* to one more than the index */
} MxProcessIds;

/** How much of one kind of loss there is, and the first file that had it. */
typedef struct {
	uint64_t amount;
	unsigned files;
	char *first_file;
} MxLoss;

typedef struct {
	MxProfile *profile;
	MxExperiment *experiment;
	MxReader *reader;
	MxLoadWatcher watcher; /* or NULL */
	void *watcher_context;
	uint16_t events[MX_MAX_EVENTS]; /* the profile's number for each of the manifest's */
	size_t text_bytes;
	size_t gc_pauses;
	MxTree *tagged;     /* of this process: paths of the ids of a method, a label and a stack */
	MxNamedCode *named; /* of this process */

	MxLoss damaged_bytes;
	MxLoss torn_bytes;
	uint64_t dangling; /* references to records that are not there */
	uint64_t nonsense; /* records with impossible values */
	uint64_t lost_others;
} MxLoader;

/**
 * Reads the stream @name in @directory, which is relative to the experiment, and notes its losses.
 * Fails only if @receive does, or the profile has grown past a limit.
 */
bool mx_loader_read(MxLoader *loader, const char *directory, const char *name,
		    MxRecordsFunc receive, void *context, GError **error);

/** The entries of @directory, sorted; none if it does not exist. */
GPtrArray *mx_loader_list(MxLoader *loader, const char *directory);

/** A copy of @text that belongs to the profile. */
const char *mx_loader_keep(MxLoader *loader, const char *text);

/** Whether @time is in the range that experiments can have. If not, notes it as nonsense. */
bool mx_loader_check_range(MxLoader *loader, int64_t time);

/** The same, and makes the experiment last until @time. */
bool mx_loader_check_time(MxLoader *loader, int64_t time);

/** Notes that something recorded can't be read. */
void mx_loader_add_damage(MxLoader *loader, const char *text);

/** Fails if @count is above @limit. */
bool mx_loader_check_limit(size_t count, size_t limit, const char *what, GError **error);

/* The steps, in the order in which they run. */

bool mx_load_log(MxLoader *loader, GError **error);

/** Adds the threads of @process. The stacks of their samples are still the process's own ids. */
bool mx_load_threads(MxLoader *loader, MxProcess *process, const char *directory, GError **error);

/** Appends to the switches of @thread. */
void mx_load_switches(MxLoader *loader, MxThread *thread, const MxSwitchRecord *records,
		      size_t count);

/** Adds the stacks of @process with all that they refer to, and fills the maps of their ids. */
bool mx_load_stacks(MxLoader *loader, MxProcess *process, const char *directory, MxProcessIds *ids,
		    GError **error);

/** Names the kernel frames from @first_frame on. */
bool mx_load_kernel_symbols(MxLoader *loader, uint32_t first_frame, GError **error);

/** Puts the losses into words in the experiment. */
void mx_load_state_losses(MxLoader *loader);
