/* Reads the threads of a process and their samples. */
#include <stdlib.h>
#include <string.h>

#include "common/format/layout.h"
#include "display/load/loader.h"

/* A sample that is late by more places than this is left to a full sort. */
#define MAX_INSERTION 256

typedef struct {
	MxLoader *loader;
	MxProcess *process;
	MxIdMap ids;         /* to one more than the index in the profile */
	GHashTable *streams; /* file name to MxThread */
} Declarations;

typedef struct {
	MxLoader *loader;
	MxThread *thread;
	size_t capacity;
	bool unsorted;
} Samples;

static MxThread *add_thread(MxLoader *loader, const MxProcess *process, int64_t tid, int64_t start)
{
	MxThread *thread = g_new(MxThread, 1);

	*thread = (MxThread){ .process = process,
			      .tid = tid,
			      .start = start,
			      .end = INT64_MAX,
			      .name = "",
			      .group = "",
			      .parent_group = "" };
	g_ptr_array_add(loader->profile->threads, thread);
	return thread;
}

static void declare_thread(Declarations *self, const MxThreadRecord *record)
{
	if (!mx_id_map_add(&self->ids, record->id, self->loader->profile->threads->len + 1)) {
		self->loader->nonsense++;
		return;
	}
	g_hash_table_insert(
		self->streams, mx_thread_stream_name(record),
		add_thread(self->loader, self->process, (int64_t)record->tid, record->time));
}

static void name_thread(Declarations *self, const MxThreadNameRecord *record)
{
	uint32_t found = mx_id_map_find(&self->ids, record->thread);

	if (!found) {
		self->loader->dangling++;
		return;
	}
	MxThread *thread = self->loader->profile->threads->pdata[found - 1];

	thread->name = mx_loader_keep(self->loader, record->name);
	thread->group = mx_loader_keep(self->loader, record->group);
	thread->parent_group = mx_loader_keep(self->loader, record->parent);
}

static void end_thread(Declarations *self, const MxThreadEndRecord *record)
{
	uint32_t found = mx_id_map_find(&self->ids, record->thread);

	if (found && mx_loader_check_range(self->loader, record->time))
		((MxThread *)self->loader->profile->threads->pdata[found - 1])->end = record->time;
}

static void add_usage(Declarations *self, const MxUsageRecord *record)
{
	MxProcess *process = self->process;

	process->peak_resident_bytes = MAX(process->peak_resident_bytes, record->resident_bytes);
	if (mx_loader_check_range(self->loader, record->time))
		g_array_append_vals(process->usage, record, 1);
}

static void add_heap(Declarations *self, const MxHeapRecord *record)
{
	if (mx_loader_check_range(self->loader, record->time))
		g_array_append_vals(self->process->heap, record, 1);
}

static void add_sizes(Declarations *self, MxSizesRecord record)
{
	uint32_t found = mx_id_map_find(&self->ids, record.thread);

	record.thread = found - 1;
	if (found)
		g_array_append_val(self->process->sizes, record);
	else
		self->loader->dangling++;
}

static void add_gc_pause(Declarations *self, MxGcPauseRecord pause)
{
	if (!mx_loader_check_range(self->loader, (int64_t)MIN(pause.duration, INT64_MAX)) ||
	    !mx_loader_check_time(self->loader, pause.time))
		return;
	pause.name = mx_loader_keep(self->loader, pause.name);
	g_array_append_val(self->process->gc_pauses, pause);
	self->loader->gc_pauses++;
}

static bool receive_events(MxRecordKind kind, const void *records, size_t count, void *context,
			   G_GNUC_UNUSED GError **error)
{
	Declarations *self = context;

	for (size_t i = 0; i < count; i++) {
		if (kind == MX_RECORD_THREAD)
			declare_thread(self, (const MxThreadRecord *)records + i);
		else if (kind == MX_RECORD_THREAD_NAME)
			name_thread(self, (const MxThreadNameRecord *)records + i);
		else if (kind == MX_RECORD_GC_PAUSE)
			add_gc_pause(self, ((const MxGcPauseRecord *)records)[i]);
		else if (kind == MX_RECORD_USAGE)
			add_usage(self, (const MxUsageRecord *)records + i);
		else if (kind == MX_RECORD_HEAP)
			add_heap(self, (const MxHeapRecord *)records + i);
		else if (kind == MX_RECORD_SIZES)
			add_sizes(self, ((const MxSizesRecord *)records)[i]);
		else if (kind == MX_RECORD_THREAD_END)
			end_thread(self, (const MxThreadEndRecord *)records + i);
	}
	return true;
}

static void insert_sample(Samples *self, MxSample sample)
{
	MxSample *samples = self->thread->samples;
	size_t end = self->thread->sample_count++, at = end;

	for (; !self->unsorted && at && samples[at - 1].time > sample.time; at--) {
		samples[at] = samples[at - 1];
		self->unsorted = end - at >= MAX_INSERTION;
	}
	samples[at] = sample;
}

static bool has_room(const MxProfile *profile, uint64_t events, uint64_t weight)
{
	for (; events; events &= events - 1)
		if (weight > (uint64_t)(INT64_MAX - profile->totals[__builtin_ctzll(events)]))
			return false;
	return true;
}

static void add_sample(Samples *self, const MxSampleRecord *record)
{
	MxLoader *loader = self->loader;
	MxExperiment *experiment = loader->experiment;

	if (record->event >= experiment->manifest->events->len) {
		loader->nonsense++;
		return;
	}
	uint16_t event = loader->events[record->event];
	uint64_t counted = loader->profile->sums[event] | UINT64_C(1) << event;

	if (!has_room(loader->profile, counted, record->weight)) {
		loader->nonsense++;
		return;
	}
	if (!mx_loader_check_time(loader, record->time))
		return;

	MxSample sample = {
		.time = MAX(record->time, 0),
		.weight = (int64_t)record->weight,
		.stack = MIN(record->stack, MX_HAS_TAGS - 1),
		.cpu = (int16_t)(record->cpu >= 0 && record->cpu <= INT16_MAX ? record->cpu : -1),
		.event = event,
		.gil = record->gil,
	};

	if (record->subject || record->label) {
		uint32_t node = mx_tree_child(loader->tagged, 0, MIN(record->subject, UINT32_MAX));

		node = mx_tree_child(loader->tagged, node, MIN(record->label, UINT32_MAX));
		sample.stack = MX_HAS_TAGS | mx_tree_child(loader->tagged, node, sample.stack);
	}
	for (; counted; counted &= counted - 1)
		loader->profile->totals[__builtin_ctzll(counted)] += sample.weight;
	experiment->cpu_count = MAX(experiment->cpu_count, sample.cpu + 1);
	insert_sample(self, sample);
}

static bool receive_samples(MxRecordKind kind, const void *records, size_t count, void *context,
			    G_GNUC_UNUSED GError **error)
{
	Samples *self = context;
	MxThread *thread = self->thread;

	if (kind == MX_RECORD_SWITCH)
		mx_load_switches(self->loader, thread, records, count);
	if (kind != MX_RECORD_SAMPLE)
		return true;
	if (thread->sample_count + count > self->capacity) {
		self->capacity = 2 * thread->sample_count + count;
		thread->samples = g_renew(MxSample, thread->samples, self->capacity);
	}
	for (size_t i = 0; i < count; i++)
		add_sample(self, (const MxSampleRecord *)records + i);
	self->loader->experiment->sample_count += count;
	self->loader->profile->sample_count += count;
	return true;
}

static int compare_samples(const void *a, const void *b)
{
	const MxSample *first = a, *second = b;

	return (first->time > second->time) - (first->time < second->time);
}

static bool load_samples(MxLoader *loader, MxThread *thread, const char *directory,
			 const char *name, GError **error)
{
	Samples samples = { .loader = loader, .thread = thread };

	if (!mx_loader_read(loader, directory, name, receive_samples, &samples, error))
		return false;
	if (samples.unsorted)
		qsort(thread->samples, thread->sample_count, sizeof(MxSample), compare_samples);
	thread->samples = g_renew(MxSample, thread->samples, thread->sample_count);
	return true;
}

static bool load_streams(Declarations *self, const char *directory, const GPtrArray *names,
			 GError **error)
{
	for (guint i = 0; i < names->len; i++) {
		const char *name = names->pdata[i];
		MxThread *thread = g_hash_table_lookup(self->streams, name);
		bool declared = thread;

		if (!g_ascii_isdigit(*name) || !g_str_has_suffix(name, MX_SUFFIX_SAMPLES))
			continue;
		if (!declared)
			thread = add_thread(self->loader, self->process,
					    g_ascii_strtoll(name, NULL, 10), 0);
		if (!load_samples(self->loader, thread, directory, name, error))
			return false;
		if (!declared && thread->sample_count) {
			thread->start = thread->samples[0].time;
			self->loader->dangling++;
		}
	}
	return true;
}

bool mx_load_threads(MxLoader *loader, MxProcess *process, const char *directory, GError **error)
{
	g_autofree char *below = g_build_filename(directory, MX_PATH_THREADS, NULL);
	/* Listed first, so that a thread that starts meanwhile is not taken for undeclared. */
	g_autoptr(GPtrArray) names = mx_loader_list(loader, below);
	g_autoptr(GHashTable) streams =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	Declarations self = { .loader = loader, .process = process, .streams = streams };
	bool loaded =
		mx_loader_read(loader, directory, MX_PATH_EVENTS, receive_events, &self, error) &&
		load_streams(&self, below, names, error);

	mx_id_map_clear(&self.ids);
	mx_times_sort(process->gc_pauses);
	mx_times_sort(process->usage);
	mx_times_sort(process->heap);
	return loaded;
}
