#include "display/model/profile.h"

static void free_experiment(void *data)
{
	MxExperiment *experiment = data;

	g_free(experiment->path);
	mx_manifest_free(experiment->manifest);
	g_array_unref(experiment->periods);
	g_array_unref(experiment->marks);
	g_ptr_array_unref(experiment->notes);
	g_ptr_array_unref(experiment->warnings);
	g_ptr_array_unref(experiment->damage);
	g_free(experiment);
}

static void free_process(void *process)
{
	mx_process_info_clear(&((MxProcess *)process)->info);
	g_free(process);
}

static void free_thread(void *thread)
{
	g_free(((MxThread *)thread)->samples);
	g_free(thread);
}

MxProfile *mx_profile_new(void)
{
	MxProfile *profile = g_new0(MxProfile, 1);

	profile->experiments = g_ptr_array_new_with_free_func(free_experiment);
	profile->processes = g_ptr_array_new_with_free_func(free_process);
	profile->threads = g_ptr_array_new_with_free_func(free_thread);
	profile->events = g_ptr_array_new();
	profile->recorded = mx_recorded_new();
	profile->catalog = mx_catalog_new();
	profile->strings = g_string_chunk_new(1 << 16);
	return profile;
}

void mx_profile_free(MxProfile *profile)
{
	if (!profile)
		return;
	mx_catalog_free(profile->catalog);
	mx_recorded_free(profile->recorded);
	g_ptr_array_unref(profile->events);
	g_ptr_array_unref(profile->threads);
	g_ptr_array_unref(profile->processes);
	g_ptr_array_unref(profile->experiments);
	g_string_chunk_free(profile->strings);
	g_free(profile);
}

MxExperiment *mx_profile_add_experiment(MxProfile *profile, const char *path, MxManifest *manifest)
{
	MxExperiment *experiment = g_new0(MxExperiment, 1);

	g_ptr_array_add(profile->experiments, experiment);
	experiment->number = profile->experiments->len;
	experiment->path = g_strdup(path);
	experiment->manifest = manifest;
	experiment->cpu_count = CLAMP(manifest->cpus, 0, INT16_MAX);
	experiment->periods = g_array_new(FALSE, FALSE, sizeof(int64_t));
	experiment->marks = g_array_new(FALSE, FALSE, sizeof(MxMarkRecord));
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

uint32_t mx_experiment_period(const MxExperiment *experiment, int64_t time)
{
	uint32_t low = 0, high = experiment->periods->len;

	while (low < high) {
		uint32_t middle = low + (high - low) / 2;

		if (g_array_index(experiment->periods, int64_t, middle) <= time)
			low = middle + 1;
		else
			high = middle;
	}
	return low + 1;
}

bool mx_event_is_time(const MxEventType *event)
{
	return g_str_equal(event->unit, "ns");
}
