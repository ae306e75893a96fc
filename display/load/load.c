#include "display/load/load.h"

#include <string.h>

#include "common/base/file.h"
#include "common/base/units.h"
#include "common/format/hold.h"
#include "common/format/layout.h"
#include "common/format/platform.h"
#include "common/format/waits.h"
#include "display/load/errands.h"
#include "display/load/samples.h"
#include "display/query/events.h"

static gboolean is_same_event(const void *a, const void *b)
{
	const MxEventType *first = a, *second = b;

	return g_str_equal(first->name, second->name) && g_str_equal(first->unit, second->unit);
}

static bool merge_events(MxLoader *loader, GError **error)
{
	const GArray *own = loader->experiment->manifest->events;
	GPtrArray *all = loader->profile->events;
	unsigned sums = mx_events_count_sums(loader->profile);

	for (guint i = 0; i < own->len; i++) {
		MxEventType *event = &g_array_index(own, MxEventType, i);
		guint index = all->len;

		if (!g_ptr_array_find_with_equal_func(all, event, is_same_event, &index))
			g_ptr_array_add(all, event);
		if (!mx_loader_check_limit(MAX(own->len, all->len - sums), MX_MAX_RECORDED_EVENTS,
					   "kinds of event", error))
			return false;
		loader->events[i] = index;
		loader->experiment->has_waits |= mx_event_cause(event) < MX_WAIT_CAUSES;
	}
	loader->event_count = own->len;
	if (sums || loader->experiment->has_waits)
		mx_events_add_sums(loader->profile);
	return true;
}

static void clear_ids(MxProcessIds *ids)
{
	mx_id_map_clear(&ids->stacks);
	mx_id_map_clear(&ids->methods);
	mx_id_map_clear(&ids->labels);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxProcessIds, clear_ids)

/* The samples of a process, which other threads read while this one reads its stacks. */
typedef struct {
	const MxPortion *portion;
	GArray *streams;
	MxSampleLoad *load;              /* NULL once it is finished */
	uint32_t last_stack, last_label; /* in those that are known to be read */
} Samples;

static void clear_samples(Samples *self)
{
	g_clear_pointer(&self->load, mx_sample_load_abandon);
	g_array_unref(self->streams);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Samples, clear_samples)

static bool finish_samples(Samples *self, GError **error)
{
	if (!self->load)
		return true;
	if (!mx_sample_load_finish(g_steal_pointer(&self->load), error))
		return false;
	for (guint i = 0; i < self->streams->len; i++) {
		const MxThreadStream *stream = &g_array_index(self->streams, MxThreadStream, i);

		self->last_stack = MAX(self->last_stack, stream->last_stack);
		self->last_label = MAX(self->last_label, stream->last_label);
	}
	return true;
}

static bool has_last_ids(const Samples *self, const MxProcessIds *ids)
{
	return self->portion &&
	       (!self->last_stack || mx_id_map_find(&ids->stacks, self->last_stack)) &&
	       (!self->last_label || mx_id_map_find(&ids->labels, self->last_label));
}

/* No stack is read on a guess, so the damage that is found does not depend on a race. */
static bool is_enough(const MxProcessIds *ids, bool *enough, void *samples, GError **error)
{
	if (has_last_ids(samples, ids) && !finish_samples(samples, error))
		return false;
	*enough = has_last_ids(samples, ids);
	return true;
}

static bool load_samples(MxLoader *loader, MxProcess *process, const char *directory,
			 GError **error)
{
	MxProfile *profile = loader->profile;
	guint first_thread = profile->threads->len, first_stack = profile->recorded->stacks->len;
	g_auto(Samples) samples = { loader->portion, .streams = mx_thread_streams_new() };
	g_auto(MxProcessIds) ids = { 0 };

	if (!mx_load_threads(loader, process, directory, samples.streams, error))
		return false;
	samples.load = mx_sample_load_start(loader, samples.streams);
	if (loader->portion && loader->portion->is_outline)
		return finish_samples(&samples, error);
	if (loader->portion)
		samples.last_stack = mx_sample_load_begin(samples.load);
	/* Samples are written after what they refer to, so while they grow they are read first. */
	if ((!loader->experiment->finished && !finish_samples(&samples, error)) ||
	    !mx_load_stacks(loader, process, directory, &ids, is_enough, &samples, error) ||
	    !finish_samples(&samples, error) ||
	    !mx_link_samples(loader, samples.streams, &ids, error))
		return false;
	if (loader->portion)
		mx_prune_stacks(profile->recorded, samples.streams, first_stack);
	return mx_named_code_apply(loader->named, profile->threads, first_thread, error);
}

static void add_process(MxLoader *loader, const char *name)
{
	MxProfile *profile = loader->profile;
	guint64 number;

	if (*name == '0' || !g_ascii_string_to_unsigned(name, 10, 1, UINT32_MAX, &number, NULL))
		return;

	MxProcess *process = g_new0(MxProcess, 1);

	process->index = profile->processes->len;
	process->number = number;
	process->experiment = loader->experiment;
	process->gc_pauses = g_array_new(FALSE, FALSE, sizeof(MxGcPauseRecord));
	process->usage = g_array_new(FALSE, FALSE, sizeof(MxUsageRecord));
	process->heap = g_array_new(FALSE, FALSE, sizeof(MxHeapRecord));
	process->sizes = g_array_new(FALSE, FALSE, sizeof(MxSizesRecord));
	g_ptr_array_add(profile->processes, process);
	if (!loader->experiment->process_count++)
		loader->experiment->founder = process;
}

static bool load_processes(MxLoader *loader, GError **error)
{
	const GPtrArray *processes = loader->profile->processes;
	g_autoptr(GPtrArray) names = mx_loader_list(loader, MX_PATH_PROCESSES);
	guint first = processes->len;
	bool loaded = true;

	for (guint i = 0; i < names->len; i++)
		add_process(loader, names->pdata[i]);

	g_autoptr(MxErrands) errands = mx_errands_start(loader, first);

	for (guint i = first; loaded && i < processes->len; i++) {
		g_autofree char *directory = mx_process_directory(processes->pdata[i]);

		loader->named = mx_named_code_new(loader->profile->recorded);
		loaded = load_samples(loader, processes->pdata[i], directory, error);
		g_clear_pointer(&loader->named, mx_named_code_free);
	}
	if (loaded)
		mx_errands_finish(errands);
	return loaded;
}

static int compare_starts(const void *a, const void *b, G_GNUC_UNUSED void *context)
{
	const MxThread *first = *(MxThread *const *)a, *second = *(MxThread *const *)b;

	return (first->start > second->start) - (first->start < second->start);
}

static void number_threads(MxExperiment *experiment, const GPtrArray *threads, guint first)
{
	experiment->thread_count = threads->len - first;
	if (experiment->thread_count)
		g_qsort_with_data(threads->pdata + first, (int)experiment->thread_count,
				  sizeof(void *), compare_starts, NULL);
	for (guint i = first; i < threads->len; i++) {
		MxThread *thread = threads->pdata[i];

		thread->index = i;
		thread->number = i - first + 1;
	}
}

static bool has_wakeups(const MxExperiment *experiment)
{
	for (guint i = 0; i < experiment->notes->len; i++)
		if (strstr(experiment->notes->pdata[i], MX_NOTE_NO_WAKEUPS))
			return false;
	return experiment->has_waits;
}

/* The log of a recorder that was killed may end long before its series do. */
static void last_as_long_as_platform(MxLoader *loader)
{
	const MxExperiment *experiment = loader->experiment;
	g_autoptr(MxPlatform) platform =
		!experiment->finished && mx_has_platform(experiment->directory)
			? mx_platform_open(experiment->directory, NULL)
			: NULL;

	if (platform)
		mx_loader_check_time(loader,
				     platform->last_time + experiment->manifest->schema->shift);
}

/*
 * A thread's state follows from all of its switches, and a chunk's header does not tell them from
 * samples. Without a clock, the default metrics depend on what any sample holds.
 */
static bool can_be_sliced(const MxExperiment *experiment)
{
	return !experiment->has_waits && experiment->manifest->interval_ns;
}

static bool load_streams(MxLoader *loader, GError **error)
{
	guint first_thread = loader->profile->threads->len;
	guint first_frame = loader->profile->recorded->frames->len;

	/* The log comes first: once it has its end, nothing else changes. */
	if (!merge_events(loader, error) || !mx_load_log(loader, error))
		return false;
	loader->experiment->has_wakeups = has_wakeups(loader->experiment);
	if (loader->portion && !loader->portion->is_outline && !can_be_sliced(loader->experiment))
		loader->portion = NULL;
	if (!load_processes(loader, error) || !mx_load_kernel_symbols(loader, first_frame, error))
		return false;
	number_threads(loader->experiment, loader->profile->threads, first_thread);
	last_as_long_as_platform(loader);
	mx_load_later_cut(loader);
	mx_load_state_losses(loader);
	return true;
}

static MxUnpacked *unpack(const MxProfile *profile, const char *path, GError **error)
{
	const MxUnpacked *last = NULL;

	for (guint i = profile->experiments->len; i-- && !last;)
		last = ((const MxExperiment *)profile->experiments->pdata[i])->unpacked;
	return mx_unpacked_next(last, path, error);
}

static MxExperiment *add_experiment(MxProfile *profile, const char *path, GError **error)
{
	g_autoptr(MxUnpacked) unpacked = NULL;

	if (mx_is_packed(path) && !(unpacked = unpack(profile, path, error)))
		return NULL;

	/* The copy is faster to read, but an error must name the original. */
	MxManifest *manifest = (unpacked ? mx_manifest_read(unpacked->directory, NULL) : NULL)
				       ?: mx_manifest_read(path, error);
	MxExperiment *experiment =
		manifest ? mx_profile_add_experiment(profile, path, manifest) : NULL;

	if (experiment && unpacked) {
		experiment->directory = unpacked->directory;
		experiment->unpacked = g_steal_pointer(&unpacked);
	}
	return experiment;
}

bool mx_load_experiment(MxProfile *profile, const char *path, GError **error)
{
	return mx_load_portion(profile, path, 0, NULL, NULL, NULL, error);
}

bool mx_load_portion(MxProfile *profile, const char *path, int64_t shift, const MxPortion *portion,
		     MxLoadWatcher watcher, void *context, GError **error)
{
	g_autofree char *directory = g_strdup(path);

	for (size_t length = strlen(directory); length > 1 && directory[length - 1] == '/';)
		directory[--length] = '\0';

	MxExperiment *experiment = add_experiment(profile, directory, error);

	if (!experiment)
		return false;

	const MxManifest *manifest = experiment->manifest;

	manifest->schema->shift = shift;

	G_GNUC_UNUSED mx_autofd int hold = mx_experiment_hold(directory);
	g_autoptr(MxReader) reader = mx_reader_new(manifest->schema);
	g_autoptr(MxReader) sample_reader = mx_reader_new(manifest->schema);
	MxLoader loader = {
		.profile = profile,
		.experiment = experiment,
		.reader = reader,
		.sample_reader = sample_reader,
		.portion = portion,
		.watcher = watcher,
		.watcher_context = context,
	};
	bool loaded = load_streams(&loader, error);

	if (shift)
		g_ptr_array_add(loader.experiment->notes,
				g_strdup_printf("aligned by the wall clock, it starts at %.3f s",
						mx_seconds(shift)));
	g_free(loader.damaged_bytes.first_file);
	g_free(loader.repeated_bytes.first_file);
	g_free(loader.torn_bytes.first_file);
	return loaded;
}
