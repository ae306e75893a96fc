/*
 * Reads an experiment's platform recording, even a damaged one or one still being written. It is a
 * table: a row is the span between two readings, and a column is a series. What the machine lacks
 * has no series.
 */
#pragma once

#include <jansson.h>

#include "common/format/series.h"

typedef struct {
	MxQuantity quantity; /* MX_QUANTITIES if this mx does not know it */
	MxQuantityType type;
	const char *instance; /* "3", "nvme0n1", "eth0" or ""; any bytes */
} MxSeries;

/** All is as it was on opening, and read-only, so threads may share it. */
typedef struct {
	/** As in docs/internals/format.md, but unchecked; empty if the file is damaged. */
	json_t *configuration;
	/** No two have the same name and instance. */
	const MxSeries *series;
	size_t series_count;
	/** The first row's start and the last one's end by the experiment's clock, or 0. */
	int64_t first_time, last_time;
	uint64_t rows;
	/** Found on opening. A reading finds damage to the rows that it needs. */
	uint64_t damaged_bytes;
} MxPlatform;

/** Up to MX_MAX_PLATFORM_ROWS rows. Each lasts a while, and starts at or after the last's end. */
typedef struct {
	size_t rows;
	const int64_t *starts, *ends;
	/** The indexes in MxPlatform.series of those that may have values here. */
	const unsigned *present;
	size_t present_count;
} MxPlatformBlock;

/** @block lasts until this returns. Returning false ends the reading. */
typedef bool (*MxPlatformFunc)(const MxPlatformBlock *block, void *context);

/** Whether the experiment at @directory has a platform recording. */
bool mx_has_platform(const char *directory);

/** Opens that of the experiment at @directory, whose files are not needed afterwards. */
MxPlatform *mx_platform_open(const char *directory, GError **error);

/** Adds @shift, which is below MX_MAX_PLATFORM_VALUE, to all its times from now on. */
void mx_platform_shift(MxPlatform *platform, int64_t shift);

/** The index of a series, or -1. */
int mx_platform_find(const MxPlatform *platform, MxQuantity quantity, const char *instance);

/**
 * Gives @receive, in order of time, the rows of every chunk that overlaps [@first, @last]; so some
 * may lie outside. Returns the number of damaged bytes that it passed over.
 */
uint64_t mx_platform_read(const MxPlatform *platform, int64_t first, int64_t last,
			  MxPlatformFunc receive, void *context);

/**
 * Decodes the series at @index into @block->rows @values, in its unit: finite and not negative, or
 * NAN for a gap. False if the block lacks the series, or @index is -1; all are then NAN.
 */
bool mx_platform_values(const MxPlatformBlock *block, int index, double *values);

void mx_platform_free(MxPlatform *platform);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxPlatform, mx_platform_free)
