/* Reads the changes of a thread's state. */
#include "display/load/loader.h"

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

void mx_load_switches(MxLoader *loader, MxThread *thread, const MxSwitchRecord *records,
		      size_t count)
{
	thread->switches = thread->switches ?: g_array_new(FALSE, FALSE, sizeof(MxSwitch));
	for (const MxSwitchRecord *record = records; record < records + count; record++) {
		if (record->state > MX_THREAD_UNWATCHED)
			loader->nonsense++;
		else if (mx_loader_check_time(loader, record->time))
			add_switch(thread->switches,
				   (MxSwitch){ record->time, MIN(record->waker, UINT32_MAX),
					       record->state });
	}
	loader->profile->switch_count += count;
}
