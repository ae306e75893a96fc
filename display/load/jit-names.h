/*
 * Names the frames that were recorded by address, from the code that a perf map or a jitdump put
 * there at the time of each sample. One recorded stack can so become several.
 */
#pragma once

#include "display/model/profile.h"

typedef struct MxJitNames MxJitNames;

/** For the process whose frames and stacks are added to @recorded next. */
MxJitNames *mx_jit_names_new(MxRecorded *recorded);
void mx_jit_names_free(MxJitNames *self);

/** Tells where @code, an index that is greater than any before, was. Ignores a JVM's types. */
void mx_jit_names_add_code(MxJitNames *self, uint32_t code, const MxCodeRecord *record);

/** Follows the process's last record. Frees *@names, and sets it to NULL, if no frame is in it. */
bool mx_jit_names_prepare(MxJitNames **names, GError **error);

/**
 * Changes the stacks of @samples, and adds those that are new to the profile. @self may be NULL.
 * Both fail if a limit is passed.
 */
bool mx_jit_names_resolve(MxJitNames *self, MxSample *samples, size_t count, GError **error);
