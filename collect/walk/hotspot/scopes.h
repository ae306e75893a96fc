/* What a compiled method says about the Java code behind its instructions. */
#pragma once

#include "collect/walk/hotspot/blob.h"

/** Whether @blob describes exactly @pc, as it does every place that Java code returns to. */
bool mx_blob_describes(MxVm *vm, MxBlob *blob, uint64_t pc);

/**
 * The scope, with its inlining, of the instruction that ends at @pc or of the next described. A
 * prologue has that of its method's entry. 0 if @blob is no compilation.
 */
uint32_t mx_blob_scope(MxVm *vm, MxBlob *blob, uint64_t pc);
