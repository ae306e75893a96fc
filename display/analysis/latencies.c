#include "display/analysis/latencies.h"

#include "common/base/array.h"
#include "display/analysis/quantile.h"
#include "display/query/scan.h"
#include "display/query/spans.h"

/* The times that one thread was in the spans of one name. */
typedef struct {
	uint32_t name;
	GArray *times;
} Cover;

typedef struct {
	MxLatency row;
	GArray *durations;
	const MxThread *thread; /* of the last one */
	GArray *times;          /* of its cover there */
} Name;

typedef struct {
	MxLatencies *result;
	Name *names;
	GArray **covers; /* Cover, by thread; or NULL */
	unsigned cpu_event;
} LatencySearch;

static void clear_cover(void *cover)
{
	g_array_unref(((Cover *)cover)->times);
}

static void add_span(const MxThread *thread, const MxSpan *span, void *context)
{
	const LatencySearch *search = context;
	GArray **covers = &search->covers[thread->index];
	Name *name = &search->names[span->name];
	int64_t duration = span->end - span->start;

	name->durations = name->durations ?: g_array_new(FALSE, FALSE, sizeof(int64_t));
	g_array_append_val(name->durations, duration);
	name->row.total += MIN(duration, INT64_MAX - name->row.total);
	name->row.max = MAX(name->row.max, duration);
	name->row.detached += span->is_detached;
	if (span->is_detached)
		return;
	if (name->thread != thread) {
		name->thread = thread;
		name->times = g_array_new(FALSE, FALSE, sizeof(MxReach));
		*covers = *covers ?: mx_array_new(sizeof(Cover), clear_cover);
		g_array_append_vals(*covers, &(Cover){ span->name, name->times }, 1);
	}
	mx_cover_add(name->times, span);
}

static void add_samples(const MxThread *thread, const MxSample *samples, size_t count,
			void *context, G_GNUC_UNUSED GError **failure)
{
	const LatencySearch *search = context;
	const GArray *covers = search->covers[thread->index];

	for (const MxSample *sample = samples; covers && sample < samples + count; sample++) {
		bool is_dated = sample->cpu >= 0;

		if (sample->event != search->cpu_event)
			continue;
		for (guint i = 0; i < covers->len; i++) {
			const Cover *cover = &g_array_index(covers, Cover, i);

			if (!mx_cover_has(cover->times, sample, search->cpu_event))
				continue;
			search->names[cover->name].row.cpu += sample->weight;
			is_dated = true;
		}
		search->result->cpu += sample->weight;
		search->result->undated += is_dated ? 0 : sample->weight;
	}
}

static int compare_totals(const void *a, const void *b)
{
	return MX_COMPARE(((const MxLatency *)b)->total, ((const MxLatency *)a)->total);
}

bool mx_latencies_find(MxAnalysis *analysis, MxLatencies *latencies, GError **error)
{
	const MxProfile *profile = analysis->profile;

	latencies->rows = g_array_new(FALSE, FALSE, sizeof(MxLatency));
	if (!mx_spans_read(analysis, error))
		return false;

	g_autofree Name *names = g_new0(Name, profile->span_names->len);
	g_autofree GArray **covers = g_new0(GArray *, profile->threads->len);
	LatencySearch search = { latencies, names, covers, mx_profile_cpu_event(profile) };
	bool found = mx_spans_visit(analysis, add_span, &search, error) &&
		     mx_scan_selected(analysis, 0, INT64_MAX, add_samples, &search, error);

	for (guint i = 0; i < profile->span_names->len; i++) {
		g_autoptr(GArray) durations = names[i].durations;

		if (!durations)
			continue;
		names[i].row.name = profile->span_names->pdata[i];
		names[i].row.count = durations->len;
		names[i].row.p50 = mx_percentile(durations, 50);
		names[i].row.p99 = mx_percentile(durations, 99);
		g_array_append_val(latencies->rows, names[i].row);
	}
	for (guint i = 0; i < profile->threads->len; i++)
		g_clear_pointer(&covers[i], g_array_unref);
	g_array_sort(latencies->rows, compare_totals);
	return found;
}

void mx_latencies_clear(MxLatencies *latencies)
{
	g_clear_pointer(&latencies->rows, g_array_unref);
}
