#include "display/load/load.h"

#include <string.h>

#include "common/base/file.h"
#include "common/base/units.h"
#include "common/format/hold.h"
#include "common/format/layout.h"
#include "common/format/waits.h"
#include "display/load/decoder.h"
#include "display/model/events.h"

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
	/* Unless the log says otherwise. */
	loader->experiment->has_wakeups = loader->experiment->has_waits;
	if (sums || loader->experiment->has_waits)
		mx_events_add_sums(loader->profile);
	return true;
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

/* The log of a recorder that was killed may end long before its series do. */
static void last_as_long_as_platform(MxLoader *loader)
{
	MxExperiment *experiment = loader->experiment;

	if (!experiment->finished && mx_has_platform(experiment->directory) &&
	    mx_experiment_platform(experiment, NULL))
		mx_loader_check_time(loader, experiment->platform->last_time);
}

/*
 * Some samples are read at once: all if only they can tell how much is lost or when the experiment
 * ends, and those that add stacks, since queries count on a fixed number of these.
 */
static bool decode_early(MxLoader *loader, GError **error)
{
	bool takes_all =
		loader->experiment->damage->len || loader->dangling || loader->has_odd_times;
	g_autoptr(GPtrArray) streams = g_ptr_array_new();

	for (guint i = 0; i < loader->streams->len; i++) {
		MxSampleStream *stream = loader->streams->pdata[i];

		if (takes_all || stream->ids->jit_names)
			g_ptr_array_add(streams, stream);
	}
	return mx_decode_streams(loader, streams, loader->interrupt, error);
}

static bool load_streams(MxLoader *loader, GError **error)
{
	MxExperiment *experiment = loader->experiment;
	guint first_thread = loader->profile->threads->len;
	guint first_frame = loader->profile->recorded->frames->len;
	g_autofree char *spans = g_build_filename(experiment->directory, MX_PATH_SPANS, NULL);

	/* The log comes first: once it has its end, nothing else changes. */
	if (!merge_events(loader, error) || !mx_load_log(loader, error) ||
	    !mx_load_processes(loader, error) ||
	    !mx_load_kernel_symbols(loader, first_frame, error))
		return false;
	number_threads(experiment, loader->profile->threads, first_thread);
	experiment->has_spans = g_file_test(spans, G_FILE_TEST_EXISTS);
	last_as_long_as_platform(loader);
	mx_load_later_cut(loader);
	mx_load_state_losses(loader);
	return decode_early(loader, error);
}

static void free_loader(void *data)
{
	g_autofree MxLoader *loader = data;

	g_clear_pointer(&loader->ids, g_ptr_array_unref);
	g_ptr_array_unref(loader->streams);
	g_ptr_array_unref(loader->cache);
	g_ptr_array_unref(loader->unreadable);
}

static bool load_experiment(MxProfile *profile, MxExperiment *experiment,
			    const MxInterrupt *interrupt, GError **error)
{
	const MxSchema *schema = experiment->manifest->schema;
	G_GNUC_UNUSED mx_autofd int hold = mx_experiment_hold(experiment->directory);
	g_autoptr(MxReader) reader = mx_reader_new(schema);
	MxLoader loader = {
		.profile = profile,
		.experiment = experiment,
		.reader = reader,
		.interrupt = interrupt,
		.streams = g_ptr_array_new_with_free_func((GDestroyNotify)mx_sample_stream_free),
		.cache = g_ptr_array_new_with_free_func(g_free),
		.unreadable = g_ptr_array_new_with_free_func(g_free),
	};

	experiment->loader = g_memdup2(&loader, sizeof(loader));
	profile->loaders = profile->loaders ?: g_ptr_array_new_with_free_func(free_loader);
	g_ptr_array_add(profile->loaders, experiment->loader);
	if (!load_streams(experiment->loader, error))
		return false;
	experiment->loader->reader = NULL;
	if (schema->shift)
		g_ptr_array_add(experiment->notes,
				g_strdup_printf("aligned by the wall clock, it starts at %.3f s",
						mx_seconds(schema->shift)));
	return true;
}

static MxUnpacked *unpack(const MxProfile *profile, const char *path, GError **error)
{
	const MxUnpacked *last = NULL;

	for (guint i = profile->experiments->len; i-- && !last;)
		last = ((const MxExperiment *)profile->experiments->pdata[i])->unpacked;
	return mx_unpacked_next(last, path, error);
}

MxExperiment *mx_load_add(MxProfile *profile, const char *path, GError **error)
{
	g_autofree char *bare = g_strdup(path);
	g_autoptr(MxUnpacked) unpacked = NULL;

	for (size_t length = strlen(bare); length > 1 && bare[length - 1] == '/';)
		bare[--length] = '\0';
	if (mx_is_packed(bare) && !(unpacked = unpack(profile, bare, error)))
		return NULL;

	/* The copy is faster to read, but an error must name the original. */
	MxManifest *manifest = (unpacked ? mx_manifest_read(unpacked->directory, NULL) : NULL)
				       ?: mx_manifest_read(bare, error);
	MxExperiment *experiment =
		manifest ? mx_profile_add_experiment(profile, bare, manifest) : NULL;

	if (experiment && unpacked) {
		experiment->directory = unpacked->directory;
		experiment->unpacked = g_steal_pointer(&unpacked);
	}
	return experiment;
}

bool mx_load_added(MxProfile *profile, MxAlignment alignment, const MxInterrupt *interrupt,
		   GError **error)
{
	bool loaded = mx_clocks_align(profile->experiments, alignment, error);

	for (guint i = profile->loaders ? profile->loaders->len : 0;
	     loaded && i < profile->experiments->len; i++)
		loaded = load_experiment(profile, profile->experiments->pdata[i], interrupt, error);
	mx_profile_show_progress(profile, NULL);
	return loaded;
}

bool mx_load_checked(MxProfile *profile, const char *path, GError **error)
{
	const MxExperiment *experiment = mx_load_add(profile, path, error);

	return experiment && mx_load_added(profile, MX_ALIGN_OFF, NULL, error) &&
	       mx_decode_streams(experiment->loader, experiment->loader->streams, NULL, error) &&
	       mx_load_spans(profile, NULL, error);
}
