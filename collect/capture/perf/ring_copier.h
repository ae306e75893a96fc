/*
 * Where little memory may be locked, a ring lasts less than a slow round. A thread that does
 * nothing else then empties the kernel's rings into larger ones, whenever they begin to fill.
 */
#pragma once

#include <glib.h>

typedef struct MxPump MxPump;

/** Extends each of @rings to @size bytes. They must outlive it. Free with mx_pump_free(). */
MxPump *mx_pump_new(GPtrArray *rings, size_t size);
void mx_pump_free(MxPump *pump);
