#include "collect/capture/readers/switches.h"

#include "collect/capture/perf/record.h"

/* The reader's own switch, and where all of a CPU's are recorded, the other side of each. */
#define PREVIOUS_WITHIN 3

typedef struct {
	MxRing ring;
	MxPerfRecord record;
	uint64_t spare[16];
} SwitchCursor;

static void start(SwitchCursor *cursor, const MxRing *ring)
{
	cursor->ring = *ring;
	mx_ring_start_at_newest(&cursor->ring);
}

static bool step_back(SwitchCursor *cursor)
{
	uint32_t type;
	size_t size = mx_ring_peek_in_place(&cursor->ring, &type);
	bool is_record = size && size <= sizeof(cursor->spare) &&
			 mx_perf_identify(mx_ring_record(&cursor->ring, size, cursor->spare),
					  &cursor->record);

	cursor->ring.tail += size;
	return is_record;
}

static bool is_out(const SwitchCursor *cursor)
{
	return cursor->record.header->misc & PERF_RECORD_MISC_SWITCH_OUT;
}

MxPrevious mx_switches_find_previous(const MxRing *ring, pid_t self)
{
	SwitchCursor cursor;
	const MxEvent *event = &cursor.record.event;

	start(&cursor, ring);
	for (int i = 0; i < PREVIOUS_WITHIN && step_back(&cursor); i++) {
		if (event->pid == self)
			continue;
		if (event->pid <= 0 || !is_out(&cursor))
			break;
		return (MxPrevious){ event->pid, event->tid, event->time,
				     .is_ready = cursor.record.header->misc &
						 PERF_RECORD_MISC_SWITCH_OUT_PREEMPT };
	}
	return (MxPrevious){ 0 };
}

static bool shows_no_turn(const MxRing *ring, pid_t tid, int64_t from, int64_t to)
{
	SwitchCursor cursor;

	for (start(&cursor, ring); step_back(&cursor);) {
		if (cursor.record.event.time < from)
			return true;
		if (cursor.record.event.tid == tid && !is_out(&cursor) &&
		    cursor.record.event.time <= to)
			return false;
	}
	/* It has no more, unless they have been overwritten. */
	return cursor.ring.head - cursor.ring.tail > ring->size / 2;
}

bool mx_switches_show_no_turn(const GPtrArray *rings, pid_t tid, int64_t from, int64_t to)
{
	for (guint i = 0; i < rings->len; i++)
		if (!shows_no_turn(rings->pdata[i], tid, from, to))
			return false;
	return true;
}
