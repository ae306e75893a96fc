/*
 * Names the frames that were recorded by address, from the code that a perf map or a jitdump put
 * there at the time of each sample. One recorded stack can so become several.
 */
#pragma once

#include "display/model/profile.h"

typedef struct MxNamedCode MxNamedCode;

/** For the process whose frames and stacks are added to @recorded next. */
MxNamedCode *mx_named_code_new(MxRecorded *recorded);
void mx_named_code_free(MxNamedCode *self);

/** Tells where @code, an index that is greater than any before, was. Ignores a JVM's types. */
void mx_named_code_add(MxNamedCode *self, uint32_t code, const MxCodeRecord *record);

/** Changes the stacks of the samples of @threads from @first on. Fails if a limit is passed. */
bool mx_named_code_apply(MxNamedCode *self, const GPtrArray *threads, guint first, GError **error);
