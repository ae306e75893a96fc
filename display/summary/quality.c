/* What the data lacks, and how to get it next time. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "common/base/units.h"
#include "display/model/tally.h"
#include "display/summary/sections.h"

/* A flaw in less of the CPU time than either changes no conclusion. */
#define NOTABLE_PERCENT 2
#define NOTABLE_TIME (20 * MX_MILLISECOND)
#define FULL_STACK_BYTES 32768

/* What holds for some experiment that is selected. */
typedef struct {
	bool without_clock, restricted, with_short_copies, by_perf;
	int64_t lost;
	int64_t warnings;
} Circumstances;

static Circumstances survey(const GPtrArray *experiments)
{
	Circumstances found = { 0 };

	for (guint i = 0; i < experiments->len; i++) {
		const MxExperiment *experiment = experiments->pdata[i];
		const MxManifest *manifest = experiment->manifest;
		bool by_perf = !g_str_equal(manifest->capture, "ptrace");

		found.by_perf |= by_perf;
		found.without_clock |= !manifest->interval_ns;
		found.restricted |= !by_perf || !manifest->kernel_frames;
		found.with_short_copies |= by_perf && manifest->stack_bytes < FULL_STACK_BYTES;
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

static void add_stack_flaws(MxTable *table, const MxAnalysis *analysis, const MxActivity *activity,
			    const GArray *times, const Circumstances *found)
{
	int64_t truncated = 0;

	for (guint i = 0; i < times->len; i++) {
		const MxWeight *time = &g_array_index(times, MxWeight, i);

		truncated += analysis->roles[time->node].truncated ? time->weight : 0;
	}
	if (found->without_clock && !activity->samples)
		add_flaw(table, activity, activity->unsampled, LINES("Record without -p off."));
	else
		add_flaw(table, activity, activity->unsampled,
			 LINES(found->restricted ? "'mx doctor' tells how to let mx sample more."
						 : "",
			       "For short-lived threads, record with a shorter -p."));
	add_flaw(
		table, activity, truncated,
		LINES("Build with unwind tables or frame pointers.",
		      found->with_short_copies ? "For deep stacks, raise 'ulimit -l'." : "",
		      found->by_perf ? "Deep stacks that change fast need --capture ptrace." : ""));
}

static int64_t sum_unnamed(MxCatalog *catalog, const GArray *hotspots)
{
	int64_t sum = 0;

	for (guint i = 0; i < hotspots->len; i++) {
		const MxHotspot *hotspot = &g_array_index(hotspots, MxHotspot, i);
		const char *name = mx_function_name(catalog, hotspot->function, MX_NAME_LONG);

		if (hotspot->function == MX_FUNCTION_UNKNOWN ||
		    g_str_has_prefix(name, "<static>@") ||
		    (mx_function(catalog, hotspot->function)->symbol && strstr(name, "+0x")))
			sum += hotspot->cpu;
	}
	return sum;
}

/* Half the 95 % confidence interval of a share of one half, where it is widest. */
static void add_samples(MxTable *table, const MxActivity *activity)
{
	uint64_t samples = activity->samples;
	double margin = activity->worth ? 98 / sqrt(activity->worth) : NAN;
	double unseen = 100.0 * (double)activity->unsampled / (double)activity->cpu;

	mx_table_add_number(table, (int64_t)samples);
	mx_table_add_real(table, margin);
	if (samples < MX_FEWEST_SAMPLES)
		mx_table_add_printf(table, "%" PRIu64, samples);
	else if (unseen > MAX(margin, NOTABLE_PERCENT))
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
	Circumstances found = survey(activity->experiments);
	g_autofree char *warnings =
		g_strdup_printf("%" PRId64 ", which 'header' lists", found.warnings);

	mx_table_set_title(table, "Quality of the data");
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	if (!activity->cpu)
		return;
	mx_table_add_row(table, NULL);
	add_samples(table, activity);
	add_stack_flaws(table, analysis, activity, times, &found);
	add_flaw(table, activity, sum_unnamed(analysis->profile->catalog, hotspots),
		 LINES("Install the module's debug symbols; for a JIT, a perf map."));
	mx_table_add_number(table, found.lost);
	add_remedies(table, found.lost, LINES("Raise 'ulimit -l', or record with a longer -p."));
	add_remedies(table, found.warnings, LINES(warnings));
}
