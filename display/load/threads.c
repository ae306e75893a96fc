/* Reads the threads of a process, and what else happened to it. */

#include "common/base/array.h"
#include "common/format/layout.h"
#include "display/load/index.h"
#include "display/model/thread-names.h"

typedef struct {
	MxLoader *loader;
	MxProcess *process;
	MxIdMap ids;         /* to one more than the index in the profile */
	GHashTable *streams; /* file name to MxThread */
	size_t renames, refusals;
} Declarations;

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

	int64_t start = mx_loader_check_range(self->loader, record->time) ? record->time : 0;

	g_hash_table_insert(self->streams, mx_thread_stream_name(record),
			    add_thread(self->loader, self->process, (int64_t)record->tid, start));
}

static void name_thread(Declarations *self, const MxThreadNameRecord *record)
{
	uint32_t found = mx_id_map_find(&self->ids, record->thread);

	if (!found) {
		self->loader->dangling++;
		return;
	}
	MxThread *thread = self->loader->profile->threads->pdata[found - 1];
	const char *name = mx_loader_keep(self->loader, record->name);

	/* A size limit may have dropped the names before. */
	if (record->renamed && (*thread->name || thread->names) &&
	    mx_loader_check_range(self->loader, record->time))
		mx_thread_add_name(thread, record->time, name);
	else
		mx_thread_correct_name(thread, name);
	self->renames += record->renamed != 0;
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
	guint count = process->usage->len;

	process->peak_resident_bytes = MAX(process->peak_resident_bytes, record->resident_bytes);
	/* The first reading's may be from long before an attach. */
	if (count && record->peak_bytes !=
			     g_array_index(process->usage, MxUsageRecord, count - 1).peak_bytes)
		process->peak_resident_bytes =
			MAX(process->peak_resident_bytes, record->peak_bytes);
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

static void add_pause(Declarations *self, GArray *pauses, MxPauseRecord pause)
{
	if (!mx_loader_check_range(self->loader, (int64_t)MIN(pause.duration, INT64_MAX)) ||
	    !mx_loader_check_time(self->loader, pause.time))
		return;
	pause.name = mx_loader_keep(self->loader, pause.name);
	pause.reach = MIN(pause.reach, pause.duration);
	g_array_append_val(pauses, pause);
	self->loader->gc_pauses += pauses == self->process->gc_pauses;
}

static void add_jit(Declarations *self, const MxJitRecord *record)
{
	if (mx_loader_check_range(self->loader, record->time))
		g_array_append_vals(self->process->jit, record, 1);
}

static void add_refusal(Declarations *self, MxRefusalRecord record)
{
	GArray **refusals = &self->process->refusals;

	record.path = mx_loader_keep(self->loader, record.path);
	record.callee = mx_loader_keep(self->loader, record.callee);
	record.reason = g_string_chunk_insert_const(self->loader->profile->strings, record.reason);
	self->loader->text_bytes += strlen(record.reason);
	*refusals = *refusals ?: g_array_new(FALSE, FALSE, sizeof(MxRefusalRecord));
	g_array_append_val(*refusals, record);
	self->refusals++;
}

static int compare_refusals(const void *a, const void *b)
{
	return MX_COMPARE(((const MxRefusalRecord *)a)->compile_id,
			  ((const MxRefusalRecord *)b)->compile_id);
}

static bool receive_events(MxRecordKind kind, const void *records, size_t count, void *context,
			   GError **error)
{
	Declarations *self = context;

	for (size_t i = 0; i < count; i++) {
		if (kind == MX_RECORD_THREAD)
			declare_thread(self, (const MxThreadRecord *)records + i);
		else if (kind == MX_RECORD_THREAD_NAME)
			name_thread(self, (const MxThreadNameRecord *)records + i);
		else if (kind == MX_RECORD_GC_PAUSE)
			add_pause(self, self->process->gc_pauses,
				  ((const MxPauseRecord *)records)[i]);
		else if (kind == MX_RECORD_SAFEPOINT)
			add_pause(self, self->process->safepoints,
				  ((const MxPauseRecord *)records)[i]);
		else if (kind == MX_RECORD_JIT)
			add_jit(self, (const MxJitRecord *)records + i);
		else if (kind == MX_RECORD_REFUSAL)
			add_refusal(self, ((const MxRefusalRecord *)records)[i]);
		else if (kind == MX_RECORD_USAGE)
			add_usage(self, (const MxUsageRecord *)records + i);
		else if (kind == MX_RECORD_HEAP)
			add_heap(self, (const MxHeapRecord *)records + i);
		else if (kind == MX_RECORD_SIZES)
			add_sizes(self, ((const MxSizesRecord *)records)[i]);
		else if (kind == MX_RECORD_THREAD_END)
			end_thread(self, (const MxThreadEndRecord *)records + i);
	}
	return mx_loader_check_limit(MAX(MAX(self->process->usage->len, self->process->heap->len),
					 self->process->jit->len),
				     MX_MAX_ITEMS, "readings in a process", error) &&
	       mx_loader_check_limit(self->process->safepoints->len, MX_MAX_DEFINITIONS,
				     "safepoints in a process", error) &&
	       mx_loader_check_limit(self->refusals, MX_MAX_DEFINITIONS, "reasons for not inlining",
				     error) &&
	       mx_loader_check_limit(self->renames, MX_MAX_DEFINITIONS, "renamings of threads",
				     error) &&
	       mx_loader_check_limit(self->process->sizes->len, MX_MAX_DEFINITIONS,
				     "sizes of calls in a process", error);
}

static MxSampleStream *add_stream(Declarations *self, const MxProcessIds *ids,
				  const char *directory, const char *name)
{
	MxThread *declared = g_hash_table_lookup(self->streams, name);
	MxThread *thread = declared
				   ?: add_thread(self->loader, self->process,
						 g_ascii_strtoll(name, NULL, 10), 0);

	mx_sample_stream_add(self->loader, thread, ids, g_build_filename(directory, name, NULL),
			     declared);
	return thread->stream;
}

bool mx_load_threads(MxLoader *loader, MxProcess *process, const MxProcessIds *ids,
		     const char *directory, GError **error)
{
	g_autofree char *below = g_build_filename(directory, MX_PATH_THREADS, NULL);
	/* Listed first, so that a thread that starts meanwhile is not taken for undeclared. */
	g_autoptr(GPtrArray) names = mx_loader_list(loader, below);
	g_autoptr(GHashTable) declared =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	Declarations self = { .loader = loader, .process = process, .streams = declared };
	guint first = loader->profile->threads->len;
	bool loaded =
		mx_loader_read(loader, directory, MX_PATH_EVENTS, receive_events, &self, error);

	for (guint i = 0; loaded && i < names->len; i++) {
		const char *name = names->pdata[i];
		const char *next = i + 1 < names->len ? names->pdata[i + 1] : "";

		if (g_ascii_isdigit(*name) && g_str_has_suffix(name, MX_SUFFIX_SAMPLES))
			add_stream(&self, ids, below, name)->has_index =
				g_str_has_prefix(next, name);
	}
	for (guint i = first; i < loader->profile->threads->len; i++)
		mx_thread_finish_names(loader->profile->threads->pdata[i], loader->profile);
	mx_id_map_clear(&self.ids);
	mx_times_sort(process->gc_pauses);
	mx_times_sort(process->safepoints);
	mx_times_sort(process->jit);
	mx_times_sort(process->usage);
	mx_times_sort(process->heap);
	if (process->refusals)
		g_array_sort(process->refusals, compare_refusals);
	return loaded;
}
