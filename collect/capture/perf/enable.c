#include "collect/capture/perf/enable.h"

#include <sys/ioctl.h>

#include "collect/system/clock.h"
#include "common/base/units.h"

/* No fork is held up for longer. */
#define LAST_REPEAT (2 * MX_SECOND)

static void apply(const MxPerfEvents *events, const MxPerfKind *kind)
{
	bool is_on = !events->paused && !kind->is_off;

	for (guint i = 0; i < kind->fds->len; i++)
		ioctl(g_array_index(kind->fds, int, i),
		      is_on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

static void switch_kind(const MxPerfEvents *events, MxPerfKind *kind)
{
	apply(events, kind);
	kind->switched_at = kind->repeated_at = mx_clock_now();
}

void mx_perf_events_pause(MxPerfEvents *events, bool paused)
{
	events->paused = paused;
	for (guint i = 0; i < events->kinds->len; i++)
		if (events->kinds->pdata[i] != events->tasks)
			switch_kind(events, events->kinds->pdata[i]);
}

void mx_perf_events_switch(MxPerfEvents *events, MxPerfKind *kind, bool on)
{
	if (!kind || kind->is_off != on)
		return;
	kind->is_off = !on;
	switch_kind(events, kind);
}

void mx_perf_events_repeat_switches(MxPerfEvents *events, int64_t now)
{
	for (guint i = 0; i < events->kinds->len; i++) {
		MxPerfKind *kind = events->kinds->pdata[i];
		int64_t distance = kind->repeated_at - kind->switched_at;

		if (!kind->switched_at || distance > LAST_REPEAT ||
		    now - kind->repeated_at < distance)
			continue;
		apply(events, kind);
		kind->repeated_at = now;
	}
}
