/*
 * Writes an experiment's platform/ directory, on the caller's thread. A row is on disk as soon as
 * it ends. After a failure it writes nothing more.
 */
#pragma once

#include <jansson.h>

#include "common/format/series.h"

typedef struct MxPlatformWriter MxPlatformWriter;

/** Starts platform/ in the existing @experiment. End with mx_platform_writer_finish(). */
MxPlatformWriter *mx_platform_writer_new(const char *experiment, const json_t *configuration,
					 GError **error);

/** Replaces the configuration, as when a device has come. */
bool mx_platform_writer_configure(MxPlatformWriter *writer, const json_t *configuration,
				  GError **error);

/** For rows that are not measured as they are written: a crash may lose a whole chunk. */
void mx_platform_writer_omit_tail(MxPlatformWriter *writer);

/** Finds or adds a series. Past MX_MAX_SERIES, it returns a number that is ignored. */
unsigned mx_platform_writer_series(MxPlatformWriter *writer, MxQuantity quantity,
				   const char *instance);

/** Notes the @raw reading of @series: a gauge's level, or a counter's running total. */
void mx_platform_writer_set(MxPlatformWriter *writer, unsigned series, uint64_t raw);

/** The next reading of the counter @series does not continue the last, and so gives a gap. */
void mx_platform_writer_restart(MxPlatformWriter *writer, unsigned series);

/**
 * Ends a reading at @time, by the experiment's clock, and with it the row since the reading before.
 * A series that was not set has a gap, as has a counter that stepped back or was not set before.
 */
bool mx_platform_writer_commit(MxPlatformWriter *writer, int64_t time, GError **error);

/** The next reading ends no row, as after a pause. */
void mx_platform_writer_interrupt(MxPlatformWriter *writer);

/** Writes what is left, and frees @writer. */
bool mx_platform_writer_finish(MxPlatformWriter *writer, GError **error);
