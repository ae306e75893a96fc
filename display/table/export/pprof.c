#include <stdio.h>
#include <zlib.h>

#include "common/base/text.h"
#include "display/query/place.h"
#include "display/table/export/export.h"
#include "display/table/export/metadata.h"
#include "display/table/export/pprof.pb-c.h"

/*
 * Writes a gzipped pprof profile piece by piece. Protocol buffers that follow each other are read
 * as one, so each string, function and location is written when it is first used.
 */

#define GZIP_HEADER 16
#define MEMORY_LEVEL 8

typedef struct {
	z_stream gzip;
	FILE *file;
	MxAnalysis *analysis;
	GHashTable *strings;   /* indexes by text */
	GHashTable *mappings;  /* a set of objects */
	GHashTable *locations; /* a set of places */
	MxTree *functions;     /* an id is the node for a function followed by a file's string */
} PprofStream;

static void compress_bytes(PprofStream *self, const uint8_t *bytes, size_t size, int flush)
{
	uint8_t out[BUFSIZ];

	self->gzip.next_in = (uint8_t *)bytes;
	self->gzip.avail_in = size;
	do {
		self->gzip.next_out = out;
		self->gzip.avail_out = sizeof(out);
		deflate(&self->gzip, flush);
		fwrite(out, 1, sizeof(out) - self->gzip.avail_out, self->file);
	} while (!self->gzip.avail_out);
}

static void pprof_put(PprofStream *stream, const Mx__Pprof__Profile *piece)
{
	size_t size = mx__pprof__profile__get_packed_size(piece);
	g_autofree uint8_t *bytes = g_malloc(size);

	compress_bytes(stream, bytes, mx__pprof__profile__pack(piece, bytes), Z_NO_FLUSH);
}

/* The index of @text, made printable. */
static int64_t pprof_string(PprofStream *stream, const char *text)
{
	void *index = GUINT_TO_POINTER(g_hash_table_size(stream->strings));

	if (!g_hash_table_lookup_extended(stream->strings, text, NULL, &index)) {
		g_autofree char *printable = mx_text_printable(text);
		Mx__Pprof__Profile piece = MX__PPROF__PROFILE__INIT;

		piece.n_strings = 1;
		piece.strings = &printable;
		pprof_put(stream, &piece);
		index = GUINT_TO_POINTER(g_hash_table_size(stream->strings));
		g_hash_table_insert(stream->strings, g_strdup(text), index);
	}
	return GPOINTER_TO_UINT(index);
}

/* The id of the mapping for @object. pprof takes the first one for the program. */
static uint64_t pprof_mapping(PprofStream *stream, uint32_t object)
{
	const MxObject *about = mx_object(stream->analysis->profile->catalog, object);
	Mx__Pprof__Mapping mapping = MX__PPROF__MAPPING__INIT;
	Mx__Pprof__Profile piece = MX__PPROF__PROFILE__INIT;

	mapping.id = (uint64_t)object + 1;
	if (!g_hash_table_add(stream->mappings, GUINT_TO_POINTER(object)))
		return mapping.id;
	mapping.path = pprof_string(stream, *about->path ? about->path : about->name);
	/* These keep pprof from naming the code again, from whatever file now has that path. */
	mapping.has_functions = mapping.has_files = mapping.has_lines = mapping.has_inlining = true;
	piece.n_mappings = 1;
	piece.mappings = &(Mx__Pprof__Mapping *){ &mapping };
	pprof_put(stream, &piece);
	return mapping.id;
}

static uint64_t find_function(PprofStream *self, MxPlace place)
{
	Mx__Pprof__Function function = MX__PPROF__FUNCTION__INIT;
	Mx__Pprof__Profile piece = MX__PPROF__PROFILE__INIT;
	uint32_t known = self->functions->count;

	function.file = pprof_string(self, place.file);
	function.id = mx_tree_child(
		self->functions, mx_tree_child(self->functions, 0, place.function), function.file);
	if (function.id < known)
		return function.id;

	g_autofree char *name = mx_analysis_function_name(self->analysis, place.function);
	const char *linked =
		mx_function_name(self->analysis->profile->catalog, place.function, MX_NAME_MANGLED);

	function.name = pprof_string(self, name);
	/* Where the two are equal, pprof cuts out all that is in brackets, as of <Unsampled>. */
	function.linked_name = g_str_equal(name, linked) ? 0 : pprof_string(self, linked);
	piece.n_functions = 1;
	piece.functions = &(Mx__Pprof__Function *){ &function };
	pprof_put(self, &piece);
	return function.id;
}

/* The id of the location for @place. */
static uint64_t pprof_location(PprofStream *stream, uint32_t place)
{
	if (!g_hash_table_add(stream->locations, GUINT_TO_POINTER(place)))
		return place;

	MxPlace about = mx_place(mx_places(stream->analysis), place);
	Mx__Pprof__Line line = MX__PPROF__LINE__INIT;
	Mx__Pprof__Location location = MX__PPROF__LOCATION__INIT;
	Mx__Pprof__Profile piece = MX__PPROF__PROFILE__INIT;

	line.function = find_function(stream, about);
	line.number = about.line;
	location.id = place;
	location.mapping = pprof_mapping(
		stream, mx_function(stream->analysis->profile->catalog, about.function)->object);
	location.n_lines = 1;
	location.lines = &(Mx__Pprof__Line *){ &line };
	piece.n_locations = 1;
	piece.locations = &(Mx__Pprof__Location *){ &location };
	pprof_put(stream, &piece);
	return place;
}

static PprofStream *pprof_stream_new(MxAnalysis *analysis, FILE *file)
{
	PprofStream *self = g_new(PprofStream, 1);

	*self = (PprofStream){
		.file = file,
		.analysis = analysis,
		.strings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.mappings = g_hash_table_new(NULL, NULL),
		.locations = g_hash_table_new(NULL, NULL),
		.functions = mx_tree_new(),
	};
	if (deflateInit2(&self->gzip, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + GZIP_HEADER,
			 MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
		g_error("out of memory");
	/* The format has it at index 0. */
	pprof_string(self, "");
	return self;
}

/* Ends the file if it @is_whole. Without that end, no program takes it for a profile. */
static void pprof_stream_close(PprofStream *stream, bool is_whole)
{
	if (is_whole)
		compress_bytes(stream, NULL, 0, Z_FINISH);
	deflateEnd(&stream->gzip);
	g_hash_table_unref(stream->strings);
	g_hash_table_unref(stream->mappings);
	g_hash_table_unref(stream->locations);
	mx_tree_free(stream->functions);
	g_free(stream);
}

enum {
	LABEL_THREAD,
	LABEL_TID,
	LABEL_PROCESS,
	LABEL_PID,
	LABELS
};

typedef struct {
	MxAnalysis *analysis;
	PprofStream *stream;
	const MxTree *stacks; /* of places */
	GArray *locations;    /* uint64_t, of the current sample */
	Mx__Pprof__Label labels[LABELS];
} PprofWriter;

/* A thread, then a node of the view. */
static uint32_t path_of(const MxThread *thread, const MxSample *sample, MxTree *paths, void *view,
			GError **error)
{
	uint32_t stack = mx_view_map(view, sample->stack, error);

	return stack ? mx_tree_child(paths, mx_tree_child(paths, 0, thread->index), stack) : 0;
}

static Mx__Pprof__Measure measure_of(const PprofWriter *self, unsigned index)
{
	const MxProfile *profile = self->analysis->profile;
	const MxEventType *event = profile->events->pdata[index];
	Mx__Pprof__Measure measure = MX__PPROF__MEASURE__INIT;
	const char *unit = *event->unit ? event->unit : "count";

	measure.name = pprof_string(self->stream,
				    index == mx_profile_cpu_event(profile) ? "cpu" : event->name);
	measure.unit = pprof_string(self->stream, mx_event_is_time(event) ? "nanoseconds" : unit);
	return measure;
}

static void put_measures(const PprofWriter *self)
{
	for (unsigned i = 0; i < self->analysis->profile->events->len; i++) {
		Mx__Pprof__Profile piece = MX__PPROF__PROFILE__INIT;
		Mx__Pprof__Measure measure = measure_of(self, i);

		piece.n_measures = 1;
		piece.measures = &(Mx__Pprof__Measure *){ &measure };
		pprof_put(self->stream, &piece);
	}
}

static void put_header(const PprofWriter *self)
{
	const MxProfile *profile = self->analysis->profile;
	const MxManifest *manifest = mx_export_manifest(self->analysis);
	g_autofree char *title = mx_export_title(self->analysis);
	g_autofree char *settings = mx_export_settings(self->analysis);
	int64_t comments[] = { pprof_string(self->stream, title),
			       pprof_string(self->stream, settings) };
	Mx__Pprof__Profile piece = MX__PPROF__PROFILE__INIT;
	unsigned cpu = mx_profile_cpu_event(profile);
	Mx__Pprof__Measure period = measure_of(self, cpu < MX_MAX_EVENTS ? cpu : 0);
	int64_t first = 0, last = mx_profile_duration(profile) - 1;

	mx_analysis_clip(self->analysis, &first, &last);
	if (first <= last &&
	    !__builtin_add_overflow(manifest->realtime_ns, first - manifest->schema->shift,
				    &piece.start_ns))
		piece.duration_ns = last - first + 1;
	piece.period_measure = &period;
	piece.period = manifest->interval_ns;
	piece.default_measure = measure_of(self, mx_export_event(self->analysis)).name;
	piece.n_comments = G_N_ELEMENTS(comments);
	piece.comments = comments;
	pprof_put(self->stream, &piece);
}

static void put_program(const PprofWriter *self)
{
	const MxProfile *profile = self->analysis->profile;
	const MxExperiment *first = profile->experiments->pdata[0];

	for (guint i = 0; first->founder && i < profile->catalog->objects->len; i++) {
		const MxObject *object = mx_object(profile->catalog, i);

		if (object->module && !g_strcmp0(object->path, first->founder->info.executable)) {
			pprof_mapping(self->stream, i);
			return;
		}
	}
}

static void label_thread(PprofWriter *self, const MxThread *thread)
{
	static const char *const keys[LABELS] = { "thread", "tid", "process", "pid" };
	const MxProcessInfo *process = &thread->process->info;

	for (int i = 0; i < LABELS; i++) {
		mx__pprof__label__init(&self->labels[i]);
		self->labels[i].key = pprof_string(self->stream, keys[i]);
	}
	self->labels[LABEL_THREAD].text = pprof_string(self->stream, thread->name);
	self->labels[LABEL_TID].number = thread->tid;
	self->labels[LABEL_PROCESS].text = pprof_string(self->stream, process->name);
	self->labels[LABEL_PID].number = process->pid;
}

static void put_sample(PprofWriter *self, uint32_t stack, int64_t *weights)
{
	Mx__Pprof__Sample sample = MX__PPROF__SAMPLE__INIT;
	Mx__Pprof__Profile piece = MX__PPROF__PROFILE__INIT;
	Mx__Pprof__Label *labels[LABELS];

	g_array_set_size(self->locations, 0);
	for (; stack; stack = self->stacks->nodes[stack].parent) {
		uint64_t location = pprof_location(self->stream, self->stacks->nodes[stack].item);

		g_array_append_val(self->locations, location);
	}
	for (int i = 0; i < LABELS; i++)
		labels[i] = &self->labels[i];
	sample.n_locations = self->locations->len;
	sample.locations = (uint64_t *)self->locations->data;
	sample.n_weights = self->analysis->profile->events->len;
	sample.weights = weights;
	sample.n_labels = LABELS;
	sample.labels = labels;
	piece.n_samples = 1;
	piece.samples = &(Mx__Pprof__Sample *){ &sample };
	pprof_put(self->stream, &piece);
}

static bool write_pprof(MxAnalysis *analysis, const MxOutput *output, GError **error)
{
	MxView *view = mx_places_view(mx_places(analysis));
	g_autoptr(MxTally) tally = mx_query_paths(analysis, path_of, view, error);
	g_autoptr(GArray) locations = g_array_new(FALSE, FALSE, sizeof(uint64_t));

	if (!tally)
		return false;

	PprofWriter self = { analysis, pprof_stream_new(analysis, output->file), mx_view_tree(view),
			     .locations = locations };

	put_measures(&self);
	put_header(&self);
	put_program(&self);
	for (uint32_t i = 1; i < tally->count && mx_output_is_open(output); i++) {
		if (tally->nodes[i].depth == 1)
			label_thread(&self,
				     analysis->profile->threads->pdata[tally->nodes[i].item]);
		else
			put_sample(&self, tally->nodes[i].item, mx_tally_own(tally, i));
	}
	pprof_stream_close(self.stream, mx_output_is_open(output));
	return true;
}

const MxExporter mx_exporter_pprof = { .is_binary = true, .write = write_pprof };
