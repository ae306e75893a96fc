/*
 * Names the generated code of any runtime that writes a perf map or a jitdump. Such a file can lag
 * behind the samples, so their frames are recorded by address and get their names when the
 * experiment is loaded.
 */
#pragma once

#include "collect/walk/target/target.h"

/** Costs nothing until the process shows a sign of generated code. Free with mx_jit_free(). */
MxJit *mx_jit_new(MxTarget *target);

/** Reads the rest of the files, removes those that mx has caused, and warns of what is missing. */
void mx_jit_free(MxJit *jit);

/** Returns whether @map is only there to announce a jitdump, and so is not code. */
bool mx_jit_notice_map(MxJit *jit, const MxMapEvent *map);

/** Tells that a sample had a frame outside any ELF object. */
void mx_jit_notice_frame(MxJit *jit);

/** Whether the process is known to run such a JIT. */
bool mx_jit_is_at_work(const MxJit *jit);

/** Whether it is a runtime that is known to keep frame pointers in all of its code. */
bool mx_jit_links_frames(const MxJit *jit);

/** Reads what is new. Called in every round. */
void mx_jit_poll(MxJit *jit);

/** Whether the runtime is known to name the precompiled code in the file at @path. */
bool mx_jit_names_file(const MxJit *jit, const char *path);
