#include "display/analysis/group/aspects.h"

#include <inttypes.h>
#include <string.h>

#include "display/analysis/group/sets.h"
#include "display/model/thread-names.h"
#include "display/query/align.h"
#include "display/query/sides.h"
#include "display/table/table.h"

const MxAspect *const mx_aspects[] = {
	&mx_aspect_experiment, &mx_aspect_process, &mx_aspect_pool,  &mx_aspect_thread,
	&mx_aspect_module,     &mx_aspect_file,    &mx_aspect_class, &mx_aspect_function,
	&mx_aspect_line,       &mx_aspect_tier,    &mx_aspect_label, &mx_aspect_cpu,
	&mx_aspect_second,     &mx_aspect_rank,    &mx_aspect_host,  NULL,
};

static int64_t key_value(MxLevel *level, const MxThread *thread, const MxSample *sample,
			 G_GNUC_UNUSED GError **failure)
{
	return level->aspect->key->value(thread, sample);
}

static char *key_label(const MxLevel *level, int64_t value)
{
	return level->aspect->key->label(level->analysis->profile, value);
}

static size_t align_key(const MxLevel *level, int64_t value)
{
	return mx_align_value(level->analysis, level->aspect->key, value);
}

static void identify_experiment(G_GNUC_UNUSED const MxProfile *profile, int64_t value,
				int64_t *fields)
{
	fields[0] = value + 1;
}

const MxAspect mx_aspect_experiment = {
	.name = "experiment",
	.help = "The experiment",
	.key = &mx_key_experiment,
	.value = key_value,
	.label = key_label,
	.identity = align_key,
	.fields = { "expid" },
	.identify = identify_experiment,
};

static const MxManifest *manifest_of(const MxProfile *profile, int64_t experiment)
{
	return ((const MxExperiment *)profile->experiments->pdata[experiment])->manifest;
}

static char *rank_label(const MxLevel *level, int64_t value)
{
	int64_t rank = manifest_of(level->analysis->profile, value)->rank;

	return rank < 0 ? g_strdup("<No-rank>") : g_strdup_printf("Rank %" PRId64, rank);
}

static void identify_rank(const MxProfile *profile, int64_t value, int64_t *fields)
{
	int64_t rank = manifest_of(profile, value)->rank;

	fields[0] = rank < 0 ? MX_NO_NUMBER : rank;
}

const MxAspect mx_aspect_rank = {
	.name = "rank",
	.help = "The rank in a parallel job",
	.key = &mx_key_experiment,
	.value = key_value,
	.label = rank_label,
	.alphabetical = true,
	.fields = { "rank" },
	.identify = identify_rank,
};

static char *host_label(const MxLevel *level, int64_t value)
{
	return g_strdup(manifest_of(level->analysis->profile, value)->host);
}

const MxAspect mx_aspect_host = {
	.name = "host",
	.help = "The machine",
	.key = &mx_key_experiment,
	.value = key_value,
	.label = host_label,
	.alphabetical = true,
};

static void identify_process(const MxProfile *profile, int64_t value, int64_t *fields)
{
	const MxProcess *process = profile->processes->pdata[value];

	fields[0] = process->experiment->number;
	fields[1] = process->info.pid;
}

/* A row that is about counterparts in several experiments names none of them. */
static char *process_label(const MxLevel *level, int64_t value)
{
	const MxProcess *process =
		level->analysis->profile->processes->pdata[align_key(level, value)];

	return mx_sides_are_groups(level->analysis)
		       ? g_strdup_printf("%s, Process %u", process->info.name, process->number)
		       : key_label(level, value);
}

const MxAspect mx_aspect_process = {
	.name = "process",
	.help = "The process",
	.key = &mx_key_process,
	.value = key_value,
	.label = process_label,
	.identity = align_key,
	.fields = { "expid", "pid" },
	.identify = identify_process,
};

static bool find_thread_sets(MxLevel *level, GError **error)
{
	return (level->sets = mx_sets_of_threads(level->analysis, error));
}

/* A thread's value has its index above the position of one of its names, or above this. */
#define ALL_NAMES UINT32_MAX

static int64_t whole_thread_value(G_GNUC_UNUSED MxLevel *level, const MxThread *thread,
				  G_GNUC_UNUSED const MxSample *sample,
				  G_GNUC_UNUSED GError **failure)
{
	return (int64_t)thread->index << 32 | ALL_NAMES;
}

static int64_t thread_value(MxLevel *level, const MxThread *thread, const MxSample *sample,
			    GError **failure)
{
	return thread->names && sample
		       ? (int64_t)thread->index << 32 | mx_thread_find_name(thread, sample->time)
		       : whole_thread_value(level, thread, sample, failure);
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

static const char *set_of(const MxLevel *level, int64_t value)
{
	return level->sets[value >> 32];
}

/* The value that stands for it on all sides. */
static size_t align_thread(const MxLevel *level, int64_t value)
{
	const MxProfile *profile = level->analysis->profile;
	int64_t other = (int64_t)align_key(level, value >> 32) << 32;

	if (other >> 32 == value >> 32 || (uint32_t)value == ALL_NAMES)
		return other | (uint32_t)value;
	for (uint32_t i = 0; i < mx_thread_count_names(thread_of(profile, other)); i++)
		if (g_str_equal(name_of(profile, other | i), name_of(profile, value)))
			return other | i;
	return value;
}

static char *thread_label(const MxLevel *level, int64_t value)
{
	const MxProfile *profile = level->analysis->profile;
	int64_t shown = (int64_t)align_thread(level, value);

	if (set_of(level, value))
		return g_strdup(set_of(level, value));
	return mx_sides_are_groups(level->analysis)
		       ? mx_thread_label(thread_of(profile, shown), name_of(profile, shown))
		       : mx_thread_full_label(profile, thread_of(profile, value),
					      name_of(profile, value));
}

/* The top bit keeps values apart from addresses. */
static size_t thread_identity(const MxLevel *level, int64_t value)
{
	return GPOINTER_TO_SIZE(set_of(level, value))
		       ?: align_thread(level, value) | ~(SIZE_MAX >> 1);
}

static void identify_thread(const MxProfile *profile, int64_t value, int64_t *fields)
{
	const MxThread *thread = thread_of(profile, value);

	identify_process(profile, thread->process->index, fields);
	fields[2] = thread->number;
	fields[3] = thread->tid;
}

#define THREAD_ASPECT                                                                              \
	.name = "thread", .help = "The thread, or its set", .key = &mx_key_thread,                 \
	.prepare = find_thread_sets, .label = thread_label, .identity = thread_identity,           \
	.fields = { "expid", "pid", "thrid", "tid" }, .identify = identify_thread

const MxAspect mx_aspect_thread = { THREAD_ASPECT, .value = thread_value };
const MxAspect mx_aspect_whole_thread = { THREAD_ASPECT, .value = whole_thread_value };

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

static char *pool_label(const MxLevel *level, int64_t value)
{
	const char *name = name_of(level->analysis->profile, value);

	if (set_of(level, value))
		return g_strdup(set_of(level, value));
	return *name ? mx_thread_pool_name(name) : g_strdup("<Unnamed>");
}

const MxAspect mx_aspect_pool = {
	.name = "pool",
	.help = "The threads whose names differ only in numbers, or their set",
	.key = &mx_key_thread,
	.prepare = find_thread_sets,
	.value = thread_value,
	.label = pool_label,
	.alphabetical = true,
};

static void identify_cpu(G_GNUC_UNUSED const MxProfile *profile, int64_t value, int64_t *fields)
{
	fields[0] = value - 1;
}

const MxAspect mx_aspect_cpu = {
	.name = "cpu",
	.help = "The CPU",
	.key = &mx_key_cpu,
	.value = key_value,
	.label = key_label,
	.fields = { "cpuid" },
	.identify = identify_cpu,
};

void mx_identify_by_value(G_GNUC_UNUSED const MxProfile *profile, int64_t value, int64_t *fields)
{
	fields[0] = value;
}

const MxAspect mx_aspect_second = {
	.name = "second",
	.help = "The second of the run",
	.key = &mx_key_second,
	.value = key_value,
	.label = key_label,
	.fields = { "second" },
	.identify = mx_identify_by_value,
};

const MxAspect mx_aspect_period = {
	.name = "sample",
	.key = &mx_key_period,
	.value = key_value,
	.label = key_label,
	.fields = { "sample" },
	.identify = mx_identify_by_value,
};

static int64_t label_value(G_GNUC_UNUSED MxLevel *level, G_GNUC_UNUSED const MxThread *thread,
			   const MxSample *sample, G_GNUC_UNUSED GError **failure)
{
	return sample->label;
}

static char *label_text(const MxLevel *level, int64_t label)
{
	return g_strdup(label ? mx_label_text(level->analysis->profile->recorded, label)
			      : "<No-label>");
}

const MxAspect mx_aspect_label = {
	.name = "label",
	.help = "The lock, file or other object that the sample is about",
	.value = label_value,
	.label = label_text,
	.alphabetical = true,
};

static int64_t gc_pause_value(G_GNUC_UNUSED MxLevel *level, const MxThread *thread,
			      const MxSample *sample, G_GNUC_UNUSED GError **failure)
{
	return mx_process_gc_pause(thread->process, sample->time);
}

static char *gc_pause_label(G_GNUC_UNUSED const MxLevel *level, int64_t value)
{
	return value ? g_strdup_printf("GCEvent %" PRId64, value) : g_strdup("Not in any GCEvent");
}

const MxAspect mx_aspect_gc_pause = {
	.name = "gcevent",
	.value = gc_pause_value,
	.label = gc_pause_label,
	.fields = { "gcevent" },
	.identify = mx_identify_by_value,
};
