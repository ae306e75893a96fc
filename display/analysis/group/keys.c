#include "display/analysis/group/keys.h"

#include <inttypes.h>
#include <string.h>

#include "display/analysis/group/sets.h"
#include "display/analysis/number.h"
#include "display/analysis/row-names.h"
#include "display/model/thread-names.h"
#include "display/query/align.h"
#include "display/query/sides.h"

const MxGroupKey *const mx_group_keys[] = {
	&mx_group_by_experiment, &mx_group_by_process, &mx_group_by_pool,  &mx_group_by_thread,
	&mx_group_by_module,     &mx_group_by_file,    &mx_group_by_class, &mx_group_by_function,
	&mx_group_by_line,       &mx_group_by_tier,    &mx_group_by_label, &mx_group_by_cpu,
	&mx_group_by_second,     &mx_group_by_rank,    &mx_group_by_host,  NULL,
};

bool mx_key_has_counterparts(const MxGroupKey *key, const MxAnalysis *analysis)
{
	return key != &mx_group_by_experiment || !mx_sides_are_groups(analysis);
}

static const MxExperiment *experiment_of(const MxGrouping *grouping, int64_t number)
{
	return grouping->analysis->profile->experiments->pdata[number - 1];
}

static char *experiment_label(const MxGrouping *grouping, int64_t value)
{
	return g_strdup_printf("Experiment %" PRId64 ", %s", value,
			       experiment_of(grouping, value)->path);
}

const MxGroupKey mx_group_by_experiment = {
	.name = "experiment",
	.help = "The experiment",
	.token = "EXPID",
	.label = experiment_label,
	.fields = { "expid" },
};

static char *rank_label(const MxGrouping *grouping, int64_t value)
{
	int64_t rank = experiment_of(grouping, value)->manifest->rank;

	return rank < 0 ? g_strdup("<No-rank>") : g_strdup_printf("Rank %" PRId64, rank);
}

static void identify_rank(const MxProfile *profile, int64_t value, int64_t *fields)
{
	int64_t rank = ((MxExperiment *)profile->experiments->pdata[value - 1])->manifest->rank;

	fields[0] = rank < 0 ? MX_NO_NUMBER : rank;
}

const MxGroupKey mx_group_by_rank = {
	.name = "rank",
	.help = "The rank in a parallel job",
	.token = "EXPID",
	.label = rank_label,
	.alphabetical = true,
	.fields = { "rank" },
	.identify = identify_rank,
};

static char *host_label(const MxGrouping *grouping, int64_t value)
{
	return g_strdup(experiment_of(grouping, value)->manifest->host);
}

const MxGroupKey mx_group_by_host = {
	.name = "host",
	.help = "The machine",
	.token = "EXPID",
	.label = host_label,
	.alphabetical = true,
};

static int64_t process_value(G_GNUC_UNUSED MxGrouping *grouping, const MxThread *thread,
			     G_GNUC_UNUSED const MxSample *sample, G_GNUC_UNUSED GError **failure)
{
	return thread->process->index;
}

static size_t align_process(const MxGrouping *grouping, int64_t value)
{
	return mx_align_process(grouping->analysis, value);
}

static void identify_process(const MxProfile *profile, int64_t value, int64_t *fields)
{
	const MxProcess *process = profile->processes->pdata[value];

	fields[0] = process->experiment->number;
	fields[1] = process->info.pid;
}

/* A row that is about counterparts in several experiments names none of them. */
static char *process_label(const MxGrouping *grouping, int64_t value)
{
	const MxProcess *process =
		grouping->analysis->profile->processes->pdata[align_process(grouping, value)];

	return mx_sides_are_groups(grouping->analysis)
		       ? g_strdup_printf("%s, Process %u", process->info.name, process->number)
		       : mx_process_row_name(grouping->analysis->profile, process);
}

const MxGroupKey mx_group_by_process = {
	.name = "process",
	.help = "The process",
	.value = process_value,
	.label = process_label,
	.identity = align_process,
	.fields = { "expid", "pid" },
	.identify = identify_process,
};

static bool find_thread_sets(MxGrouping *grouping, GError **error)
{
	return (grouping->sets = mx_sets_of_threads(grouping->analysis, error));
}

/* A thread's value has its index above the position of one of its names, or above this. */
#define ALL_NAMES UINT32_MAX

static int64_t whole_thread_value(G_GNUC_UNUSED MxGrouping *grouping, const MxThread *thread,
				  G_GNUC_UNUSED const MxSample *sample,
				  G_GNUC_UNUSED GError **failure)
{
	return (int64_t)thread->index << 32 | ALL_NAMES;
}

static int64_t thread_value(MxGrouping *grouping, const MxThread *thread, const MxSample *sample,
			    GError **failure)
{
	return thread->names && sample
		       ? (int64_t)thread->index << 32 | mx_thread_find_name(thread, sample->time)
		       : whole_thread_value(grouping, thread, sample, failure);
}

static const MxThread *thread_of(const MxProfile *profile, int64_t value)
{
	return profile->threads->pdata[value >> 32];
}

static const char *name_of(const MxProfile *profile, int64_t value)
{
	const MxThread *thread = thread_of(profile, value);

	return (uint32_t)value == ALL_NAMES ? thread->name : mx_thread_name(thread, value);
}

static const char *set_of(const MxGrouping *grouping, int64_t value)
{
	return grouping->sets[value >> 32];
}

/* The value that stands for it on all sides. */
static size_t align_thread(const MxGrouping *grouping, int64_t value)
{
	const MxProfile *profile = grouping->analysis->profile;
	int64_t other = (int64_t)mx_align_thread(grouping->analysis, value >> 32) << 32;

	if (other >> 32 == value >> 32 || (uint32_t)value == ALL_NAMES)
		return other | (uint32_t)value;
	for (uint32_t i = 0; i < mx_thread_count_names(thread_of(profile, other)); i++)
		if (g_str_equal(name_of(profile, other | i), name_of(profile, value)))
			return other | i;
	return value;
}

static char *thread_label(const MxGrouping *grouping, int64_t value)
{
	const MxProfile *profile = grouping->analysis->profile;
	int64_t shown = (int64_t)align_thread(grouping, value);

	if (set_of(grouping, value))
		return g_strdup(set_of(grouping, value));
	return mx_thread_row_name(mx_sides_are_groups(grouping->analysis) ? NULL : profile,
				  thread_of(profile, shown), name_of(profile, shown));
}

/* The top bit keeps values apart from addresses. */
static size_t thread_identity(const MxGrouping *grouping, int64_t value)
{
	return GPOINTER_TO_SIZE(set_of(grouping, value))
		       ?: align_thread(grouping, value) | ~(SIZE_MAX >> 1);
}

static void identify_thread(const MxProfile *profile, int64_t value, int64_t *fields)
{
	const MxThread *thread = thread_of(profile, value);

	identify_process(profile, thread->process->index, fields);
	fields[2] = thread->number;
	fields[3] = thread->tid;
}

#define THREAD_KEY                                                                                 \
	.name = "thread", .help = "The thread, or its set", .prepare = find_thread_sets,           \
	.label = thread_label, .identity = thread_identity,                                        \
	.fields = { "expid", "pid", "thrid", "tid" }, .identify = identify_thread

const MxGroupKey mx_group_by_thread = { THREAD_KEY, .value = thread_value };
const MxGroupKey mx_group_by_whole_thread = { THREAD_KEY, .value = whole_thread_value };

/* A name that starts like "C2 Compiler" or "G1 Refine" says there what the thread is, not which. */
char *mx_thread_pool_name(const char *name)
{
	GString *pool = g_string_new(NULL);

	while (*name) {
		size_t digits = strspn(name, "0123456789");
		bool is_kind = pool->len == 1 && g_ascii_isupper(*pool->str) && name[digits] == ' ';

		if (digits && !is_kind)
			g_string_append_c(pool, '*');
		else
			g_string_append_len(pool, name, (gssize)MAX(digits, 1));
		name += MAX(digits, 1);
	}
	return g_string_free(pool, FALSE);
}

static char *pool_label(const MxGrouping *grouping, int64_t value)
{
	const char *name = name_of(grouping->analysis->profile, value);

	if (set_of(grouping, value))
		return g_strdup(set_of(grouping, value));
	return *name ? mx_thread_pool_name(name) : g_strdup("<Unnamed>");
}

const MxGroupKey mx_group_by_pool = {
	.name = "pool",
	.help = "The threads whose names differ only in numbers, or their set",
	.prepare = find_thread_sets,
	.value = thread_value,
	.label = pool_label,
	.alphabetical = true,
};

static char *cpu_label(G_GNUC_UNUSED const MxGrouping *grouping, int64_t value)
{
	return value < 0 ? g_strdup("<Unknown>") : g_strdup_printf("CPU %" PRId64, value);
}

const MxGroupKey mx_group_by_cpu = {
	.name = "cpu",
	.help = "The CPU",
	.token = "CPUID",
	.label = cpu_label,
	.fields = { "cpuid" },
};

static char *second_label(G_GNUC_UNUSED const MxGrouping *grouping, int64_t value)
{
	return g_strdup_printf("Second of execution %" PRId64, value);
}

const MxGroupKey mx_group_by_second = {
	.name = "second",
	.help = "The second of the run",
	.token = "Seconds",
	.label = second_label,
	.fields = { "second" },
};

static char *period_label(G_GNUC_UNUSED const MxGrouping *grouping, int64_t value)
{
	return g_strdup_printf("Sample %" PRId64, value);
}

const MxGroupKey mx_group_by_period = {
	.name = "sample",
	.token = "Samples",
	.label = period_label,
	.fields = { "sample" },
};

static int64_t label_value(G_GNUC_UNUSED MxGrouping *grouping, G_GNUC_UNUSED const MxThread *thread,
			   const MxSample *sample, G_GNUC_UNUSED GError **failure)
{
	return sample->label;
}

static char *label_text(const MxGrouping *grouping, int64_t label)
{
	return g_strdup(label ? mx_label_text(grouping->analysis->profile->recorded, label)
			      : "<No-label>");
}

const MxGroupKey mx_group_by_label = {
	.name = "label",
	.help = "The lock, file or other object that the sample is about",
	.value = label_value,
	.label = label_text,
	.alphabetical = true,
};

static char *gc_pause_label(G_GNUC_UNUSED const MxGrouping *grouping, int64_t value)
{
	return value ? g_strdup_printf("GCEvent %" PRId64, value) : g_strdup("Not in any GCEvent");
}

const MxGroupKey mx_group_by_gc_pause = {
	.name = "gcevent",
	.token = "GCEVENT_MAP",
	.label = gc_pause_label,
	.fields = { "gcevent" },
};
