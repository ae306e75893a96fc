/*
 * A file with too many samples holds their sums for each stack in spans of time: each thread's, or
 * if those are still too many, all threads' together. They are packed as tracks.c packs samples.
 */
#include "common/base/array.h"
#include "common/base/units.h"
#include "display/query/scan.h"
#include "display/query/sides.h"
#include "display/table/format.h"
#include "display/web/classes.h"
#include "display/web/column.h"
#include "display/web/request.h"
#include "display/web/track-writer.h"

#define MAX_ENTRIES 5000000
/* Time is worth more than threads, so they are given up before there are fewer spans. */
#define MIN_SPANS_BY_THREAD 20
#define MAX_SPANS 4000
/* The timeline has about so many entries, and at least so many spans. */
#define TIMELINE_ENTRIES 1000000
#define MIN_TIMELINE_SPANS 200

typedef struct {
	const MxRequest *request;
	MxCoarseness coarseness;
	int64_t from, to;
	size_t count, most; /* entries */
	bool is_full;
	MxTrackWriter *writer; /* NULL while they are only counted */
	unsigned side;

	/* Of the span that is being summed. */
	const MxThread *thread;
	int64_t end;
	unsigned events;
	int64_t *weights; /* @events for each index in the list of stacks */
	GArray *weighed;  /* uint64_t: the places in there that are not 0 */
} Sums;

/* The next round length, which is a multiple of every shorter one. */
static int64_t lengthen(int64_t length)
{
	static const int factors[] = { 5, 2, 5, 2, 5, 2, 3, 2, 5, 2, 3 };
	int64_t round = 10 * MX_MILLISECOND;

	for (size_t i = 0; round <= length; i++)
		round *= i < G_N_ELEMENTS(factors) ? factors[i] : 2;
	return round;
}

static int compare_places(const void *a, const void *b)
{
	return MX_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static void end_span(Sums *self)
{
	uint64_t last = 0;

	if (self->writer)
		g_array_sort(self->weighed, compare_places);
	for (guint i = 0; i < self->weighed->len; i++) {
		uint64_t place = g_array_index(self->weighed, uint64_t, i);

		if (self->writer) {
			mx_track_writer_add(self->writer, MIN(self->end, self->to) - 1,
					    self->weights[place],
					    place % self->events * MX_SHOWN_WORK_KINDS);
			mx_column_add(self->writer->columns[MX_TRACK_STACKS],
				      place / self->events - last);
			last = place / self->events;
		}
		self->weights[place] = 0;
	}
	g_array_set_size(self->weighed, 0);
}

static void end_track(Sums *self)
{
	end_span(self);
	if (self->writer)
		mx_track_writer_end(self->writer, self->thread, self->side);
	self->end = 0;
}

static void add_samples(const MxThread *thread, const MxSample *samples, size_t count,
			void *context, GError **failure)
{
	Sums *self = context;
	const uint32_t *indexes = self->request->stacks->indexes;
	int64_t length = self->coarseness.span;

	if (self->coarseness.by_thread && thread != self->thread) {
		end_track(self);
		self->thread = thread;
	}
	for (const MxSample *sample = samples; sample < samples + count; sample++) {
		uint64_t place = (uint64_t)indexes[sample->stack] * self->events + sample->event;

		if (sample->time >= self->end) {
			end_span(self);
			self->end = sample->time - sample->time % length + length;
		}
		if (sample->weight && !self->weights[place]) {
			g_array_append_val(self->weighed, place);
			self->count++;
		}
		self->weights[place] += sample->weight;
	}
	self->is_full = self->count > self->most;
	if (self->is_full)
		mx_fail(failure, MX_ERROR_USAGE,
			"a page holds at most %d weights of stacks; select less, or use 'mx serve'",
			MAX_ENTRIES);
}

static bool add_side(MxAnalysis *analysis, G_GNUC_UNUSED const char *name, void *context,
		     GError **error)
{
	Sums *self = context;
	/* A scan goes thread by thread, so all threads' sums take one for each span. */
	int64_t step = self->coarseness.by_thread ? self->to : self->coarseness.span;
	bool done = true;

	for (int64_t at = self->from - self->from % step; done && at < self->to; at += step)
		done = mx_scan_selected(analysis, at, at + step - 1, add_samples, self, error);
	end_track(self);
	self->side++;
	return done;
}

static bool sum(Sums *self, GError **error)
{
	MxAnalysis *analysis = self->request->analysis;

	self->events = analysis->profile->events->len;
	self->weighed = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	self->weights =
		g_new0(int64_t, (size_t)self->request->stacks->stacks->len * self->events + 1);
	mx_web_range(self->request->web, &self->from, &self->to);

	bool done = mx_sides_visit(analysis, add_side, self, error);

	g_array_unref(self->weighed);
	g_free(self->weights);
	return done;
}

/* Lengthens the spans of @coarseness until they fit, and fails if @fewest do not. */
static bool fit(const MxRequest *request, MxCoarseness *coarseness, int64_t fewest, bool *is_full,
		GError **error)
{
	for (;;) {
		Sums sums = { request, *coarseness, .most = MAX_ENTRIES };
		g_autoptr(GError) failure = NULL;

		if (sum(&sums, &failure))
			return true;
		*is_full = sums.is_full;
		if (!sums.is_full || coarseness->span >= sums.to)
			return mx_pass_on(g_steal_pointer(&failure), error);
		coarseness->span = lengthen(coarseness->span);
		if ((sums.to - sums.from) / coarseness->span < fewest)
			return mx_pass_on(g_steal_pointer(&failure), error);
	}
}

bool mx_coarseness_choose(const MxRequest *request, GError **error)
{
	MxWeb *web = request->web;
	int64_t threads = MAX(request->analysis->profile->threads->len, 1), from, to;
	g_autoptr(GError) failure = NULL;
	bool is_full = false;

	if (web->coarseness.span || request->stacks->samples <= MAX_ENTRIES)
		return true;
	mx_web_range(web, &from, &to);

	int64_t step = lengthen((to - from) /
				CLAMP(TIMELINE_ENTRIES / threads, MIN_TIMELINE_SPANS, MAX_SPANS));
	MxCoarseness chosen = { step, step, true };

	if (!fit(request, &chosen, MIN_SPANS_BY_THREAD, &is_full, &failure)) {
		if (!is_full)
			return mx_pass_on(g_steal_pointer(&failure), error);
		chosen = (MxCoarseness){ step, step, false };
		if (!fit(request, &chosen, 0, &is_full, error))
			return false;
	}
	web->coarseness = chosen;
	mx_analysis_warn(
		request->analysis,
		"for its many samples the page selects time in steps of %s s%s; for finer ones "
		"select less, or use 'mx serve'",
		mx_format_exact(MX_COLUMN_SECONDS, chosen.span).text,
		chosen.by_thread ? "" : ", and no threads");
	return true;
}

json_t *mx_answer_sums(const MxRequest *request, GError **error)
{
	if (!request->web->coarseness.span) {
		mx_fail(error, MX_ERROR_USAGE, "only a file of coarse time has 'sums'");
		return NULL;
	}
	g_auto(MxTrackWriter) writer = mx_track_writer_new();
	Sums sums = { request, request->web->coarseness, .most = SIZE_MAX, .writer = &writer };

	return sum(&sums, error) ? mx_track_writer_pack(&writer, sums.coarseness.span, true) : NULL;
}
