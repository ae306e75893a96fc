/*
 * The selected samples, thread by thread. A file holds each with its stack. A server gives those
 * between `from` and `to`, and if they are many, their sums in short spans of time.
 */
#include "common/base/units.h"
#include "display/query/scan.h"
#include "display/query/sides.h"
#include "display/web/classes.h"
#include "display/web/column.h"
#include "display/web/request.h"

#define MAX_FILE_SAMPLES 5000000
/* About how many entries a server gives, and into how many spans it divides the time for that. */
#define SERVED_ENTRIES 200000
#define MIN_SPANS 200
#define MAX_SPANS 4000

enum {
	GAPS,
	WEIGHTS,
	CLASSES, /* the event and the work */
	STACKS,
	COLUMNS,
};

typedef struct {
	const MxRequest *request;
	int64_t from, to;
	int64_t grain; /* the length of the spans, or 0 */
	GString *columns[COLUMNS];
	json_t *tracks;
	unsigned side;
	size_t count;

	/* Of the track that is being written. */
	const MxThread *thread;
	size_t first;
	int64_t time;

	/* Of the span that is being summed. */
	int64_t end;
	int64_t sums[MX_MAX_EVENTS * MX_SHOWN_WORK_KINDS];
	unsigned classes[MX_MAX_EVENTS * MX_SHOWN_WORK_KINDS], class_count;
} Tracks;

static unsigned work_of(const MxRequest *request, const MxThread *thread, const MxSample *sample)
{
	const MxRecorded *recorded = request->analysis->profile->recorded;

	if (thread->process->is_jvm)
		return mx_work_of(request->web->work, thread, sample);

	const MxFrame *frame = mx_frame(recorded, mx_stack(recorded, sample->stack)->frame);

	if (frame->type == MX_FRAME_UNSAMPLED)
		return MX_WORK_UNSAMPLED;
	if (frame->type == MX_FRAME_KERNEL ||
	    (frame->type == MX_FRAME_UNSEEN && frame->offset == MX_UNSEEN_KERNEL))
		return MX_SHOWN_KERNEL;
	return request->analysis->roles[sample->stack].role >= MX_ROLE_PYTHON_ENTRY
		       ? MX_SHOWN_PYTHON
		       : MX_WORK_NATIVE;
}

static void add_entry(Tracks *self, int64_t time, int64_t weight, unsigned class)
{
	mx_column_add(self->columns[GAPS], time - self->time);
	mx_column_add(self->columns[WEIGHTS], weight);
	mx_column_add(self->columns[CLASSES], class);
	self->time = time;
	self->count++;
}

static void end_span(Tracks *self)
{
	for (unsigned i = 0; i < self->class_count; i++) {
		add_entry(self, self->end, self->sums[self->classes[i]], self->classes[i]);
		self->sums[self->classes[i]] = 0;
	}
	self->class_count = 0;
}

static void end_track(Tracks *self)
{
	end_span(self);
	if (self->count > self->first)
		json_array_append_new(self->tracks,
				      json_pack("[iiI]", self->thread->index, self->side,
						(json_int_t)(self->count - self->first)));
	self->first = self->count;
	self->time = self->end = 0;
}

static void add_to_span(Tracks *self, const MxSample *sample, unsigned class)
{
	if (sample->time >= self->end) {
		int64_t start = sample->time - sample->time % self->grain;

		end_span(self);
		self->end = start + MIN(self->grain, INT64_MAX - start);
	}
	if (!self->sums[class])
		self->classes[self->class_count++] = class;
	self->sums[class] += sample->weight;
}

static void add_sample(Tracks *self, const MxSample *sample)
{
	const MxRequest *request = self->request;
	unsigned class =
		sample->event * MX_SHOWN_WORK_KINDS + work_of(request, self->thread, sample);

	if (self->grain)
		add_to_span(self, sample, class);
	else
		add_entry(self, sample->time, sample->weight, class);
	if (request->for_file)
		mx_column_add(self->columns[STACKS], request->stacks->indexes[sample->stack]);
}

static void add_samples(const MxThread *thread, const MxSample *samples, size_t count,
			void *context, GError **failure)
{
	Tracks *self = context;

	if (thread != self->thread)
		end_track(self);
	self->thread = thread;
	for (const MxSample *sample = samples; sample < samples + count; sample++)
		if (sample->weight > 0 && sample->time - sample->weight <= self->to)
			add_sample(self, sample);
	if (self->request->for_file && self->count > MAX_FILE_SAMPLES)
		mx_fail(failure, MX_ERROR_USAGE,
			"a page holds at most %d samples; select fewer, or use 'mx serve'",
			MAX_FILE_SAMPLES);
}

static bool add_side(MxAnalysis *analysis, G_GNUC_UNUSED const char *name, void *context,
		     GError **error)
{
	Tracks *self = context;
	/* A sample has the time of its end, and a wait may end long after the window. */
	int64_t last = analysis->profile->events->len > 1
			       ? INT64_MAX
			       : self->to + MIN(MX_SECOND, INT64_MAX - self->to);
	bool done = mx_scan_selected(analysis, self->from, last, add_samples, self, error);

	end_track(self);
	self->side++;
	return done;
}

static bool read_window(Tracks *self, GError **error)
{
	const MxProfile *profile = self->request->analysis->profile;
	size_t samples = 0, threads = 0;

	if (!mx_request_window(self->request, &self->from, &self->to, error))
		return false;
	for (guint i = 0; i < profile->threads->len; i++) {
		const MxThread *thread = profile->threads->pdata[i];
		size_t count = mx_scan_estimate(thread, self->from, self->to);

		samples += count;
		threads += count > 0;
	}
	if (samples > SERVED_ENTRIES) {
		int64_t spans = CLAMP(SERVED_ENTRIES / (int64_t)threads, MIN_SPANS, MAX_SPANS);

		self->grain = (self->to - self->from) / spans + 1;
	}
	return true;
}

json_t *mx_answer_tracks(const MxRequest *request, GError **error)
{
	static const char *const names[COLUMNS] = { "gaps", "weights", "classes", "stacks" };
	MxWeb *web = request->web;
	json_auto_t *tracks = json_array();
	Tracks self = { request, .to = INT64_MAX, .tracks = tracks };

	if (!request->for_file && !read_window(&self, error))
		return NULL;
	if (!web->work && mx_require_jvm(request->analysis->profile, NULL) &&
	    !(web->work = mx_work_find(request->analysis, error)))
		return NULL;
	for (int i = 0; i < COLUMNS; i++)
		self.columns[i] = g_string_new(NULL);

	json_t *answer = mx_sides_visit(request->analysis, add_side, &self, error)
				 ? json_pack("{sOsI}", "tracks", tracks, "grain", self.grain)
				 : NULL;

	for (int i = 0; i < COLUMNS; i++) {
		if (answer)
			json_object_set_new(answer, names[i],
					    mx_column_pack(self.columns[i], request->for_file));
		g_string_free(self.columns[i], TRUE);
	}
	return answer;
}
