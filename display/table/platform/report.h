/* The tables of the `platform` command, and what they share. */
#pragma once

#include "display/analysis/platform/summary.h"
#include "display/table/table.h"

/** Which curves a report is about. */
typedef struct {
	const char *resource; /* or NULL for all */
	bool only_headlines;
	bool only_digest; /* the few that stand for all in a row */
	bool with_devices;
} MxCurveChoice;

typedef struct {
	MxAnalysis *analysis;
	GArray *machines; /* MxMachineSelection; at least one */
	bool for_people;
	MxCurveChoice choice;

	/* For series alone. */
	const char *names;  /* patterns between commas, or NULL for the usual ones */
	int64_t step;       /* or 0 for a row for each reading */
	const char **fault; /* is pointed into @names if one matches nothing */
} MxPlatformReport;

/** The few curves (MxCurve) of @usage that stand for all in a row. */
GPtrArray *mx_platform_digest(const MxUsage *usage);

/** An MxUsageSummary of the report's curves for each machine. */
GPtrArray *mx_platform_measure(const MxPlatformReport *report, bool finds_limits, GError **error);

/** A list with `expid`, which people see if there are several machines. @parent may be NULL. */
MxTable *mx_platform_start_list(const MxPlatformReport *report, MxTable *parent, const char *name);

/** Starts a row of such a list. */
void mx_platform_start_row(MxTable *table, const MxUsage *usage, MxDimension dimension);

/** Adds the argument of time_select for this time as a cell. */
void mx_platform_add_range(MxTable *table, int64_t start, int64_t end);

/** To the nearest millisecond. */
int64_t mx_platform_round_time(int64_t time);

/** "2s-3.5s", likewise. Free with g_free(). */
char *mx_platform_range(int64_t start, int64_t end);

/** The sparkline of the curve at @index. Free with g_free(). */
char *mx_platform_draw(const MxUsageSummary *summary, size_t index);

/** What stands above such lines. Free with g_free(). */
char *mx_platform_draw_axis(const MxUsageSummary *summary);

/* Each of these adds columns and rows to such a list. @summaries are MxUsageSummary. */

void mx_platform_list_resources(const MxPlatformReport *report, MxTable *table,
				const GPtrArray *summaries);
void mx_platform_list_intervals(const MxPlatformReport *report, MxTable *table,
				const GPtrArray *summaries);

/** With @most, only that many of the longest, and of the idle ones only the machine's. */
void mx_platform_list_stretches(const MxPlatformReport *report, MxTable *table,
				const GPtrArray *summaries, size_t most);

void mx_platform_add_verdict_columns(MxTable *table, bool shows_reason);
void mx_platform_add_verdict(MxTable *table, MxLimitVerdict verdict);

/** "disk for 60 % of the time: tasks waited for a busy disk". Free with g_free(). */
char *mx_platform_describe_verdict(MxLimitVerdict verdict);

/** The machine in a few lines (text). */
GPtrArray *mx_platform_describe_machine(const MxUsage *usage);

/** Adds the section `machines`, with a row for each. @parent may be NULL. */
MxTable *mx_platform_add_machines(const MxPlatformReport *report, MxTable *parent);

MxTable *mx_platform_brief(const MxPlatformReport *report, GError **error);
MxTable *mx_platform_resources(const MxPlatformReport *report, GError **error);
MxTable *mx_platform_intervals(const MxPlatformReport *report, GError **error);
MxTable *mx_platform_stretches(const MxPlatformReport *report, GError **error);
MxTable *mx_platform_series(const MxPlatformReport *report, GError **error);
MxTable *mx_platform_topology(const MxPlatformReport *report, GError **error);

/** The resources with columns for each side. It finds its own machines. */
MxTable *mx_platform_compare(const MxPlatformReport *report, GError **error);

/** Appends to @all (MxCurve) those of @curves whose name and device are not yet in @seen. */
void mx_platform_unite(GPtrArray *all, GHashTable *seen, const GPtrArray *curves);

/** "disk.read" or "disk.read:sda". Free with g_free(). */
char *mx_curve_key(const MxCurve *curve);
