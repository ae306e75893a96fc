/* Reads the spans, and finds the thread of each. */
#include "common/base/array.h"
#include "common/format/layout.h"
#include "display/load/loader.h"

/* Without perf, mx finds a thread a while after its start. */
#define LATEST_DISCOVERY MX_SECOND

typedef struct {
	MxLoader *loader;
	GHashTable *name_ids; /* one more than the profile's, by text */
	MxIdMap names;        /* the same, by the experiment's id */
	GPtrArray *threads;   /* of the experiment, by pid, TID and start */
	size_t *count;
} SpanReading;

static int compare_thread(const MxThread *thread, int64_t pid, int64_t tid, int64_t time)
{
	return MX_COMPARE(thread->process->info.pid, pid)
		       ?: MX_COMPARE(thread->tid, tid) ?: MX_COMPARE(thread->start, time);
}

static int compare_threads(const void *a, const void *b)
{
	const MxThread *second = *(MxThread *const *)b;

	return compare_thread(*(MxThread *const *)a, second->process->info.pid, second->tid,
			      second->start);
}

static bool has_ids(const MxThread *thread, int64_t pid, int64_t tid)
{
	return thread->process->info.pid == pid && thread->tid == tid;
}

static MxThread *find_thread(const SpanReading *self, int64_t pid, int64_t tid, int64_t time)
{
	MxThread **all = (MxThread **)self->threads->pdata;
	size_t after =
		MX_BISECT(i, self->threads->len, compare_thread(all[i], pid, tid, time) <= 0);

	if (after && has_ids(all[after - 1], pid, tid) && all[after - 1]->end >= time)
		return all[after - 1];
	return after < self->threads->len && has_ids(all[after], pid, tid) &&
			       all[after]->start <= time + LATEST_DISCOVERY
		       ? all[after]
		       : NULL;
}

static void add_name(SpanReading *self, const MxLabelRecord *record)
{
	GPtrArray *names = self->loader->profile->span_names;
	uint32_t id = GPOINTER_TO_UINT(g_hash_table_lookup(self->name_ids, record->text));

	if (!id) {
		char *text = (char *)mx_loader_keep(self->loader, record->text);

		g_ptr_array_add(names, text);
		g_hash_table_insert(self->name_ids, text, GUINT_TO_POINTER(id = names->len));
	}
	self->loader->nonsense += !mx_id_map_add(&self->names, record->id, id);
}

static void add_span(SpanReading *self, const MxSpanRecord *record)
{
	MxLoader *loader = self->loader;
	int64_t pid = (int64_t)record->pid, duration = (int64_t)MIN(record->duration, INT64_MAX);

	if (!mx_loader_check_range(loader, record->time) ||
	    !mx_loader_check_range(loader, duration) || record->time < loader->dropped.time ||
	    record->time + duration > loader->experiment->duration)
		return;

	MxThread *own = find_thread(self, pid, (int64_t)record->tid, record->time);
	MxThread *thread = own ?: find_thread(self, pid, pid, record->time);
	uint32_t name = mx_id_map_find(&self->names, record->name);
	MxSpan span = { record->time + duration, record->time, name ? name - 1 : 0,
			record->task || !own };

	/* Its process was not followed. */
	if (!thread)
		return;
	thread->spans = thread->spans ?: g_array_new(FALSE, FALSE, sizeof(MxSpan));
	g_array_append_val(thread->spans, span);
	++*self->count;
}

static bool receive(MxRecordKind kind, const void *records, size_t count, void *context,
		    GError **error)
{
	SpanReading *self = context;

	for (size_t i = 0; i < count; i++) {
		if (kind == MX_RECORD_LABEL)
			add_name(self, (const MxLabelRecord *)records + i);
		else if (kind == MX_RECORD_SPAN)
			add_span(self, (const MxSpanRecord *)records + i);
	}
	return mx_loader_check_limit(*self->count, MX_MAX_SPANS, "spans", error) &&
	       mx_loader_check_limit(self->loader->profile->span_names->len, MX_MAX_ITEMS,
				     "names of spans", error);
}

static bool is_unchanged(const MxExperiment *experiment, GError **error)
{
	g_autoptr(MxManifest) manifest = mx_manifest_read(experiment->directory, NULL);

	return (manifest && manifest->realtime_ns == experiment->manifest->realtime_ns) ||
	       mx_fail(error, MX_ERROR_CORRUPT, "%s has changed since it was opened; open it again",
		       experiment->path);
}

static bool read_spans(SpanReading *self, const MxInterrupt *interrupt, GError **error)
{
	MxLoader *loader = self->loader;
	const GPtrArray *all = loader->profile->threads;
	g_autoptr(GPtrArray) threads = self->threads = g_ptr_array_new();
	g_autoptr(MxReader) reader = mx_reader_new(loader->experiment->manifest->schema);

	for (guint i = 0; i < all->len; i++)
		if (((MxThread *)all->pdata[i])->process->experiment == loader->experiment)
			g_ptr_array_add(threads, all->pdata[i]);
	g_ptr_array_sort(threads, compare_threads);
	loader->reader = reader;
	loader->interrupt = interrupt;

	bool done = mx_loader_read(loader, "", MX_PATH_SPANS, receive, self, error) &&
		    is_unchanged(loader->experiment, error);

	loader->reader = NULL;
	mx_id_map_clear(&self->names);
	mx_load_state_losses(loader);
	return done;
}

static void sort_spans(GArray *spans)
{
	const MxSpan *all = (MxSpan *)spans->data;
	guint sorted = 1;

	while (sorted < spans->len && all[sorted - 1].end <= all[sorted].end)
		sorted++;
	if (sorted < spans->len)
		mx_times_sort(spans);
}

/* One thread's own spans nest. Those that cross are of tasks, such as greenlets, and so are all. */
static void detach_if_crossing(GArray *spans)
{
	MxSpan *all = (MxSpan *)spans->data;
	g_autofree guint *outermost = g_new(guint, spans->len);
	bool crosses = false;

	for (guint i = 0, count = 0; i < spans->len && !crosses; i++) {
		if (all[i].is_detached)
			continue;
		while (count && all[outermost[count - 1]].start >= all[i].start)
			count--;
		crosses = count && all[outermost[count - 1]].end > all[i].start &&
			  all[outermost[count - 1]].end < all[i].end;
		outermost[count++] = i;
	}
	for (guint i = 0; crosses && i < spans->len; i++)
		all[i].is_detached = true;
}

bool mx_load_spans(MxProfile *profile, const MxInterrupt *interrupt, GError **error)
{
	if (profile->span_names)
		return true;

	g_autoptr(GHashTable) name_ids = g_hash_table_new(g_str_hash, g_str_equal);
	size_t count = 0;
	bool done = true;

	profile->span_names = g_ptr_array_new();
	g_ptr_array_add(profile->span_names, "<Others>");
	g_hash_table_insert(name_ids, "<Others>", GUINT_TO_POINTER(1));
	for (guint i = 0; done && i < profile->experiments->len; i++) {
		const MxExperiment *experiment = profile->experiments->pdata[i];

		done = !experiment->has_spans ||
		       read_spans(&(SpanReading){ experiment->loader, name_ids, .count = &count },
				  interrupt, error);
	}
	mx_profile_show_progress(profile, NULL);
	for (guint i = 0; i < profile->threads->len; i++) {
		MxThread *thread = profile->threads->pdata[i];

		if (!done)
			g_clear_pointer(&thread->spans, g_array_unref);
		if (thread->spans) {
			sort_spans(thread->spans);
			detach_if_crossing(thread->spans);
		}
	}
	if (!done)
		g_clear_pointer(&profile->span_names, g_ptr_array_unref);
	return done;
}
