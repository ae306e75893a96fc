/*
 * Where little memory may be locked, a ring lasts less than a slow round. A thread that does
 * nothing else then empties the kernel's rings into larger ones, whenever they begin to fill.
 */
#pragma once

#include <glib.h>

typedef struct MxRingCopier MxRingCopier;

/** Extends each of @rings to @size bytes. They must outlive it. Free with mx_ring_copier_free(). */
MxRingCopier *mx_ring_copier_new(GPtrArray *rings, size_t size);
void mx_ring_copier_free(MxRingCopier *copier);
