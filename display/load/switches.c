/* Reads the changes of a thread's state. */
#include "display/load/samples.h"

/* The kernel may tell of a wakeup twice, and its CPUs' clocks need not agree to the nanosecond. */
static void add_switch(GArray *switches, MxSwitch next)
{
	MxSwitch *last =
		switches->len ? &g_array_index(switches, MxSwitch, switches->len - 1) : NULL;

	if (last && last->state == next.state) {
		last->waker = last->waker ?: next.waker;
		return;
	}
	next.time = MAX(next.time, last ? last->time : 0);
	g_array_append_val(switches, next);
}

void mx_load_switches(MxThreadStream *stream, const MxSwitchRecord *records, size_t count)
{
	MxThread *thread = stream->thread;

	thread->switches = thread->switches ?: g_array_new(FALSE, FALSE, sizeof(MxSwitch));
	for (const MxSwitchRecord *record = records; record < records + count; record++) {
		if (record->state > MX_THREAD_UNWATCHED || !mx_is_possible_time(record->time)) {
			stream->nonsense++;
			continue;
		}
		stream->duration = MAX(stream->duration, record->time);
		add_switch(
			thread->switches,
			(MxSwitch){ record->time, MIN(record->waker, UINT32_MAX), record->state });
	}
	stream->switch_records += count;
}
