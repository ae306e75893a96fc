/* The reports of I/O. */
#include <inttypes.h>
#include <string.h>

#include "display/analysis/trace/events.h"
#include "display/commands/command.h"
#include "display/query/align.h"
#include "display/table/listing.h"
#include "display/table/traces/traces.h"

typedef struct {
	MxAnalysis *analysis;
	bool is_detailed;
	MxEventSet events;
	GPtrArray *names;  /* by item; 0 is for the samples of other events */
	GHashTable *items; /* by name */
	uint32_t *by_label;
} Files;

static void clear_files(Files *files)
{
	g_free(files->by_label);
	g_hash_table_unref(files->items);
	g_ptr_array_unref(files->names);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Files, clear_files)

/* A server has a socket for each client, and their numbers mean nothing in another run. */
static const char *name_of(const Files *files, const char *label)
{
	if (!files->is_detailed && g_str_has_prefix(label, "socket:["))
		return "<sockets>";
	if (!files->is_detailed && g_str_has_prefix(label, "pipe:["))
		return "<pipes>";
	return *label ? label : MX_LABEL_NO_FILE;
}

static uint32_t item_of(Files *files, uint32_t label)
{
	if (files->by_label[label])
		return files->by_label[label];

	char *name =
		(char *)name_of(files, mx_label_text(files->analysis->profile->recorded, label));

	if (!g_hash_table_contains(files->items, name)) {
		g_hash_table_insert(files->items, name, GUINT_TO_POINTER(files->names->len));
		g_ptr_array_add(files->names, name);
	}
	return files->by_label[label] = GPOINTER_TO_UINT(g_hash_table_lookup(files->items, name));
}

/* A file, and in detail a process below it. */
static uint32_t path_of(const MxThread *thread, const MxSample *sample, MxTree *paths,
			void *context, G_GNUC_UNUSED GError **error)
{
	Files *files = context;
	MxAnalysis *analysis = files->analysis;

	if (!(files->events & mx_event_set(sample->event)))
		return mx_tree_child(paths, 0, 0);

	uint32_t path = mx_tree_child(paths, 0, item_of(files, sample->label));

	if (!files->is_detailed)
		return path;
	return mx_tree_child(paths, path, mx_align_process(analysis, thread->process->index));
}

static int compare_names(const void *a, const void *b, void *context)
{
	const Files *files = context;
	bool reversed =
		files->analysis->sort.kind == MX_METRIC_NAME && files->analysis->sort_reversed;
	const MxEntry *first = reversed ? b : a, *second = reversed ? a : b;

	return strcmp(files->names->pdata[first->item], files->names->pdata[second->item]);
}

/* The item of each is its file. */
static GArray *list_files(Files *files, const MxTally *tally, const MxTraceEvents *traced)
{
	const MxAnalysis *analysis = files->analysis;
	GArray *entries = g_array_new(FALSE, FALSE, sizeof(MxEntry));

	for (uint32_t node = 1; node < tally->count; node++) {
		MxEntry entry = mx_entry_of_node(tally, node);

		if (files->is_detailed)
			entry.item = tally->nodes[tally->nodes[node].parent].item;
		if (entry.item && tally->nodes[node].size == 1)
			g_array_append_val(entries, entry);
	}
	g_array_sort_with_data(entries, compare_names, files);
	if (analysis->sort.kind != MX_METRIC_NAME)
		mx_trace_sort(analysis, tally, entries, files->events,
			      mx_trace_set(traced, MX_IO_TIMES));
	return entries;
}

/* Those of I/O that the user has chosen, or else all. */
static GArray *choose_metrics(const Files *files, const MxTraceEvents *traced)
{
	const MxAnalysis *analysis = files->analysis;
	GArray *metrics = g_array_new(FALSE, FALSE, sizeof(MxMetric));

	for (guint i = 0; analysis->chosen_metrics && i < analysis->metrics->len; i++) {
		const MxMetric *metric = &g_array_index(analysis->metrics, MxMetric, i);

		if (mx_metric_is_measured(metric) && (metric->value || metric->percent) &&
		    files->events & mx_event_set(metric->event))
			g_array_append_vals(metrics, metric, 1);
	}
	if (metrics->len) {
		g_array_append_vals(metrics, &(MxMetric){ .kind = MX_METRIC_NAME }, 1);
		return metrics;
	}
	for (int event = MX_TRACE_READ_TIME; event <= MX_TRACE_ERROR_COUNT; event++)
		mx_trace_add_metric(metrics, traced->events[event]);
	return metrics;
}

static void add_detail(MxListing *listing, const MxEntry *entry, const char *file)
{
	const MxProcess *process = listing->analysis->profile->processes
					   ->pdata[listing->tally->nodes[entry->node].item];
	g_autofree char *name = g_strdup_printf("%s (%s, PID=%" PRId64 ")", file,
						process->info.name, (int64_t)process->info.pid);

	mx_listing_add(listing, entry, name, NULL);
	mx_table_add_text(listing->table, file);
	mx_table_add_number(listing->table, process->info.pid);
}

/* Beside bytes and counts, "Read" alone would not say what it is. */
static void name_times(MxTable *table)
{
	for (guint i = 0; i < table->columns->len; i++) {
		MxColumn *column = &g_array_index(table->columns, MxColumn, i);

		if (!column->heading || column->type != MX_COLUMN_SECONDS)
			continue;

		g_autofree char *heading = g_strconcat(column->heading, " Time", NULL);

		column->heading = g_string_chunk_insert(table->strings, heading);
	}
}

static MxTable *tabulate(const MxCall *call, Files *files, const MxTally *tally,
			 const MxTraceEvents *traced)
{
	static const MxColumn columns[] = { { .key = "name", .heading = "Name" },
					    { .key = "file" },
					    { .key = "pid", .type = MX_COLUMN_INTEGER } };
	g_autoptr(GArray) metrics = choose_metrics(files, traced);
	g_autoptr(GArray) entries = list_files(files, tally, traced);
	MxListing listing = mx_listing_adopt(call->analysis, MX_LISTING_GROUPS,
					     mx_table_new(MX_LAYOUT_METRICS), metrics, tally);
	MxEntry total = mx_entry_of_node(tally, 0);

	name_times(listing.table);
	mx_table_add_columns(listing.table, columns,
			     files->is_detailed ? G_N_ELEMENTS(columns) : 1);
	mx_listing_add(&listing, &total, "<Total>", NULL);
	if (files->is_detailed) {
		mx_table_add_text(listing.table, NULL);
		mx_table_add_number(listing.table, MX_NO_NUMBER);
	}
	for (guint i = 0; i < entries->len && mx_listing_has_room(&listing); i++) {
		const MxEntry *entry = &g_array_index(entries, MxEntry, i);

		if (files->is_detailed)
			add_detail(&listing, entry, files->names->pdata[entry->item]);
		else
			mx_listing_add(&listing, entry, files->names->pdata[entry->item], NULL);
	}
	return mx_listing_finish(&listing);
}

static MxTable *report_files(MxCall *call, GError **error)
{
	const MxProfile *profile = call->analysis->profile;
	MxTraceEvents traced;

	if (!mx_trace_require(&traced, profile, MX_IO_EVENTS, error))
		return NULL;

	g_auto(Files) files = { .analysis = call->analysis,
				.is_detailed = *(const bool *)call->command->data,
				.events = mx_trace_set(&traced, MX_IO_EVENTS),
				.names = g_ptr_array_new(),
				.items = g_hash_table_new(g_str_hash, g_str_equal),
				.by_label = g_new0(uint32_t, profile->recorded->labels->len) };

	g_ptr_array_add(files.names, NULL);

	g_autoptr(MxTally) tally = mx_query_paths(call->analysis, path_of, &files, error);

	return tally ? tabulate(call, &files, tally, &traced) : NULL;
}

const MxCommand mx_command_ioactivity = {
	.name = "ioactivity",
	.help = "Show the time, bytes and calls of I/O for each file",
	.data = &(const bool){ false },
	.report = report_files,
};

const MxCommand mx_command_iodetail = {
	.name = "iodetail",
	.help = "Show the I/O of each file, socket and pipe of each process",
	.data = &(const bool){ true },
	.report = report_files,
};

static MxTable *report_stacks(MxCall *call, GError **error)
{
	return mx_table_of_stacks(call->analysis, call->command->data, error);
}

static const MxStackField io_fields[] = {
	{ MX_TRACE_WRITE_TIME, "Write Time=", true },
	{ MX_TRACE_WRITE_BYTES, "Write Bytes=", false },
	{ MX_TRACE_WRITE_COUNT, "Write Count=", false },
	{ MX_TRACE_READ_TIME, "Read Time=", true },
	{ MX_TRACE_READ_BYTES, "Read Bytes=", false },
	{ MX_TRACE_READ_COUNT, "Read Count=", false },
	{ MX_TRACE_OTHER_TIME, "Other I/O Time=", true },
	{ MX_TRACE_OTHER_COUNT, "Other I/O Count=", false },
	{ MX_TRACE_ERROR_TIME, "I/O Error Time=", true },
	{ MX_TRACE_ERROR_COUNT, "I/O Error Count=", false },
	{ 0 },
};

const MxCommand mx_command_iocallstack = {
	.name = "iocallstack",
	.help = "Show the time, bytes and calls of I/O for each stack",
	.data = &(const MxStackFormat){ NULL, io_fields, MX_IO_TIMES },
	.report = report_stacks,
};

static MxTable *report_iostat(MxCall *call, GError **error)
{
	return mx_table_of_io_sizes(call->analysis, error);
}

const MxCommand mx_command_iostat = {
	.name = "iostat",
	.help = "Show the sizes and times of reads, writes and other I/O",
	.flags = MX_COMMAND_PER_SIDE,
	.report = report_iostat,
};
