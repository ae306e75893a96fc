#include "display/model/profile.h"

#include "common/base/array.h"

static void free_experiment(void *data)
{
	MxExperiment *experiment = data;

	g_free(experiment->path);
	mx_unpacked_free(experiment->unpacked);
	mx_platform_free(experiment->platform);
	mx_manifest_free(experiment->manifest);
	g_array_unref(experiment->periods);
	g_array_unref(experiment->marks);
	g_array_unref(experiment->states);
	g_clear_pointer(&experiment->phases, g_array_unref);
	g_ptr_array_unref(experiment->notes);
	g_ptr_array_unref(experiment->warnings);
	g_ptr_array_unref(experiment->damage);
	g_free(experiment);
}

static void free_process(void *process)
{
	mx_process_info_clear(&((MxProcess *)process)->info);
	g_array_unref(((MxProcess *)process)->gc_pauses);
	g_array_unref(((MxProcess *)process)->safepoints);
	g_array_unref(((MxProcess *)process)->jit);
	g_clear_pointer(&((MxProcess *)process)->refusals, g_array_unref);
	g_clear_pointer(&((MxProcess *)process)->options, g_hash_table_unref);
	g_array_unref(((MxProcess *)process)->usage);
	g_array_unref(((MxProcess *)process)->heap);
	g_array_unref(((MxProcess *)process)->sizes);
	g_free(process);
}

static void free_thread(void *thread)
{
	g_clear_pointer(&((MxThread *)thread)->names, g_array_unref);
	g_clear_pointer(&((MxThread *)thread)->spans, g_array_unref);
	g_free(thread);
}

MxProfile *mx_profile_new(void)
{
	MxProfile *profile = g_new0(MxProfile, 1);

	profile->experiments = g_ptr_array_new_with_free_func(free_experiment);
	profile->processes = g_ptr_array_new_with_free_func(free_process);
	profile->threads = g_ptr_array_new_with_free_func(free_thread);
	profile->events = g_ptr_array_new();
	profile->group_names = g_ptr_array_new_with_free_func(g_free);
	profile->recorded = mx_recorded_new();
	profile->catalog = mx_catalog_new();
	profile->strings = g_string_chunk_new(1 << 16);
	return profile;
}

MxProfile *mx_profile_new_blank(void)
{
	static const MxEventType cpu_time = { "totalcpu", "Total CPU Time", "ns" };
	MxProfile *profile = mx_profile_new();

	g_ptr_array_add(profile->events, (void *)&cpu_time);
	return profile;
}

void mx_profile_free(MxProfile *profile)
{
	if (!profile)
		return;
	g_clear_pointer(&profile->loaders, g_ptr_array_unref);
	mx_catalog_free(profile->catalog);
	mx_recorded_free(profile->recorded);
	g_ptr_array_unref(profile->group_names);
	g_clear_pointer(&profile->span_names, g_ptr_array_unref);
	g_ptr_array_unref(profile->events);
	g_ptr_array_unref(profile->threads);
	g_ptr_array_unref(profile->processes);
	g_ptr_array_unref(profile->experiments);
	g_string_chunk_free(profile->strings);
	g_free(profile);
}

void mx_profile_add_group(MxProfile *profile, const char *name)
{
	g_ptr_array_add(profile->group_names, g_strdup(name));
	profile->group_count++;
}

MxExperiment *mx_profile_add_experiment(MxProfile *profile, const char *path, MxManifest *manifest)
{
	MxExperiment *experiment = g_new0(MxExperiment, 1);

	g_ptr_array_add(profile->experiments, experiment);
	experiment->number = profile->experiments->len;
	experiment->group = profile->group_count;
	experiment->directory = experiment->path = g_strdup(path);
	experiment->manifest = manifest;
	experiment->cpu_count = CLAMP(manifest->cpus, 0, INT16_MAX);
	experiment->periods = g_array_new(FALSE, FALSE, sizeof(int64_t));
	experiment->marks = g_array_new(FALSE, FALSE, sizeof(MxMarkRecord));
	experiment->states = g_array_new(FALSE, FALSE, sizeof(MxStateRecord));
	experiment->notes = g_ptr_array_new_with_free_func(g_free);
	experiment->warnings = g_ptr_array_new_with_free_func(g_free);
	experiment->damage = g_ptr_array_new_with_free_func(g_free);
	return experiment;
}

int64_t mx_profile_duration(const MxProfile *profile)
{
	int64_t longest = 0;

	for (guint i = 0; i < profile->experiments->len; i++) {
		const MxExperiment *experiment = profile->experiments->pdata[i];

		longest = MAX(longest, experiment->duration);
	}
	return longest;
}

unsigned mx_profile_find_event(const MxProfile *profile, const char *name)
{
	for (guint i = 0; i < profile->events->len; i++)
		if (g_str_equal(((MxEventType *)profile->events->pdata[i])->name, name))
			return i;
	return MX_MAX_EVENTS;
}

unsigned mx_profile_cpu_event(const MxProfile *profile)
{
	for (guint i = 0; i < profile->events->len; i++) {
		const MxEventType *event = profile->events->pdata[i];

		if (g_str_equal(event->name, "totalcpu") && mx_event_is_time(event))
			return i;
	}
	return MX_MAX_EVENTS;
}

static int compare_times(const void *a, const void *b)
{
	int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;

	return MX_COMPARE(first, second);
}

void mx_times_sort(GArray *array)
{
	g_array_sort(array, compare_times);
}

uint32_t mx_times_count_until(const GArray *array, int64_t time)
{
	size_t size = g_array_get_element_size((GArray *)array);

	return MX_BISECT(i, array->len, G_STRUCT_MEMBER(int64_t, array->data, i * size) <= time);
}

const MxPlatform *mx_experiment_platform(MxExperiment *experiment, GError **error)
{
	if (!experiment->platform &&
	    (experiment->platform = mx_platform_open(experiment->directory, error)))
		mx_platform_shift(experiment->platform, experiment->manifest->schema->shift);
	return experiment->platform;
}

uint32_t mx_experiment_period(const MxExperiment *experiment, int64_t time)
{
	return mx_times_count_until(experiment->periods, time) + 1;
}

const char *mx_process_option(const MxProcess *process, const char *name)
{
	return process->options ? g_hash_table_lookup(process->options, name) : NULL;
}

int64_t mx_process_option_number(const MxProcess *process, const char *name, int64_t usual)
{
	const char *text = mx_process_option(process, name);

	return text ? g_ascii_strtoll(text, NULL, 10) : usual;
}

uint32_t mx_process_gc_pause(const MxProcess *process, int64_t time)
{
	uint32_t number = mx_times_count_until(process->gc_pauses, time);

	if (!number)
		return 0;

	const MxPauseRecord *pause = &g_array_index(process->gc_pauses, MxPauseRecord, number - 1);

	return time - pause->time >= (int64_t)pause->reach &&
			       time - pause->time < (int64_t)pause->duration
		       ? number
		       : 0;
}

bool mx_event_is_time(const MxEventType *event)
{
	return g_str_equal(event->unit, "ns");
}
