#include "display/model/events.h"

static const MxEventType wait = { "wait", "Wait Time", "ns" };
static const MxEventType wall = { "wall", "Wall Time", "ns" };

/* The columns are gprofng's, which shows any other counter as exclusive only. */
static const struct {
	const char *name, *flavours;
	bool exact;
} known[] = {
	{ "totalcpu", "ei%", false },    { "wait", "ei%", false },
	{ "sync", "i", false },          { "syncn", "i", false },
	{ "heapallocbytes", "i", true }, { "heapalloccnt", "i", true },
	{ "heapleakbytes", "i", true },  { "heapleakcnt", "i", true },
	{ "heappeakbytes", "", true },   { "ioreadtime", "i", false },
	{ "ioreadbytes", "", true },     { "ioreadcnt", "", true },
	{ "iowritetime", "i", false },   { "iowritebytes", "", true },
	{ "iowritecnt", "", true },      { "ioothertime", "i", false },
	{ "ioothercnt", "", true },      { "ioerrortime", "i", false },
	{ "ioerrorcnt", "", true },      { "calls", "e", true },
};

MxWaitCause mx_event_cause(const MxEventType *event)
{
	MxWaitCause cause = 0;

	while (cause < MX_WAIT_CAUSES &&
	       !(mx_event_is_time(event) && g_str_equal(event->name, mx_wait_events[cause].name)))
		cause++;
	return cause;
}

unsigned mx_profile_cause_event(const MxProfile *profile, MxWaitCause cause)
{
	for (guint i = 0; i < profile->events->len; i++)
		if (mx_event_cause(profile->events->pdata[i]) == cause)
			return i;
	return MX_MAX_EVENTS;
}

static unsigned find_sum(const MxProfile *profile, const MxEventType *sum)
{
	guint index;

	return g_ptr_array_find(profile->events, sum, &index) ? index : MX_MAX_EVENTS;
}

unsigned mx_profile_wait_event(const MxProfile *profile)
{
	return find_sum(profile, &wait);
}

static void add_sum(MxProfile *profile, const MxEventType *type, unsigned other_part)
{
	if (mx_profile_find_event(profile, type->name) == MX_MAX_EVENTS)
		g_ptr_array_add(profile->events, (void *)type);

	unsigned sum = find_sum(profile, type);

	for (guint i = 0; sum < MX_MAX_EVENTS && i < profile->events->len; i++) {
		bool is_part = i == other_part ||
			       mx_event_cause(profile->events->pdata[i]) < MX_WAIT_CAUSES;

		if (!is_part || profile->sums[i] >> sum & 1)
			continue;
		/* Only CPU time can have samples from before its sum was there. */
		profile->totals[sum] += profile->totals[i];
		profile->sums[i] |= UINT64_C(1) << sum;
	}
}

void mx_events_add_sums(MxProfile *profile)
{
	add_sum(profile, &wait, MX_MAX_EVENTS);
	add_sum(profile, &wall, mx_profile_cpu_event(profile));
}

unsigned mx_events_count_sums(const MxProfile *profile)
{
	return (find_sum(profile, &wait) < MX_MAX_EVENTS) +
	       (find_sum(profile, &wall) < MX_MAX_EVENTS);
}

bool mx_event_is_exact(const MxEventType *event)
{
	for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
		if (g_str_equal(event->name, known[i].name))
			return known[i].exact;
	return false;
}

const char *mx_event_default_flavours(const MxProfile *profile, unsigned event)
{
	const MxEventType *type = profile->events->pdata[event];

	if (type == &wall || mx_event_cause(type) < MX_WAIT_CAUSES)
		return "";
	for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
		if (g_str_equal(type->name, known[i].name))
			return known[i].flavours;
	return "e%";
}
