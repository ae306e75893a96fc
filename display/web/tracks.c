/*
 * The selected samples, thread by thread. A file holds each with its stack, and a server gives
 * those between `from` and `to`. If they are many, both have only their sums in short spans of
 * time.
 */
#include "common/base/units.h"
#include "display/query/scan.h"
#include "display/query/sides.h"
#include "display/web/classes.h"
#include "display/web/column.h"
#include "display/web/request.h"
#include "display/web/track-writer.h"

/* About how many entries a server gives, and into how many spans it divides the time for that. */
#define SERVED_ENTRIES 200000
#define MIN_SPANS 200
#define MAX_SPANS 4000

typedef struct {
	const MxRequest *request;
	int64_t from, to;
	int64_t grain; /* the length of the spans, or 0 */
	MxTrackWriter *writer;
	unsigned side;
	const MxThread *thread;
	uint8_t *work_by_stack; /* plus 1, once it is known. This fits a cache, and frames do not */

	/* Of the span that is being summed. */
	int64_t end;
	int64_t sums[MX_MAX_EVENTS * MX_SHOWN_WORK_KINDS];
	unsigned classes[MX_MAX_EVENTS * MX_SHOWN_WORK_KINDS], class_count;
} Tracks;

static unsigned work_outside_jvm(const MxAnalysis *analysis, uint32_t stack)
{
	const MxRecorded *recorded = analysis->profile->recorded;
	const MxFrame *frame = mx_frame(recorded, mx_stack(recorded, stack)->frame);

	if (frame->type == MX_FRAME_UNSAMPLED)
		return MX_WORK_UNSAMPLED;
	if (frame->type == MX_FRAME_KERNEL ||
	    (frame->type == MX_FRAME_UNSEEN && frame->offset == MX_UNSEEN_KERNEL))
		return MX_SHOWN_KERNEL;
	return analysis->roles[stack].role >= MX_ROLE_PYTHON_ENTRY ? MX_SHOWN_PYTHON
								   : MX_WORK_NATIVE;
}

static unsigned work_of(Tracks *self, const MxSample *sample)
{
	uint8_t *known = &self->work_by_stack[sample->stack];

	if (self->thread->process->is_jvm)
		return mx_work_of(self->request->web->work, self->thread, sample);
	*known = *known ?: work_outside_jvm(self->request->analysis, sample->stack) + 1;
	return *known - 1;
}

static void end_span(Tracks *self)
{
	/* In a file it lies inside its span, so that a selection of whole spans is exact. */
	int64_t time = self->request->for_file ? MIN(self->end, self->to) - 1 : self->end;

	for (unsigned i = 0; i < self->class_count; i++) {
		mx_track_writer_add(self->writer, time, self->sums[self->classes[i]],
				    self->classes[i]);
		self->sums[self->classes[i]] = 0;
	}
	self->class_count = 0;
}

static void end_track(Tracks *self)
{
	end_span(self);
	mx_track_writer_end(self->writer, self->thread, self->side);
	self->end = 0;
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
	unsigned class = sample->event * MX_SHOWN_WORK_KINDS + work_of(self, sample);

	if (self->grain)
		add_to_span(self, sample, class);
	else
		mx_track_writer_add(self->writer, sample->time, sample->weight, class);
	if (request->for_file && !self->grain)
		mx_column_add(self->writer->columns[MX_TRACK_STACKS],
			      request->stacks->indexes[sample->stack]);
}

static void add_samples(const MxThread *thread, const MxSample *samples, size_t count,
			void *context, G_GNUC_UNUSED GError **failure)
{
	Tracks *self = context;

	if (thread != self->thread)
		end_track(self);
	self->thread = thread;
	for (const MxSample *sample = samples; sample < samples + count; sample++)
		if (sample->weight > 0 && sample->time - sample->weight <= self->to)
			add_sample(self, sample);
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

static bool choose_grain(Tracks *self, GError **error)
{
	const MxWeb *web = self->request->web;

	if (!mx_coarseness_choose(self->request, error))
		return false;
	self->grain = web->coarseness.step;
	mx_web_range(web, &self->from, &self->to);
	return true;
}

json_t *mx_answer_tracks(const MxRequest *request, GError **error)
{
	MxWeb *web = request->web;
	g_auto(MxTrackWriter) writer = mx_track_writer_new();
	g_autofree uint8_t *work_by_stack =
		g_malloc0(request->analysis->profile->recorded->stacks->len);
	Tracks self = { request, .writer = &writer, .work_by_stack = work_by_stack };

	if (!(request->for_file ? choose_grain(&self, error) : read_window(&self, error)))
		return NULL;
	if (!web->work && mx_require_jvm(request->analysis->profile, NULL) &&
	    !(web->work = mx_work_find(request->analysis, error)))
		return NULL;
	return mx_sides_visit(request->analysis, add_side, &self, error)
		       ? mx_track_writer_pack(&writer, self.grain, request->for_file)
		       : NULL;
}
