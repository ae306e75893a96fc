#include "display/commands/switches.h"

#include "display/analysis/waits/states.h"
#include "display/query/sides.h"

typedef struct {
	MxLevel *level;
	MxExtra blocked, preempted;
	unsigned side;
} Count;

static void count_switch(const MxThread *thread, const MxStateSpan *span, void *context)
{
	const Count *self = context;
	GError *failure = NULL;

	if (!span->start || span->start[-1].state != MX_THREAD_RUNNING)
		return;

	const MxGroup *group =
		mx_level_find(self->level, thread, &(MxSample){ .time = span->from }, &failure);

	/* A level that is full has no row for it. */
	g_clear_error(&failure);
	mx_extra_add(span->state == MX_THREAD_BLOCKED ? &self->blocked : &self->preempted,
		     group ? group->item : UINT32_MAX, self->side, 1);
}

bool mx_switches_query(MxLevel *level, GArray *extras, GError **error)
{
	Count self = {
		level,
		mx_extra_append(extras, level,
				(MxColumn){ "voluntary_switches", "Switches to Wait",
					    .type = MX_COLUMN_INTEGER }),
		mx_extra_append(extras, level,
				(MxColumn){ "involuntary_switches", "Switches Forced",
					    .type = MX_COLUMN_INTEGER }),
		0,
	};

	for (; self.side < self.blocked.sides; self.side++) {
		g_autoptr(GPtrArray) selection = mx_side_selection(level->analysis, self.side);

		if (!mx_states_scan(level->analysis, selection, count_switch, &self, error))
			return false;
	}
	return true;
}
