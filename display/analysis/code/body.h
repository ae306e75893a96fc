/* The machine code of a native function, or of one piece of code that a runtime generated. */
#pragma once

#include "display/query/analysis.h"

typedef struct {
	MxFrameType type; /* MX_FRAME_NATIVE or MX_FRAME_GENERATED */
	uint32_t owner;   /* as its frames have it */
	uint32_t function;
	GArray *extents; /* MxExtent, with offsets as frames have them; none if the code is missing
			  */
	GArray *starts;  /* uint64_t, in order: the offsets of its instructions */
} MxCodeBody;

/** The body that @frame is in, which belongs to @analysis. NULL for other types of frame. */
const MxCodeBody *mx_body_of_frame(MxAnalysis *analysis, const MxFrame *frame);

/** The out-of-line body of the native @function, or NULL. */
const MxCodeBody *mx_body_of_function(MxAnalysis *analysis, uint32_t function);

/** The extent that holds @offset, or NULL. */
const MxExtent *mx_body_extent(const MxCodeBody *body, uint64_t offset);

/** The start of the instruction that holds @offset; or @offset itself if that is not known. */
uint64_t mx_body_instruction(const MxCodeBody *body, uint64_t offset);

/** @name, and for a part that was split off its suffix: "f(int) [.cold]". Free with g_free(). */
char *mx_piece_name(const char *name, const MxExtent *extent);

/** Such as "tier 4, OSR, compilation 17" for a JIT's method, else NULL. Free with g_free(). */
char *mx_body_version(const MxProfile *profile, const MxCodeBody *body);
