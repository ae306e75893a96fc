#include "display/table/export/export.h"
#include "display/table/export/metadata.h"
#include "display/table/export/pprof-stream.h"

enum {
	LABEL_THREAD,
	LABEL_TID,
	LABEL_PROCESS,
	LABEL_PID,
	LABELS
};

typedef struct {
	MxAnalysis *analysis;
	MxPprofStream *stream;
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

	measure.name = mx_pprof_string(
		self->stream, index == mx_profile_cpu_event(profile) ? "cpu" : event->name);
	measure.unit =
		mx_pprof_string(self->stream, mx_event_is_time(event) ? "nanoseconds" : unit);
	return measure;
}

static void put_measures(const PprofWriter *self)
{
	for (unsigned i = 0; i < self->analysis->profile->events->len; i++) {
		Mx__Pprof__Profile piece = MX__PPROF__PROFILE__INIT;
		Mx__Pprof__Measure measure = measure_of(self, i);

		piece.n_measures = 1;
		piece.measures = &(Mx__Pprof__Measure *){ &measure };
		mx_pprof_put(self->stream, &piece);
	}
}

static void put_header(const PprofWriter *self)
{
	const MxProfile *profile = self->analysis->profile;
	const MxManifest *manifest = mx_export_manifest(self->analysis);
	g_autofree char *title = mx_export_title(self->analysis);
	g_autofree char *settings = mx_export_settings(self->analysis);
	int64_t comments[] = { mx_pprof_string(self->stream, title),
			       mx_pprof_string(self->stream, settings) };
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
	mx_pprof_put(self->stream, &piece);
}

static void put_program(const PprofWriter *self)
{
	const MxProfile *profile = self->analysis->profile;
	const MxExperiment *first = profile->experiments->pdata[0];

	for (guint i = 0; first->founder && i < profile->catalog->objects->len; i++) {
		const MxObject *object = mx_object(profile->catalog, i);

		if (object->module && !g_strcmp0(object->path, first->founder->info.executable)) {
			mx_pprof_mapping(self->stream, i);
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
		self->labels[i].key = mx_pprof_string(self->stream, keys[i]);
	}
	self->labels[LABEL_THREAD].text = mx_pprof_string(self->stream, thread->name);
	self->labels[LABEL_TID].number = thread->tid;
	self->labels[LABEL_PROCESS].text = mx_pprof_string(self->stream, process->name);
	self->labels[LABEL_PID].number = process->pid;
}

static void put_sample(PprofWriter *self, uint32_t stack, int64_t *weights)
{
	Mx__Pprof__Sample sample = MX__PPROF__SAMPLE__INIT;
	Mx__Pprof__Profile piece = MX__PPROF__PROFILE__INIT;
	Mx__Pprof__Label *labels[LABELS];

	g_array_set_size(self->locations, 0);
	for (; stack; stack = self->stacks->nodes[stack].parent) {
		uint64_t location =
			mx_pprof_location(self->stream, self->stacks->nodes[stack].item);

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
	mx_pprof_put(self->stream, &piece);
}

static bool write_pprof(MxAnalysis *analysis, const MxOutput *output, GError **error)
{
	MxView *view = mx_places_view(mx_places(analysis));
	g_autoptr(MxTally) tally = mx_query_paths(analysis, path_of, view, error);
	g_autoptr(GArray) locations = g_array_new(FALSE, FALSE, sizeof(uint64_t));

	if (!tally)
		return false;

	PprofWriter self = { analysis, mx_pprof_stream_new(analysis, output->file),
			     mx_view_tree(view), .locations = locations };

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
	mx_pprof_stream_close(self.stream, mx_output_is_open(output));
	return true;
}

const MxExporter mx_exporter_pprof = { .is_binary = true, .write = write_pprof };
