/* Puts experiments that ran together on one time axis, by their machines' wall clocks. */
#pragma once

#include "display/model/profile.h"

typedef enum {
	MX_ALIGN_AUTO, /* those that have a rank and overlap in time */
	MX_ALIGN_ON,
	MX_ALIGN_OFF,
} MxAlignment;

/** Experiments whose starts are further apart can't be aligned. */
#define MX_MAX_SHIFT_DAYS 30

/** Sets the shift of each of @experiments, before any is read, to how long after its job it
 * started. */
bool mx_clocks_align(const GPtrArray *experiments, MxAlignment alignment, GError **error);
