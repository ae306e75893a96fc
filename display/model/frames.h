/* Names recorded frames. */
#pragma once

#include "display/model/profile.h"

/** The function for the recorded method @index. */
uint32_t mx_method_function(MxProfile *profile, uint32_t index);

/** The one function whose machine code runs in @frame. */
uint32_t mx_frame_physical_function(MxProfile *profile, const MxFrame *frame);

/**
 * Appends to @functions (uint32_t) those of the source that run in @frame, outermost first. There
 * is at least one.
 */
void mx_frame_source_functions(MxProfile *profile, const MxFrame *frame, GArray *functions);
