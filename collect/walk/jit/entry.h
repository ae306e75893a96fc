/* What a JIT's files say about its code. */
#pragma once

#include "common/base/cursor.h"

#define MX_JIT_MAX_NAME 4096

/** New code, or with @moved the code of an earlier entry with that @index in its new place. */
typedef struct {
	uint64_t start, size;
	const char *name; /* lasts until the handler returns; NULL if @moved */
	int64_t time;     /* by CLOCK_MONOTONIC, or 0 if the file does not tell */
	uint64_t index;
	bool indexed, moved;
} MxJitEntry;

typedef void (*MxJitEntryFunc)(const MxJitEntry *entry, void *context);

/** Reads one file, piece by piece. Starts zeroed but for its first two members. */
typedef struct {
	MxJitEntryFunc handle;
	void *context;
	uint64_t damaged; /* lines or records that were passed over */
	bool broken;      /* nothing further can be understood */
	uint64_t skip; /* bytes to pass over before the next piece; a perf map's rest of a line */
	bool past_header, has_times;
} MxJitParser;

/**
 * Handles what is complete in @bytes and leaves the cursor at the rest, which must start the next
 * piece. That rest is never longer than MX_JIT_MAX_REST.
 */
typedef void (*MxJitParseFunc)(MxJitParser *parser, MxCursor *bytes);

#define MX_JIT_MAX_REST (MX_JIT_MAX_NAME + 64)

/** Whether code can be there. Empty code is allowed in both formats, but names nothing. */
static inline bool mx_jit_entry_fits(const MxJitEntry *entry)
{
	return entry->size <= UINT32_MAX && entry->start <= INT64_MAX - entry->size;
}

/** The MxJitParseFunc of perf maps. */
void mx_perfmap_parse(MxJitParser *parser, MxCursor *bytes);

/** That of jitdumps. It reports loads and moves, and passes over other records. */
void mx_jitdump_parse(MxJitParser *parser, MxCursor *bytes);
