/* Puts experiments that ran together on one time axis, by their machines' wall clocks. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef enum {
	MX_ALIGN_AUTO, /* those that have a rank and overlap in time */
	MX_ALIGN_ON,
	MX_ALIGN_OFF,
} MxAlignment;

/** Experiments whose starts are further apart can't be aligned. */
#define MX_MAX_SHIFT_DAYS 30

/**
 * For each of the experiments at @paths, how long after the first of its job it started; 0 for one
 * that can't be read. Free with g_free().
 */
int64_t *mx_clocks_align(const GPtrArray *paths, MxAlignment alignment, GError **error);
