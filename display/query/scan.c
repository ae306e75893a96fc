#include "display/query/scan.h"

#include <math.h>

#include "common/base/array.h"
#include "display/load/decoder.h"

#define BATCH 1024
#define FEW_SAMPLES 8

/* A scan under way. */
typedef struct {
	const MxScan *scan;
	MxReach window;
	MxVisit visit;
	void *context;
	MxDecoder decoder;

	/* Samples wait here, in order, while a later segment of their thread may hold earlier ones.
	 */
	const MxThread *thread;
	GArray *waiting;
	size_t visited; /* of those */
} ScanState;

static size_t count_until(const MxSample *samples, size_t count, int64_t last)
{
	if (!count || samples[0].time > last || samples[count - 1].time <= last)
		return count && samples[0].time <= last ? count : 0;
	return MX_BISECT(i, count, samples[i].time <= last);
}

/* The same, in the time that it takes to find few. */
static size_t count_few_until(const MxSample *samples, size_t count, int64_t last)
{
	size_t few = MIN(count, FEW_SAMPLES);

	return count_until(samples, few && samples[few - 1].time > last ? few : count, last);
}

bool mx_scan_meets(const GPtrArray *tests, const MxThread *thread, const MxSample *sample,
		   GError **failure)
{
	for (guint i = 0; tests && i < tests->len; i++) {
		MxCondition *condition = tests->pdata[i];

		if (!condition->test(condition, thread, sample, failure))
			return false;
	}
	return true;
}

static void add_to_frame(const MxScan *scan, const MxSample *sample)
{
	scan->frame[sample->event] += sample->weight;
	for (uint64_t sums = scan->analysis->profile->sums[sample->event]; sums; sums &= sums - 1)
		scan->frame[__builtin_ctzll(sums)] += sample->weight;
}

static void visit_batch(const ScanState *self, const MxSample *samples, size_t count,
			GError **failure)
{
	const GPtrArray *tests = self->scan->sample_tests;
	MxSample kept[BATCH];
	size_t kept_count = 0;

	for (size_t i = 0; self->scan->frame && i < count; i++)
		add_to_frame(self->scan, &samples[i]);
	if (!tests || !tests->len) {
		self->visit(self->thread, samples, count, self->context, failure);
		return;
	}
	for (size_t i = 0; i < count && !*failure; i++)
		if (mx_scan_meets(tests, self->thread, &samples[i], failure))
			kept[kept_count++] = samples[i];
	if (kept_count && !*failure)
		self->visit(self->thread, kept, kept_count, self->context, failure);
}

static void visit_samples(const ScanState *self, const MxSample *samples, size_t count,
			  GError **failure)
{
	for (size_t at = 0;
	     at < count && !*failure && mx_may_continue(self->decoder.interrupt, failure);
	     at += BATCH)
		visit_batch(self, &samples[at], MIN(count - at, BATCH), failure);
}

/* Equal times keep the order of their segments. */
static void merge(ScanState *self, const MxSample *samples, size_t count)
{
	size_t old = self->waiting->len;
	MxSample *all = (MxSample *)g_array_set_size(self->waiting, old + count)->data;

	while (count) {
		bool takes_old = old > self->visited && all[old - 1].time > samples[count - 1].time;
		MxSample next = takes_old ? all[--old] : samples[--count];

		all[old + count] = next;
	}
}

static void visit_waiting(ScanState *self, int64_t last, GError **failure)
{
	if (!self->waiting || !self->waiting->len)
		return;

	const MxSample *first = &g_array_index(self->waiting, MxSample, self->visited);
	size_t count = count_until(first, self->waiting->len - self->visited, last);

	visit_samples(self, first, count, failure);
	self->visited += count;
	if (2 * self->visited >= self->waiting->len) {
		g_array_remove_range(self->waiting, 0, self->visited);
		self->visited = 0;
	}
}

/* @next is the time of the first sample of @segment after the window. */
static void note_gap(const ScanState *self, MxSampleStream *stream, const MxSegment *segment,
		     int64_t next)
{
	stream->resume = segment - (const MxSegment *)stream->segments->data;
	if (stream->resume && segment[-1].latest > self->window.last)
		return;
	stream->quiet_after = self->window.last;
	stream->quiet_before = MIN(next, segment->horizon);
}

static void visit_segment(const MxThread *thread, const MxSegment *segment, const MxSample *samples,
			  void *context, GError **failure)
{
	ScanState *self = context;
	size_t before = count_until(samples, segment->count, self->window.first - 1);
	size_t count =
		count_few_until(samples + before, segment->count - before, self->window.last);

	note_gap(self, thread->stream, segment,
		 before + count < segment->count ? samples[before + count].time : INT64_MAX);
	if (thread != self->thread)
		visit_waiting(self, INT64_MAX, failure);
	self->thread = thread;
	if (segment->last <= segment->horizon && !(self->waiting && self->waiting->len)) {
		visit_samples(self, samples + before, count, failure);
		return;
	}
	self->waiting = self->waiting ?: g_array_new(FALSE, FALSE, sizeof(MxSample));
	merge(self, samples + before, count);
	visit_waiting(self, segment->horizon, failure);
}

static void start_scan(ScanState *self, const MxAnalysis *analysis)
{
	self->window.first = MAX(self->window.first, 0);
	self->decoder.profile = analysis->profile;
	self->decoder.interrupt = analysis->interrupt;
	self->decoder.visit = visit_segment;
	self->decoder.context = self;
	self->decoder.expects_more = self->scan->expects_more;
}

static void scan_thread(ScanState *self, const MxThread *thread, GError **failure)
{
	const MxSampleStream *stream = thread->stream;

	if (!stream ||
	    (self->window.first > stream->quiet_after && self->window.last < stream->quiet_before))
		return;

	MxSegment *segment = mx_segment_next(thread, NULL, self->window.first, self->window.last);

	if (!segment || !mx_scan_meets(self->scan->thread_tests, thread, &(MxSample){ 0 }, failure))
		return;
	while (segment && mx_decoder_add(&self->decoder, thread, segment, failure))
		segment = mx_segment_next(thread, segment, self->window.first, self->window.last);
}

/* Takes @failure, which may be NULL. */
static bool finish_scan(ScanState *self, GError *failure, GError **error)
{
	if (!failure && mx_decoder_finish(&self->decoder, &failure))
		visit_waiting(self, INT64_MAX, &failure);
	mx_decoder_clear(&self->decoder);
	g_clear_pointer(&self->waiting, g_array_unref);
	return mx_pass_on(failure, error);
}

static bool scan_threads(ScanState *self, const MxAnalysis *analysis,
			 const MxExperiment *experiment, GError **error)
{
	const GPtrArray *threads = analysis->profile->threads;
	GError *failure = NULL;

	start_scan(self, analysis);
	for (guint i = 0; i < threads->len && !failure; i++) {
		const MxThread *thread = threads->pdata[i];

		if (!experiment || thread->process->experiment == experiment)
			scan_thread(self, thread, &failure);
	}
	return finish_scan(self, failure, error);
}

bool mx_scan_prepare(MxScan *scan, MxAnalysis *analysis, const GPtrArray *selection, GError **error)
{
	scan->analysis = analysis;
	scan->thread_tests = g_ptr_array_new();
	scan->sample_tests = g_ptr_array_new();
	scan->last = scan->reach.last = INT64_MAX;
	for (guint i = 0; i < selection->len; i++) {
		MxCondition *condition = selection->pdata[i];

		if (condition->prepare && !condition->prepare(condition, analysis, error))
			return false;
		if (condition->test)
			g_ptr_array_add(condition->by_thread ? scan->thread_tests
							     : scan->sample_tests,
					condition);
		scan->first = MAX(scan->first, condition->first);
		scan->last = MIN(scan->last, condition->last);
		scan->reach.first =
			MAX(scan->reach.first, MAX(condition->reach.first, scan->first));
		scan->reach.last = MIN(scan->reach.last, MIN(condition->reach.last, scan->last));
	}
	return true;
}

bool mx_scan_run(const MxScan *scan, MxVisit visit, void *context, GError **error)
{
	MxReach window = scan->frame ? (MxReach){ scan->first, scan->last } : scan->reach;

	scan->analysis->was_scanned = true;
	return scan_threads(&(ScanState){ scan, window, visit, .context = context }, scan->analysis,
			    NULL, error);
}

void mx_scan_clear(MxScan *scan)
{
	g_ptr_array_unref(scan->thread_tests);
	g_ptr_array_unref(scan->sample_tests);
}

bool mx_scan_selected(MxAnalysis *analysis, int64_t first, int64_t last, MxVisit visit,
		      void *context, GError **error)
{
	g_auto(MxScan) scan = { 0 };

	if (!mx_scan_prepare(&scan, analysis, analysis->selection, error))
		return false;
	scan.reach = (MxReach){ MAX(scan.reach.first, first), MIN(scan.reach.last, last) };
	return mx_scan_run(&scan, visit, context, error);
}

static void ignore(G_GNUC_UNUSED const MxThread *thread, G_GNUC_UNUSED const MxSample *samples,
		   G_GNUC_UNUSED size_t count, G_GNUC_UNUSED void *context,
		   G_GNUC_UNUSED GError **failure)
{
}

bool mx_scan_ahead(MxAnalysis *analysis, GError **error)
{
	g_auto(MxScan) scan = { .expects_more = true };

	if (analysis->profile->sample_count > MX_MAX_CACHED_SAMPLES)
		return true;
	if (!mx_scan_prepare(&scan, analysis, analysis->selection, error))
		return false;
	g_ptr_array_set_size(scan.sample_tests, 0);
	return scan_threads(&(ScanState){ &scan, scan.reach, .visit = ignore }, analysis, NULL,
			    error);
}

bool mx_scan_all(const MxAnalysis *analysis, const MxExperiment *experiment, MxVisit visit,
		 void *context, GError **error)
{
	ScanState state = {
		&(MxScan){ .expects_more = true }, { 0, INT64_MAX }, visit, .context = context
	};

	return scan_threads(&state, analysis, experiment, error);
}

bool mx_scan_thread(const MxAnalysis *analysis, const MxThread *thread, int64_t first, int64_t last,
		    MxVisit visit, void *context, GError **error)
{
	ScanState state = { &(MxScan){ 0 }, { first, last }, visit, .context = context };
	GError *failure = NULL;

	start_scan(&state, analysis);
	scan_thread(&state, thread, &failure);
	return finish_scan(&state, failure, error);
}

bool mx_scan_rest(const MxAnalysis *analysis, GError **error)
{
	const GPtrArray *loaders = analysis->profile->loaders;

	for (guint i = 0; loaders && i < loaders->len; i++) {
		MxLoader *loader = loaders->pdata[i];

		if (!mx_decode_streams(loader, loader->streams, analysis->interrupt, error))
			return false;
	}
	return true;
}

size_t mx_scan_estimate(const MxThread *thread, int64_t first, int64_t last)
{
	double count = 0;

	for (const MxSegment *each = NULL; (each = mx_segment_next(thread, each, first, last));)
		count += each->records *
			 ((double)(MIN(last, each->last) - MAX(first, each->first)) + 1) /
			 ((double)(each->last - each->first) + 1);
	return (size_t)ceil(count);
}

const GArray *mx_scan_switches(G_GNUC_UNUSED const MxAnalysis *analysis, const MxThread *thread)
{
	return mx_decode_switches(thread);
}

bool mx_scan_has_switches(const MxAnalysis *analysis)
{
	for (guint i = 0; i < analysis->profile->threads->len; i++)
		if (mx_decode_switches(analysis->profile->threads->pdata[i]))
			return true;
	return false;
}
