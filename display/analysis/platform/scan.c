/*
 * Works out curves a block at a time. Loops run over whole MxRows, whatever the block has, so that
 * the compiler can use vectors.
 */
#include <math.h>
#include <string.h>

#include "common/base/units.h"
#include "display/analysis/platform/internal.h"

#define ROWS MX_MAX_PLATFORM_ROWS

typedef struct {
	MxOpenUsage *usage;
	const GPtrArray *curves;
	const GArray *windows;
	size_t window; /* the first that the rows have not passed */
	MxUsageFunc visit;
	void *context;
	double *values, *weights; /* of a step */
	GError *failure;
} Scan;

static void add_rows(double *restrict sums, const double *restrict rows, bool may_lack)
{
	if (may_lack)
		for (size_t i = 0; i < ROWS; i++)
			sums[i] += isnan(rows[i]) ? 0 : rows[i];
	else
		for (size_t i = 0; i < ROWS; i++)
			sums[i] += rows[i];
}

static const double *rows_of(MxSum *sum, const MxOpenUsage *usage, const MxPlatformBlock *block)
{
	if (sum->block == usage->block)
		return sum->rows;
	sum->block = usage->block;
	sum->rows = sum->rows ?: g_new0(double, ROWS);
	if (sum->series >= 0) {
		mx_platform_values(block, sum->series, sum->rows);
		return sum->rows;
	}
	memset(sum->rows, 0, sizeof(MxRows));
	for (size_t i = 0; i < MX_MAX_TERMS && sum->parts[i]; i++)
		add_rows(sum->rows, rows_of(sum->parts[i], usage, block), sum->parts[i]->may_lack);
	return sum->rows;
}

static void pool(double *restrict sums, double *restrict weights, const double *restrict terms,
		 const double *restrict per, double factor)
{
	for (size_t i = 0; i < ROWS; i++) {
		double term = terms[i] * factor, weight = per[i];
		bool is_gap = isunordered(term, weight);

		sums[i] += is_gap ? 0 : term;
		weights[i] += is_gap ? 0 : weight;
	}
}

static void combine(MxMadeCurve *curve, const double *terms, const double *per, double factor)
{
	bool adds = curve->definition->combination == MX_COMBINE_SUM;

	for (size_t i = 0; i < ROWS; i++) {
		double value = terms[i] * factor / per[i];

		if (!isfinite(value))
			continue;
		curve->values[i] = adds ? curve->values[i] + value : MAX(curve->values[i], value);
		curve->weights[i] = 1;
	}
}

static void work_out(MxMadeCurve *curve, const MxOpenUsage *usage, const MxPlatformBlock *block)
{
	const MxCurveDefinition *definition = curve->definition;
	bool is_level = mx_quantities[definition->terms[0] - 1].kind == MX_SERIES_GAUGE;
	bool pools = definition->combination == MX_COMBINE_MEAN;
	/* The kernel's accounts can run a little ahead of the clock. */
	double most = definition->dimension == MX_IN_PERCENT ? 100 : INFINITY;
	MxRows ones;

	if (curve->block == usage->block)
		return;
	curve->block = usage->block;
	if (curve->public.unavailable)
		return;
	curve->values = memset(curve->values ?: g_new(double, ROWS), 0, sizeof(MxRows));
	curve->weights = memset(curve->weights ?: g_new(double, ROWS), 0, sizeof(MxRows));
	for (size_t i = 0; i < ROWS; i++)
		ones[i] = 1;
	for (guint i = 0; i < curve->inputs->len; i++) {
		const MxCurveInput *part = &g_array_index(curve->inputs, MxCurveInput, i);
		const double *terms = rows_of(part->terms, usage, block);
		const double *per = part->per  ? rows_of(part->per, usage, block)
				    : is_level ? ones
					       : usage->seconds;

		if (pools)
			pool(curve->values, curve->weights, terms, per, part->factor);
		else
			combine(curve, terms, per, part->factor);
	}
	for (size_t i = 0; i < usage->rows; i++) {
		double weight = curve->weights[i];

		curve->values[i] = weight > 0 ? MIN(curve->values[i] / weight, most) : NAN;
		curve->weights[i] = pools && definition->per[0] ? weight : usage->seconds[i];
	}
}

static void take_step(const Scan *scan, size_t row, size_t index)
{
	const MxOpenUsage *usage = scan->usage;
	const MxWindow *window = &g_array_index(scan->windows, MxWindow, index);
	int64_t length = usage->ends[row] - usage->starts[row];
	MxUsageStep step = { MAX(usage->starts[row], window->first),
			     MIN(usage->ends[row] - 1, window->last) + 1,
			     length,
			     index,
			     .values = scan->values,
			     scan->weights };
	double part = (double)(step.end - step.start) / (double)length;

	if (step.end <= step.start)
		return;
	step.is_brief = step.end - step.start < usage->public.interval / 2;
	for (guint i = 0; i < scan->curves->len; i++) {
		const MxMadeCurve *curve = scan->curves->pdata[i];

		scan->values[i] = curve->values ? curve->values[row] : NAN;
		scan->weights[i] = curve->values ? curve->weights[row] * part : 0;
	}
	scan->visit(&step, scan->context);
}

static void take_steps(Scan *scan)
{
	const MxOpenUsage *usage = scan->usage;
	const MxWindow *windows = (const MxWindow *)scan->windows->data;

	for (size_t row = 0; row < usage->rows; row++) {
		while (scan->window < scan->windows->len &&
		       windows[scan->window].last < usage->starts[row])
			scan->window++;
		for (size_t i = scan->window;
		     i < scan->windows->len && windows[i].first < usage->ends[row]; i++)
			take_step(scan, row, i);
	}
}

static bool receive(const MxPlatformBlock *block, void *context)
{
	Scan *scan = context;
	MxOpenUsage *usage = scan->usage;

	usage->block++;
	usage->rows = block->rows;
	for (size_t i = 0; i < block->rows; i++) {
		usage->starts[i] = block->starts[i];
		usage->ends[i] = block->ends[i];
		usage->seconds[i] = mx_seconds(block->ends[i] - block->starts[i]);
	}
	for (guint i = 0; i < scan->curves->len; i++)
		work_out(scan->curves->pdata[i], usage, block);
	take_steps(scan);
	return mx_may_continue(usage->analysis->interrupt, &scan->failure);
}

/* So it mostly is under foreach. */
static bool is_at_hand(const Scan *scan, int64_t first, int64_t last)
{
	const MxOpenUsage *usage = scan->usage;

	for (guint i = 0; i < scan->curves->len; i++)
		if (((MxMadeCurve *)scan->curves->pdata[i])->block != usage->block)
			return false;
	return usage->rows && usage->starts[0] <= first && last < usage->ends[usage->rows - 1];
}

bool mx_usage_scan(MxUsage *usage, const GPtrArray *curves, const GArray *windows,
		   MxUsageFunc visit, void *context, GError **error)
{
	if (!windows->len)
		return true;

	g_autofree double *values = g_new(double, curves->len);
	g_autofree double *weights = g_new(double, curves->len);
	Scan scan = { (MxOpenUsage *)usage, curves, windows, 0, visit, context,
		      .values = values,     weights };
	int64_t first = g_array_index(windows, MxWindow, 0).first;
	int64_t last = g_array_index(windows, MxWindow, windows->len - 1).last;

	if (is_at_hand(&scan, first, last))
		take_steps(&scan);
	else
		mx_usage_note_damage(
			scan.usage, mx_platform_read(usage->platform, first, last, receive, &scan));
	if (scan.failure)
		g_propagate_error(error, scan.failure);
	return !scan.failure;
}
