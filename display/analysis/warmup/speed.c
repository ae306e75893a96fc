#include "display/analysis/warmup/speed.h"

#include <math.h>

#include "common/base/intern.h"
#include "display/analysis/quantile.h"
#include "display/analysis/warmup/segments.h"
#include "display/query/spans.h"

#define LEAST_SPANS 10

/* The spans of one name in one process. */
typedef struct {
	uint32_t process, name;
	double total;
	int64_t first, last; /* starts */
	int64_t end;
	GArray *spans; /* pointers */
} Kind;

typedef struct {
	GArray *kinds;
	uint32_t only; /* the name that the user has chosen, or UINT32_MAX */
	MxInterner ids;
} Kinds;

static void add_span(const MxThread *thread, const MxSpan *span, void *context)
{
	Kinds *self = context;

	if (self->only != UINT32_MAX && span->name != self->only)
		return;

	bool is_new;
	uint32_t id =
		mx_intern(&self->ids, (MxPair){ thread->process->index, span->name }, &is_new);

	if (is_new)
		g_array_append_vals(self->kinds,
				    &(Kind){ thread->process->index, span->name,
					     .first = span->start,
					     .spans = g_array_new(FALSE, FALSE, sizeof(void *)) },
				    1);

	Kind *kind = &g_array_index(self->kinds, Kind, id - 1);

	g_array_append_val(kind->spans, span);
	kind->total += (double)(span->end - span->start);
	kind->first = MIN(kind->first, span->start);
	kind->last = MAX(kind->last, span->start);
	kind->end = MAX(kind->end, span->end);
}

static const MxSpan *span_at(const Kind *kind, guint index)
{
	return g_array_index(kind->spans, const MxSpan *, index);
}

/* Bins widen with time, so that a long run still shows its first seconds. Returns their number. */
static size_t make_points(const Kind *kind, MxSpeedPoint *points)
{
	size_t counts[MX_MAX_SPEED_POINTS] = { 0 }, used = 0;

	for (guint i = 0; i < kind->spans->len; i++) {
		const MxSpan *span = span_at(kind, i);
		double part = (double)(span->start - kind->first) /
			      ((double)(kind->last - kind->first) + 1);
		size_t bin =
			MIN((size_t)(sqrt(part) * MX_MAX_SPEED_POINTS), MX_MAX_SPEED_POINTS - 1);

		points[bin].start =
			counts[bin]++ ? MIN(points[bin].start, span->start) : span->start;
		points[bin].value += log1p((double)(span->end - span->start));
	}
	for (size_t i = 0; i < MX_MAX_SPEED_POINTS; i++)
		if (counts[i])
			points[used++] = (MxSpeedPoint){ points[i].start,
							 points[i].value / (double)counts[i] };
	return used;
}

static MxPace measure(const Kind *kind, const MxSpeedPoint *points, size_t count, size_t first,
		      size_t last)
{
	if (first >= last)
		return (MxPace){ MX_NEVER, MX_NEVER, MX_NEVER };

	g_autoptr(GArray) durations = g_array_new(FALSE, FALSE, sizeof(int64_t));
	MxPace pace = { points[first].start, last < count ? points[last].start : kind->end + 1, 0 };

	for (guint i = 0; i < kind->spans->len; i++) {
		const MxSpan *span = span_at(kind, i);
		int64_t duration = span->end - span->start;

		if (span->start >= pace.start && span->start < pace.end)
			g_array_append_val(durations, duration);
	}
	pace.duration = mx_percentile(durations, 50);
	return pace;
}

static MxSpeed judge(const MxAnalysis *analysis, const Kind *kind)
{
	MxSpeedPoint points[MX_MAX_SPEED_POINTS] = { 0 };
	size_t count = make_points(kind, points);
	MxSettling found = mx_settling_find(points, count, kind->end, analysis->noise);

	return (MxSpeed){ analysis->profile->span_names->pdata[kind->name],
			  kind->spans->len,
			  measure(kind, points, count, 0, 1).duration,
			  found.counts,
			  measure(kind, points, count, 0, found.steady.first),
			  measure(kind, points, count, found.steady.first, found.steady.last),
			  measure(kind, points, count, found.steady.last, count),
			  measure(kind, points, count, found.faster.first, found.faster.last) };
}

/* Of the kinds that take most of the time, as nested ones do alike, the most numerous. */
static void choose(const GArray *kinds, const Kind **chosen, guint processes)
{
	g_autofree double *most = g_new0(double, processes);
	const Kind *first = (const Kind *)kinds->data;

	for (guint i = 0; i < kinds->len; i++)
		if (first[i].spans->len >= LEAST_SPANS)
			most[first[i].process] = MAX(most[first[i].process], first[i].total);
	for (guint i = 0; i < kinds->len; i++) {
		const Kind **best = &chosen[first[i].process];

		if (first[i].total >= most[first[i].process] / 2 &&
		    first[i].spans->len >= (*best ? (*best)->spans->len + 1 : LEAST_SPANS))
			*best = &first[i];
	}
}

MxSpeed *mx_speeds_find(MxAnalysis *analysis, GError **error)
{
	guint count = analysis->profile->processes->len;
	g_autofree MxSpeed *speeds = g_new0(MxSpeed, count + 1);
	g_autofree const Kind **chosen = g_new0(const Kind *, count);
	g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Kind));
	Kinds kinds = { all, mx_selected_span_name(analysis), { 0 } };
	bool found = !mx_has_spans(analysis->profile) ||
		     mx_spans_visit(analysis, add_span, &kinds, error);

	choose(all, chosen, count);
	for (guint i = 0; found && i < count; i++)
		if (chosen[i] && (found = mx_may_continue(analysis->interrupt, error)))
			speeds[i] = judge(analysis, chosen[i]);
	for (guint i = 0; i < all->len; i++)
		g_array_unref(g_array_index(all, Kind, i).spans);
	mx_interner_forget(&kinds.ids);
	return found ? g_steal_pointer(&speeds) : NULL;
}
