/* Numbers a process's methods, scopes and generated code, and writes each to its jitmap once. */
#pragma once

#include "collect/memory/memory.h"
#include "collect/output/archive_quota.h"
#include "common/format/stream.h"

typedef struct MxJitMap MxJitMap;

/** Writes to @stream, which must outlive it. */
MxJitMap *mx_jitmap_new(MxStream *stream);
void mx_jitmap_free(MxJitMap *map);

/** The id of the method with these names. @method's own id is ignored. */
uint32_t mx_jitmap_method(MxJitMap *map, MxMethodRecord method);

/** The id of a place in @method, inlined at the scope @parent or at none. */
uint32_t mx_jitmap_scope(MxJitMap *map, uint32_t parent, uint32_t method, int32_t position,
			 uint32_t line);

/** The same, but 0 if it has none yet. */
uint32_t mx_jitmap_known_scope(const MxJitMap *map, uint32_t parent, uint32_t method,
			       int32_t position, uint32_t line);

/** Gives @code a new id. */
uint32_t mx_jitmap_add_code(MxJitMap *map, MxCodeRecord code);
void mx_jitmap_end_code(MxJitMap *map, uint32_t code, int64_t time);
void mx_jitmap_invalidate(MxJitMap *map, const MxInvalidationRecord *invalidation);
void mx_jitmap_add_option(MxJitMap *map, const char *name, const char *value);

/** From now on copies of code go to the archive, as those of this @process. */
void mx_jitmap_archive_to(MxJitMap *map, MxWriter *writer, MxArchiveQuota *quota, unsigned process);

/** Archives the instructions of @code, if code is archived and they can be read. */
void mx_jitmap_copy_code(MxJitMap *map, uint32_t code, MxMemory *memory, uint64_t start,
			 size_t size);

/** Writes those copies, which must come before the stream is flushed. */
void mx_jitmap_flush(MxJitMap *map);

typedef struct {
	uint32_t methods, scopes, codes;
} MxJitMapCounts;

/** The highest ids so far. */
MxJitMapCounts mx_jitmap_counts(const MxJitMap *map);

/** About how much memory mx_jitmap_forget() would free. */
size_t mx_jitmap_bytes(const MxJitMap *map);

/** Methods and scopes get new ids from now on. Those who keep an id must ask whether it is known.
 */
void mx_jitmap_forget(MxJitMap *map);
bool mx_jitmap_knows_method(const MxJitMap *map, uint32_t id);
bool mx_jitmap_knows_scope(const MxJitMap *map, uint32_t id);
