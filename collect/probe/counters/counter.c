#include "collect/probe/counters/counter.h"

#include <errno.h>

#include "collect/capture/perf/events.h"
#include "common/base/error.h"

/* Periods are prime, so that they don't keep step with a loop. */
#define FREQUENT 3000017
#define COMMON 500009
#define RARE 20011

const MxCommonEvent mx_common_events[] = {
	{ "cycles", NULL, FREQUENT, "CPU cycles" },
	{ "instructions", "insts", FREQUENT, "Instructions retired" },
	{ "ref-cycles", NULL, FREQUENT, "Cycles at the nominal frequency" },
	{ "stalled-cycles-frontend", NULL, FREQUENT, "Cycles without instructions to issue" },
	{ "stalled-cycles-backend", NULL, FREQUENT, "Cycles in which none could be issued" },
	{ "branches", "br_ins", COMMON, "Branches" },
	{ "branch-misses", "br_msp", RARE, "Mispredicted branches" },
	{ "cache-references", NULL, RARE, "Accesses to an outer cache, mostly the last" },
	{ "cache-misses", "llm", RARE, "Misses in that cache" },
	{ "L1-dcache-loads", NULL, COMMON, "Loads from the first data cache" },
	{ "L1-dcache-load-misses", "dcm", RARE, "Misses among them" },
	{ "L1-icache-load-misses", "icm", RARE, "Misses in the first instruction cache" },
	{ "LLC-loads", NULL, RARE, "Loads from the last cache" },
	{ "LLC-load-misses", NULL, RARE, "Misses among them" },
	{ "dTLB-loads", NULL, COMMON, "Translations of data addresses" },
	{ "dTLB-load-misses", "dtlbm", RARE, "Misses among them" },
	{ "iTLB-load-misses", "itlbm", RARE, "Misses in translating code addresses" },
	{ "page-faults", NULL, 101, "Page faults" },
	{ "minor-faults", NULL, 101, "Page faults that needed no I/O" },
	{ "major-faults", NULL, 1, "Page faults that waited for I/O" },
	{ "context-switches", NULL, 11, "Times that a thread left its CPU" },
	{ "cpu-migrations", NULL, 1, "Times that a thread moved to another CPU" },
	{ "task-clock", NULL, 1000003, "Nanoseconds on a CPU" },
	{ "cpu-clock", NULL, 1000003, "The same, by the CPU's timer" },
	{ 0 },
};

static int64_t usual_period(const MxEncoding *encoding)
{
	MxEncoding known;

	for (const MxCommonEvent *common = mx_common_events; common->name; common++)
		if (mx_pfm_encode(common->name, &known, NULL) && known.type == encoding->type &&
		    known.config == encoding->config)
			return common->period;
	return encoding->type == PERF_TYPE_SOFTWARE || encoding->type == PERF_TYPE_TRACEPOINT
		       ? 11
		       : COMMON;
}

/* gprofng's aliases, and its `~attribute=value`. */
static char *spell_for_pfm(const char *event)
{
	GString *name = g_string_new(event);
	size_t length = strcspn(event, ":~");

	for (const MxCommonEvent *common = mx_common_events; common->name; common++)
		if (common->alias && strlen(common->alias) == length &&
		    !g_ascii_strncasecmp(event, common->alias, length))
			g_string_printf(name, "%s%s", common->name, event + length);
	g_string_replace(name, "~system=", ":k=", 0);
	g_string_replace(name, "~user=", ":u=", 0);
	g_string_replace(name, "~", ":", 0);
	return g_string_free(name, FALSE);
}

static char *name_metric(const char *event)
{
	GString *name = g_string_new(g_ascii_isalpha(*event) ? "" : "event_");

	for (const char *at = event; *at; at++) {
		if (g_ascii_isalnum(*at))
			g_string_append_c(name, g_ascii_tolower(*at));
		else if (!g_str_has_suffix(name->str, "_"))
			g_string_append_c(name, '_');
	}
	return g_string_free(name, FALSE);
}

MxCounter *mx_counter_new(const char *event, GError **error)
{
	g_autofree char *name = spell_for_pfm(event);
	MxCounter counter = { .factor = 1 };

	if (!mx_pfm_encode(name, &counter.encoding, error))
		return NULL;
	counter.event = g_strdup(event);
	counter.metric = name_metric(event);
	counter.period = usual_period(&counter.encoding);
	return g_memdup2(&counter, sizeof(counter));
}

void mx_counter_free(MxCounter *counter)
{
	g_free(counter->event);
	g_free(counter->metric);
	g_free(counter);
}

bool mx_counter_encode_for(const MxCounter *counter, uint32_t type, MxEncoding *encoding)
{
	g_autofree char *name = spell_for_pfm(counter->event);

	return mx_pfm_encode_for(name, type, encoding);
}

bool mx_counter_is_hardware(const MxCounter *counter)
{
	return counter->encoding.type != PERF_TYPE_SOFTWARE &&
	       counter->encoding.type != PERF_TYPE_TRACEPOINT;
}

static bool is_software(const MxCounter *counter, uint64_t config)
{
	return counter->encoding.type == PERF_TYPE_SOFTWARE && counter->encoding.config == config;
}

bool mx_counter_is_time(const MxCounter *counter)
{
	return is_software(counter, PERF_COUNT_SW_TASK_CLOCK) ||
	       is_software(counter, PERF_COUNT_SW_CPU_CLOCK);
}

/* Without the kernel's part these would open, and count nothing. */
static bool is_all_in_kernel(const MxCounter *counter)
{
	return counter->encoding.exclude_user || counter->encoding.type == PERF_TYPE_TRACEPOINT ||
	       is_software(counter, PERF_COUNT_SW_CONTEXT_SWITCHES) ||
	       is_software(counter, PERF_COUNT_SW_CGROUP_SWITCHES) ||
	       is_software(counter, PERF_COUNT_SW_CPU_MIGRATIONS);
}

static bool has_hardware(void)
{
	return mx_perf_is_allowed((struct perf_event_attr){ .type = PERF_TYPE_HARDWARE,
							    .config = PERF_COUNT_HW_INSTRUCTIONS,
							    .exclude_kernel = 1,
							    .disabled = 1 });
}

static bool is_denied(void)
{
	return errno == EACCES || errno == EPERM;
}

bool mx_counter_try(const MxCounter *counter, struct perf_event_attr *attr, GError **error)
{
	const MxEncoding *encoding = &counter->encoding;

	*attr = (struct perf_event_attr){ .type = encoding->type,
					  .config = encoding->config,
					  .config1 = encoding->config1,
					  .config2 = encoding->config2,
					  .sample_period = counter->period,
					  .exclude_user = encoding->exclude_user,
					  .exclude_kernel = encoding->exclude_kernel,
					  .precise_ip = encoding->precise_ip,
					  .disabled = 1 };
	if (mx_perf_is_allowed(*attr))
		return true;
	if (is_denied() && is_all_in_kernel(counter))
		return mx_fail(error, MX_ERROR_UNSUPPORTED,
			       "it happens in the kernel, which takes root or "
			       "kernel.perf_event_paranoid <= 1");
	attr->exclude_kernel |= is_denied();
	if (mx_perf_is_allowed(*attr))
		return true;
	if (is_denied())
		return mx_fail(error, MX_ERROR_UNSUPPORTED,
			       "perf_event_open is denied; `mx doctor` says how to allow it");

	const char *cause = errno == ENOENT ? "the CPU lacks it" : g_strerror(errno);

	if (mx_counter_is_hardware(counter) && !has_hardware())
		return mx_fail(error, MX_ERROR_UNSUPPORTED,
			       "this machine has no hardware counters, as is usual in a VM");
	return mx_fail(error, MX_ERROR_UNSUPPORTED, "the kernel cannot sample on it: %s", cause);
}

bool mx_event_works(const char *event, GError **error)
{
	g_autoptr(MxCounter) counter = mx_counter_new(event, error);
	struct perf_event_attr attr;

	return counter && mx_counter_try(counter, &attr, error);
}
