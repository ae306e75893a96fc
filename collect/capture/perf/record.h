/* The layout of the perf records that mx asks for. */
#pragma once

#include <linux/perf_event.h>

#include "collect/event/event.h"
#include "common/base/cursor.h"

/** The sample_type of every event, which also shapes the trailer of records that aren't samples. */
#define MX_PERF_IDENTITY                                                                           \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU)
/** The sample_type of an event that samples. */
#define MX_PERF_SNAPSHOT                                                                           \
	(MX_PERF_IDENTITY | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER)

/** A decoded record. @event points into this struct and into the record. */
typedef struct {
	MxEvent event;
	const struct perf_event_header *header;
	MxCursor body;    /* without what identifies it */
	uint64_t source;  /* the id of the perf event that mx opened and this one descends from */
	pid_t source_tid; /* the thread whose event wrote it */
	MxSnapshot snapshot;
	MxMapEvent map;
	char build_id[2 * 20 + 1];
} MxPerfRecord;

/** Where the time is in a record of this @type and @size. */
size_t mx_perf_time_offset(uint32_t type, size_t size);

/** The room that a sample has for its stack, which perf seldom fills. One word follows it. */
typedef struct {
	size_t offset, used, unused;
} MxPerfStackRoom;

/** All 0 for a record that has none. */
MxPerfStackRoom mx_perf_stack_room(const struct perf_event_header *header);

/** Sets the header, the body, the source, and the event's time, thread and CPU. */
bool mx_perf_identify(const struct perf_event_header *header, MxPerfRecord *record);

/**
 * Completes the event of an identified @record from its body. False for a record of no interest.
 * Samples get no weight, and all losses count as others.
 */
bool mx_perf_decode(MxPerfRecord *record);
