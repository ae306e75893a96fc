/* What the parts of the loader share about one experiment, from its opening until it is closed. */
#pragma once

#include "common/base/units.h"
#include "common/format/reader.h"
#include "display/load/idmap.h"
#include "display/load/jit-names.h"
#include "display/load/load.h"

/** From the ids of a process to indexes in the profile. */
typedef struct {
	MxIdMap stacks, methods;
	MxIdMap labels;        /* to one more than the index */
	MxJitNames *jit_names; /* or NULL */
} MxProcessIds;

/** How much of one kind of loss there is, and the first file that had it. */
typedef struct {
	uint64_t amount;
	unsigned files;
	const char *first_file;
} MxLoss;

typedef struct {
	MxLoss damaged_bytes, repeated_bytes, torn_bytes;
} MxLosses;

struct MxLoader {
	MxProfile *profile;
	MxExperiment *experiment;
	MxReader *reader;               /* only while it is being opened, or its spans read */
	const MxInterrupt *interrupt;   /* likewise, or NULL */
	uint16_t events[MX_MAX_EVENTS]; /* the profile's number for each of the manifest's */
	unsigned event_count;           /* of the manifest */
	MxDroppedRecord dropped;        /* by a size limit, or zeros */
	int64_t later_cut;              /* up to which it dropped more during the load, or 0 */
	size_t text_bytes;
	size_t gc_pauses;

	GPtrArray *ids;     /* MxProcessIds, for each process */
	GPtrArray *streams; /* MxSampleStream */
	GPtrArray *cache;   /* the arrays that segments point into */
	size_t unread_segments;
	bool has_odd_times; /* as a stream may */
	bool has_news;      /* decoding has found more than the experiment's lines say */

	MxLosses losses;        /* outside @streams */
	GPtrArray *unreadable;  /* text about files */
	guint own_warnings;     /* how many of the experiment's are the recorder's */
	uint64_t missing_bytes; /* by the inventory */
	uint64_t dangling;      /* references to records that are not there */
	uint64_t nonsense;      /* records with impossible values */
	uint64_t lost_others;
	uint64_t dropped_records; /* as in the streams */
};

/**
 * Reads the stream @name in @directory, which is relative to the experiment, and notes its losses.
 * Fails only if @receive does, or the profile has grown past a limit.
 */
bool mx_loader_read(MxLoader *loader, const char *directory, const char *name,
		    MxRecordsFunc receive, void *context, GError **error);

/** Notes what was lost of @file, which is relative to the experiment and must outlive @losses. */
void mx_losses_add(MxLosses *losses, const MxStreamHealth *health, const char *file);

/** Shows the progress, and fails if the user has interrupted the opening. */
bool mx_loader_may_continue(const MxLoader *loader, GError **error);

/** The entries of @directory, sorted; none if it does not exist. */
GPtrArray *mx_loader_list(MxLoader *loader, const char *directory);

/** A copy of @text that belongs to the profile. */
const char *mx_loader_keep(MxLoader *loader, const char *text);

/** Whether @time is in the range that experiments can have, which is ten years. */
static inline bool mx_is_possible_time(int64_t time)
{
	return time >= -MX_HOUR * 24 * 3650 && time <= MX_HOUR * 24 * 3650;
}

/** The same, but notes an impossible one as nonsense. */
bool mx_loader_check_range(MxLoader *loader, int64_t time);

/** The same, and makes the experiment last until @time. */
bool mx_loader_check_time(MxLoader *loader, int64_t time);

/** Notes that something recorded can't be read. */
void mx_loader_add_damage(MxLoader *loader, const char *text);

/** Fails if @count is above @limit. */
bool mx_loader_check_limit(size_t count, size_t limit, const char *what, GError **error);

/* The steps, in the order in which they run. */

bool mx_load_log(MxLoader *loader, GError **error);

/** Takes the next two steps for each process, and indexes its samples. */
bool mx_load_processes(MxLoader *loader, GError **error);

/** Adds the threads of @process, and their streams. */
bool mx_load_threads(MxLoader *loader, MxProcess *process, const MxProcessIds *ids,
		     const char *directory, GError **error);

/** Adds the stacks of @process with all that they refer to, and fills the maps of their ids. */
bool mx_load_stacks(MxLoader *loader, MxProcess *process, const char *directory, MxProcessIds *ids,
		    GError **error);

/** Names the kernel frames from @first_frame on. */
bool mx_load_kernel_symbols(MxLoader *loader, uint32_t first_frame, GError **error);

/** Notices if the recorder has stopped waiting for this load, and has cut the experiment. */
void mx_load_later_cut(MxLoader *loader);

/** Puts the losses so far into words in the experiment, in place of any earlier ones. */
void mx_load_state_losses(MxLoader *loader);
