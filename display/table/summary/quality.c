/* What the data lacks, and how to get it next time. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "common/base/units.h"
#include "display/query/tally.h"
#include "display/table/summary/sections.h"

/* A flaw in less of the CPU time than either changes no conclusion. */
#define NOTABLE_PERCENT 2
#define NOTABLE_TIME (20 * MX_MILLISECOND)

/* What holds for some experiment that is selected. */
typedef struct {
	bool without_clock, without_perf;
	int64_t lost;
	int64_t warnings;
} Circumstances;

static Circumstances find_circumstances(const GPtrArray *experiments)
{
	Circumstances found = { 0 };

	for (guint i = 0; i < experiments->len; i++) {
		const MxExperiment *experiment = experiments->pdata[i];
		const MxManifest *manifest = experiment->manifest;

		found.without_clock |= !manifest->interval_ns;
		found.without_perf |= !g_strcmp0(manifest->capture, "ptrace");
		found.lost +=
			(int64_t)MIN(experiment->lost_samples, (uint64_t)(INT64_MAX - found.lost));
		found.warnings += experiment->warnings->len + experiment->damage->len;
	}
	return found;
}

/* Adds the cell of the @lines, which end in NULL, that are not empty, if they are @needed. */
static void add_remedies(MxTable *table, bool needed, const char *const *lines)
{
	g_autoptr(GPtrArray) kept = g_ptr_array_new();

	for (; needed && *lines; lines++)
		if (**lines)
			g_ptr_array_add(kept, (char *)*lines);
	mx_table_add_lines(table, kept);
}

#define LINES(...) ((const char *const[]){ __VA_ARGS__, NULL })

static void add_flaw(MxTable *table, const MxActivity *activity, int64_t time,
		     const char *const *remedies)
{
	mx_table_add_number(table, time);
	add_remedies(table,
		     time >= NOTABLE_TIME &&
			     (__int128)time * 100 >= (__int128)activity->cpu * NOTABLE_PERCENT,
		     remedies);
}

/* The time whose callers are not known. */
typedef struct {
	int64_t unsampled[MX_UNSAMPLED_CAUSES];
	int64_t truncated;
} Gaps;

static Gaps find_gaps(const MxAnalysis *analysis, const GArray *times)
{
	const MxRecorded *recorded = analysis->profile->recorded;
	Gaps gaps = { 0 };

	for (guint i = 0; i < times->len; i++) {
		const MxWeight *time = &g_array_index(times, MxWeight, i);
		const MxFrame *frame = mx_frame(recorded, mx_stack(recorded, time->node)->frame);

		if (frame->type == MX_FRAME_UNSAMPLED)
			gaps.unsampled[(uint64_t)frame->offset < MX_UNSAMPLED_CAUSES ? frame->offset
										     : 0] +=
				time->weight;
		else if (analysis->roles[time->node].truncated)
			gaps.truncated += time->weight;
	}
	return gaps;
}

static void add_unsampled(MxTable *table, const MxActivity *activity, const Gaps *gaps,
			  const Circumstances *found)
{
	static const char *const causes[] = {
		[MX_UNSAMPLED_UNKNOWN] =
			"is of unknown cause: 'mx doctor' tells how to sample more",
		[MX_UNSAMPLED_KERNEL] = "is in the kernel: 'mx doctor' tells how to sample there",
		[MX_UNSAMPLED_BRIEF] = "is too brief for a sample: record with a shorter -p",
		[MX_UNSAMPLED_EXIT] = "is the work of exiting",
		[MX_UNSAMPLED_LOST] = "was lost while mx was behind: record with a longer -p",
		[MX_UNSAMPLED_THROTTLED] = "was held back by the kernel: record with a longer -p",
		[MX_UNSAMPLED_PROTECTED] = "is of a protected or traced process: record as root",
		[MX_UNSAMPLED_UNSAFE] = "needs perf to be seen safely: 'mx doctor' tells how",
		[MX_UNSAMPLED_OFF] = "had no clock: record without -p off",
	};
	g_autoptr(GPtrArray) lines = g_ptr_array_new_null_terminated(1, g_free, TRUE);

	for (int cause = 0; cause < MX_UNSAMPLED_CAUSES; cause++) {
		double percent = 100.0 * (double)gaps->unsampled[cause] / (double)activity->cpu;
		bool is_off = !cause && found->without_clock && !activity->samples;

		if (percent >= 0.5)
			g_ptr_array_add(lines,
					g_strdup_printf("%.0f%% %s.", MAX(percent, 1),
							causes[is_off ? MX_UNSAMPLED_OFF : cause]));
	}
	add_flaw(table, activity, activity->unsampled, (const char *const *)lines->pdata);
}

bool mx_function_is_unnamed(MxCatalog *catalog, uint32_t function)
{
	const char *name = mx_function_name(catalog, function, MX_NAME_LONG);

	return function == MX_FUNCTION_UNKNOWN || g_str_has_prefix(name, "<static>@") ||
	       (mx_function(catalog, function)->symbol && strstr(name, "+0x"));
}

static int64_t sum_unnamed(MxCatalog *catalog, const GArray *hotspots)
{
	int64_t sum = 0;

	for (guint i = 0; i < hotspots->len; i++) {
		const MxHotspot *hotspot = &g_array_index(hotspots, MxHotspot, i);

		if (mx_function_is_unnamed(catalog, hotspot->function))
			sum += hotspot->cpu;
	}
	return sum;
}

/*
 * Half the 95 % confidence interval of a share of one half, where it is widest, and all the time
 * that could belong to any function.
 */
static void add_samples(MxTable *table, const MxActivity *activity, int64_t truncated)
{
	uint64_t samples = activity->samples;
	double unseen = 100.0 * (double)activity->unsampled / (double)activity->cpu;
	double chance = activity->worth ? 0.98 * (100 - unseen) / sqrt(activity->worth) : NAN;
	double margin = chance + unseen + 100.0 * (double)truncated / (double)activity->cpu;

	mx_table_add_number(table, (int64_t)samples);
	margin = margin > 100 ? 100 : margin;
	mx_table_add_real(table, margin);
	if (samples < MX_FEWEST_SAMPLES)
		mx_table_add_printf(table, "%" PRIu64, samples);
	else if (unseen > MAX(chance, NOTABLE_PERCENT))
		mx_table_add_printf(table, "%" PRIu64 ", which saw only %.0f%% of the CPU time",
				    samples, 100 - unseen);
	else
		mx_table_add_printf(table, "%" PRIu64 ", so percentages are good to %.1f points",
				    samples, MAX(margin, 0.1));
}

void mx_summary_add_quality(MxTable *summary, const MxAnalysis *analysis,
			    const MxActivity *activity, const GArray *times, const GArray *hotspots)
{
	const MxColumn columns[] = {
		{ .key = "samples", .type = MX_COLUMN_INTEGER },
		{ .key = "margin", .type = MX_COLUMN_REAL },
		{ .key = "text", .heading = "Samples" },
		{ "unsampled", "Unsampled (sec.)", MX_COLUMN_SECONDS, true,
		  .total = activity->cpu },
		{ "unsampled_remedy", "Remedy", .type = MX_COLUMN_LINES },
		{ "truncated", "Truncated (sec.)", MX_COLUMN_SECONDS, true,
		  .total = activity->cpu },
		{ "truncated_remedy", "Remedy", .type = MX_COLUMN_LINES },
		{ "unnamed", "Unnamed code (sec.)", MX_COLUMN_SECONDS, true,
		  .total = activity->cpu },
		{ "unnamed_remedy", "Remedy", .type = MX_COLUMN_LINES },
		{ "lost_samples", "Lost samples", .type = MX_COLUMN_INTEGER },
		{ "lost_remedy", "Remedy", .type = MX_COLUMN_LINES },
		{ "warnings", "Warnings", .type = MX_COLUMN_LINES },
	};
	MxTable *table = mx_table_add_section(summary, "quality", MX_LAYOUT_RECORDS);
	Circumstances found = find_circumstances(activity->experiments);
	g_autofree char *warnings =
		g_strdup_printf("%" PRId64 ", which 'header' lists", found.warnings);

	mx_table_set_title(table, "Quality of the data");
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	if (!activity->cpu)
		return;
	mx_table_add_row(table, NULL);

	Gaps gaps = find_gaps(analysis, times);

	add_samples(table, activity, gaps.truncated);
	/* There, no interval is short enough. */
	if (found.without_perf) {
		gaps.unsampled[MX_UNSAMPLED_UNSAFE] += gaps.unsampled[MX_UNSAMPLED_BRIEF];
		gaps.unsampled[MX_UNSAMPLED_BRIEF] = 0;
	}
	add_unsampled(table, activity, &gaps, &found);
	add_flaw(table, activity, gaps.truncated,
		 LINES("Build with unwind tables or frame pointers."));
	add_flaw(table, activity, sum_unnamed(analysis->profile->catalog, hotspots),
		 LINES("Install the module's debug symbols; for a JIT, a perf map."));
	mx_table_add_number(table, found.lost);
	add_remedies(table, found.lost, LINES("Record with a longer -p."));
	add_remedies(table, found.warnings, LINES(warnings));
}
