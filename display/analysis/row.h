/* The weights behind one row of a report, and the value of a metric there. */
#pragma once

#include "display/query/flat.h"
#include "display/query/metric.h"
#include "display/query/tally.h"

/** A row's weights, each laid out as those of a tally's node. */
typedef struct {
	const int64_t *exclusive;
	const int64_t *inclusive;
	const int64_t *total; /* of all rows */
	unsigned events;      /* of the profile */
} MxRow;

/** Those that @metric's flavour reads. */
static inline const int64_t *mx_row_weights(const MxRow *row, const MxMetric *metric)
{
	return metric->flavour == MX_FLAVOUR_EXCLUSIVE ? row->exclusive : row->inclusive;
}

/** For an event. */
static inline int64_t mx_row_weight(const MxRow *row, const MxMetric *metric, unsigned side)
{
	return mx_row_weights(row, metric)[side * row->events + metric->event];
}

/** For an event, whose weight this holds exactly, or a formula. NAN is no value. */
long double mx_row_value(const MxRow *row, const MxMetric *metric, unsigned side);

/** What a row is about. Both weights are the same where a listing has only one. */
typedef struct {
	uint32_t item; /* a function, a load object or the value of a key */
	uint32_t node; /* for the report's own use */
	const int64_t *exclusive;
	const int64_t *inclusive;
} MxEntry;

MxEntry mx_entry_of_node(const MxTally *tally, uint32_t node);
MxEntry mx_entry_of_class(const MxFlat *flat, uint32_t item);
