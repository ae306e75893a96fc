/* Writes the entries of a process's perf maps and jitdumps to its jitmap. */
#pragma once

#include "collect/walk/jit/entry.h"
#include "collect/walk/target/target.h"

#define MX_JIT_MAX_ENTRIES (1 << 21)
#define MX_JIT_MAX_TEXT (128 << 20)

typedef struct {
	MxTarget *target;
	int64_t untimed_at; /* the time for entries that have none */
	GHashTable *by_index;
	GStringChunk *names;
	size_t entries, text_bytes;
	bool full;
} MxJitCode;

void mx_jit_code_init(MxJitCode *self, MxTarget *target);
void mx_jit_code_clear(MxJitCode *self);

/** An MxJitEntryFunc, whose @context is an MxJitCode. */
void mx_jit_code_add(const MxJitEntry *entry, void *context);
