#include <inttypes.h>
#include <jansson.h>

#include "common/base/units.h"
#include "display/query/analysis.h"
#include "display/table/export/arguments.h"
#include "display/table/export/export.h"
#include "display/table/export/firefox-tables.h"
#include "display/table/export/metadata.h"

/* The first whose threads share their tables. The Profiler upgrades older versions as it loads. */
#define PROCESSED_VERSION 60
#define GECKO_VERSION 32

enum {
	PHASE_INSTANT,
	PHASE_INTERVAL
};

/* A table without markers. */
static json_t *firefox_markers_new(void)
{
	return mx_firefox_table_new("name startTime endTime phase category data");
}

/* The items of a process count its pauses and then its marks, which are pauses of no length. */
static MxPauseRecord find_item(const MxProcess *process, guint item)
{
	if (item < process->gc_pauses->len)
		return g_array_index(process->gc_pauses, MxPauseRecord, item);

	MxMarkRecord mark = g_array_index(process->experiment->marks, MxMarkRecord,
					  item - process->gc_pauses->len);

	return (MxPauseRecord){ .time = mark.time, .name = mark.name };
}

static json_t *describe_marker(MxPauseRecord pause, json_t *strings)
{
	double start = (double)pause.time / MX_MILLISECOND;

	return json_pack("{s:I, s:f, s:f, s:i, s:i, s:n}", "name",
			 mx_firefox_string(strings, pause.name), "startTime", start, "endTime",
			 start + (double)pause.duration / MX_MILLISECOND, "phase",
			 pause.duration ? PHASE_INTERVAL : PHASE_INSTANT, "category",
			 pause.duration ? MX_CATEGORY_RUNTIME : MX_CATEGORY_OTHER, "data");
}

static void release(void *table)
{
	json_decref(table);
}

/* For each process, the table (json_t) of its selected markers, or NULL. Adds to @strings. */
static GPtrArray *firefox_markers(MxAnalysis *analysis, json_t *strings, GError **error)
{
	const GPtrArray *processes = analysis->profile->processes;
	g_autoptr(GArray) moments = g_array_new(FALSE, FALSE, sizeof(MxMoment));

	for (guint i = 0; i < processes->len; i++) {
		const MxProcess *process = processes->pdata[i];
		const MxExperiment *experiment = process->experiment;
		guint marks = process == experiment->founder ? experiment->marks->len : 0;

		for (guint j = 0; j < process->gc_pauses->len + marks; j++)
			g_array_append_vals(
				moments, &(MxMoment){ find_item(process, j).time, process, j }, 1);
	}
	if (!mx_query_moments(analysis, moments, error))
		return NULL;

	GPtrArray *tables = g_ptr_array_new_with_free_func(release);

	g_ptr_array_set_size(tables, (int)processes->len);
	for (guint i = 0; i < moments->len; i++) {
		MxMoment moment = g_array_index(moments, MxMoment, i);
		void **table = &tables->pdata[moment.process->index];

		*table = *table ?: firefox_markers_new();
		mx_firefox_add_row(
			*table, describe_marker(find_item(moment.process, moment.item), strings));
	}
	return tables;
}

typedef struct {
	MxAnalysis *analysis;
	const MxOutput *output;
	bool is_time;
	GPtrArray *markers; /* from firefox_markers() */
} FirefoxWriter;

static double milliseconds(int64_t time)
{
	return (double)time / MX_MILLISECOND;
}

static json_t *describe_profile(MxAnalysis *analysis, const MxTracks *tracks)
{
	static const char *const colours[MX_CATEGORIES] = { "grey",      "blue",   "green",
							    "lightblue", "yellow", "orange" };
	const MxManifest *manifest = mx_export_manifest(analysis);
	g_autofree char *title = mx_export_title(analysis);
	g_autofree char *settings = mx_export_settings(analysis);
	g_autofree char *command = mx_shared_command_line(analysis);
	json_t *categories = json_array();

	for (int i = 0; i < MX_CATEGORIES; i++)
		json_array_append_new(categories,
				      json_pack("{s:s, s:s, s:[s]}", "name", mx_category_names[i],
						"color", colours[i], "subcategories", "Other"));

	json_t *meta = json_pack(
		"{s:i, s:i, s:s, s:s, s:o, s:o, s:I, s:f, s:f, s:f, s:f, s:o, s:[i]}",
		"preprocessedProfileVersion", PROCESSED_VERSION, "version", GECKO_VERSION,
		"importedFrom", PACKAGE_STRING, "product", title, "arguments",
		mx_json_text(command), "CPUName", mx_json_text(manifest->cpu_model), "logicalCPUs",
		(json_int_t)manifest->cpus, "interval",
		manifest->interval_ns > 0 ? milliseconds(manifest->interval_ns) : 1.0, "startTime",
		milliseconds(manifest->realtime_ns) - milliseconds(manifest->schema->shift),
		"profilingStartTime", 0.0, "profilingEndTime",
		milliseconds(mx_profile_duration(analysis->profile)), "categories", categories,
		"initialSelectedThreads", (int)mx_tracks_busiest(tracks));

	json_object_update_new(
		meta, json_pack("{s:[{s:s, s:[{s:s, s:s, s:o}, {s:s, s:s, s:s}]}]}", "extra",
				"label", "Export", "entries", "label", "Metric", "format", "string",
				"value", mx_json_text(mx_export_event_type(analysis)->title),
				"label", "Selection", "format", "string", "value", settings));
	json_object_update_new(
		meta, json_pack("{s:i, s:i, s:b, s:b, s:b, s:b, s:[], s:{s:s, s:s, s:s}}",
				"processType", 0, "stackwalk", 1, "symbolicated", true,
				"symbolicationNotSupported", true, "usesOnlyOneStackType", true,
				"sourceCodeIsNotOnSearchfox", true, "markerSchema", "sampleUnits",
				"time", "ms", "eventDelay", "ms", "threadCPUDelta", "ns"));
	return meta;
}

typedef enum {
	COLUMN_STACK,
	COLUMN_TIME,
	COLUMN_WEIGHT,
	COLUMN_CPU
} SampleColumn;

static void put_cell(const FirefoxWriter *self, SampleColumn column, size_t row,
		     const MxTrackSample *sample)
{
	FILE *file = self->output->file;
	int64_t value = column == COLUMN_TIME ? sample->time : sample->weight;

	if (column == COLUMN_STACK && !sample->stack) {
		fputs(row ? ",null" : "null", file);
	} else if (column == COLUMN_STACK) {
		mx_json_put_element(file, row, sample->stack - 1);
	} else if (column == COLUMN_TIME || (column == COLUMN_WEIGHT && self->is_time)) {
		mx_json_put_element(file, row, value / MX_MILLISECOND);
		if (value % MX_MILLISECOND)
			fprintf(file, ".%06d", (int)(value % MX_MILLISECOND));
	} else {
		mx_json_put_element(file, row, value);
	}
}

/*
 * The stack chart draws a stack up to the next row, and the first row's CPU time is ignored. So the
 * start and each idle time get a row without a stack.
 */
static size_t put_column(const FirefoxWriter *self, const MxTrack *track, const char *key,
			 SampleColumn column)
{
	const MxTrackSample *first = mx_track_sample(track, 0);
	size_t row = 0;

	fprintf(self->output->file, ",\"%s\":[", key);
	if (self->is_time)
		put_cell(self, column, row++,
			 &(MxTrackSample){ .time = MAX(0, first->time - first->weight) });
	for (guint i = 0; i < track->samples->len && mx_output_is_open(self->output); i++) {
		const MxTrackSample *sample = mx_track_sample(track, i);

		put_cell(self, column, row++, sample);
		if (self->is_time && i + 1 < track->samples->len &&
		    (sample[1].time - sample->time) / 2 > sample->weight)
			put_cell(self, column, row++,
				 &(MxTrackSample){ .time = sample->time + sample->weight });
	}
	fputc(']', self->output->file);
	return row;
}

static void put_samples(const FirefoxWriter *self, const MxTrack *track)
{
	const MxAnalysis *analysis = self->analysis;
	bool is_bytes = g_str_equal(mx_export_event_type(analysis)->unit, "bytes");
	const char *counted = is_bytes ? "bytes" : "samples";

	fprintf(self->output->file, ",\"samples\":{\"weightType\":\"%s\"",
		self->is_time ? "tracing-ms" : counted);
	put_column(self, track, "time", COLUMN_TIME);
	put_column(self, track, "weight", COLUMN_WEIGHT);
	if (mx_export_event(analysis) == mx_profile_cpu_event(analysis->profile))
		put_column(self, track, "threadCPUDelta", COLUMN_CPU);

	size_t length = put_column(self, track, "stack", COLUMN_STACK);

	fprintf(self->output->file, ",\"length\":%zu}", length);
}

/* The kernel's number, with ".2" and so on where an exec or another experiment has it again. */
static json_t *unique_id(GHashTable *uses, int64_t id)
{
	unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(uses, GSIZE_TO_POINTER(id))) + 1;

	g_hash_table_insert(uses, GSIZE_TO_POINTER(id), GUINT_TO_POINTER(count));
	return count > 1 ? json_sprintf("%" PRId64 ".%u", id, count) : json_sprintf("%" PRId64, id);
}

static void put_threads(const FirefoxWriter *self, const MxTracks *tracks)
{
	g_autoptr(GHashTable) pids = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) tids = g_hash_table_new(NULL, NULL);
	json_auto_t *pid = NULL;
	FILE *file = self->output->file;

	for (guint i = 0; i < tracks->tracks->len && mx_output_is_open(self->output); i++) {
		const MxThread *thread = mx_track(tracks, i)->thread;
		const MxProcess *process = thread->process;
		bool is_first = !i || mx_track(tracks, i - 1)->thread->process != process;
		json_t *markers = is_first ? self->markers->pdata[process->index] : NULL;

		if (is_first) {
			json_decref(pid);
			pid = unique_id(pids, process->info.pid);
		}
		fputs(i ? ",\n" : "\n", file);
		mx_json_open(
			file,
			json_pack("{s:o, s:o, s:O, s:o, s:b, s:s, s:f, s:n, s:f, s:n, s:[], s:b, "
				  "s:o}",
				  "name",
				  mx_json_text(*thread->name ? thread->name : process->info.name),
				  "processName", mx_json_text(process->info.name), "pid", pid,
				  "tid", unique_id(tids, thread->tid), "isMainThread",
				  thread->tid == process->info.pid, "processType", "default",
				  "processStartupTime", milliseconds(process->info.start_ns),
				  "processShutdownTime", "registerTime",
				  milliseconds(thread->start), "unregisterTime", "pausedRanges",
				  "showMarkersInTimeline", markers != NULL, "markers",
				  markers ? json_incref(markers) : firefox_markers_new()));
		put_samples(self, mx_track(tracks, i));
		fputc('}', file);
	}
}

static bool write_firefox(MxAnalysis *analysis, const MxOutput *output, GError **error)
{
	g_autoptr(MxTracks) tracks = mx_tracks_new(analysis, error);
	json_auto_t *strings = json_object();
	g_autoptr(GPtrArray) markers = tracks ? firefox_markers(analysis, strings, error) : NULL;
	FirefoxWriter self = { analysis, output, mx_event_is_time(mx_export_event_type(analysis)),
			       markers };

	if (!markers)
		return false;
	mx_json_open(output->file,
		     json_pack("{s:o, s:[]}", "meta", describe_profile(analysis, tracks), "libs"));
	fputs(",\"shared\":", output->file);
	mx_firefox_put_shared(analysis, tracks, strings, output->file);
	fputs(",\"threads\":[", output->file);
	put_threads(&self, tracks);
	fputs(mx_output_is_open(output) ? "]}\n" : "\n", output->file);
	return true;
}

const MxExporter mx_exporter_firefox = { .write = write_firefox };
