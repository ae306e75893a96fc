/* Sets of counters that answer a question.  */
#include "collect/probe/counters/counter.h"

#include "common/base/error.h"

#define SLOTS_PERIOD 10000019
#define MAX_PARTS 5

/* A slot is the room for one operation in one cycle. A factor is the core's width. */
typedef struct {
	const char *metric, *event;
	int64_t factor;
} PresetPart;

/* The first whose events this CPU has is its own. */
static const PresetPart cores[][MAX_PARTS + 1] = {
	/* Intel from Ice Lake. Its PERF_METRICS events can't be sampled on. */
	{ { "slots", "TOPDOWN:SLOTS_P", 1 },
	  { "slots_frontend", "IDQ_UOPS_NOT_DELIVERED:CORE", 1 },
	  { "slots_backend", "TOPDOWN:BACKEND_BOUND_SLOTS", 1 },
	  { "slots_retired", "UOPS_RETIRED:SLOTS", 1 } },
	/* Intel from Sandy Bridge to Cascade Lake. */
	{ { "slots", "UNHALTED_CORE_CYCLES", 4 },
	  { "slots_frontend", "IDQ_UOPS_NOT_DELIVERED:CORE", 1 },
	  { "slots_issued", "UOPS_ISSUED:ANY", 1 },
	  { "slots_recovery", "INT_MISC:RECOVERY_CYCLES", 4 },
	  { "slots_retired", "UOPS_RETIRED:RETIRE_SLOTS", 1 } },
	{ { "slots", "amd64_fam19h_zen4::CYCLES_NOT_IN_HALT", 6 },
	  { "slots_frontend", "DISPATCH_STALLS_1:FE_NO_OPS", 1 },
	  { "slots_backend", "DISPATCH_STALLS_1:BE_STALLS", 1 },
	  { "slots_issued", "OPS_SOURCE_DISPATCHED_FROM_DECODER:DECODER:OPCACHE:LOOP_BUFFER", 1 },
	  { "slots_retired", "RETIRED_OPS", 1 } },
};

static bool add_parts(GPtrArray *counters, const PresetPart *parts)
{
	guint before = counters->len;

	for (const PresetPart *part = parts; part->metric; part++) {
		MxCounter *counter = mx_counter_new(part->event, NULL);

		if (!counter) {
			g_ptr_array_set_size(counters, (int)before);
			return false;
		}
		g_free(counter->metric);
		counter->metric = g_strdup(part->metric);
		counter->factor = part->factor;
		counter->is_for_one_kind = true;
		counter->period = SLOTS_PERIOD / part->factor | 1;
		g_ptr_array_add(counters, counter);
	}
	return true;
}

bool mx_preset_topdown(GPtrArray *counters, GError **error)
{
	for (size_t i = 0; i < G_N_ELEMENTS(cores); i++)
		if (add_parts(counters, cores[i]))
			return true;
	return mx_fail(error, MX_ERROR_UNSUPPORTED,
		       "mx knows top-down events for Intel's large cores from Sandy Bridge and for "
		       "AMD's Zen 4, and libpfm4 finds none of these here");
}

bool mx_preset_general(GPtrArray *counters, GError **error)
{
	static const char *const events[] = { "cycles",           "instructions",
					      "cache-references", "cache-misses",
					      "branches",         "branch-misses",
					      "dTLB-loads",       "dTLB-load-misses",
					      "page-faults",      "context-switches" };
	guint before = counters->len;

	for (size_t i = 0; i < G_N_ELEMENTS(events); i++)
		if (mx_event_works(events[i], NULL))
			g_ptr_array_add(counters, mx_counter_new(events[i], NULL));
	if (counters->len == before)
		return mx_event_works("page-faults", error);
	if (mx_event_works("cycles", NULL))
		mx_preset_topdown(counters, NULL);
	else
		((MxCounter *)counters->pdata[before])->stands_in = true;
	return true;
}
