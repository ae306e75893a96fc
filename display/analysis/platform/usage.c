#include <inttypes.h>

#include "common/base/units.h"
#include "display/analysis/platform/internal.h"
#include "display/analysis/platform/machine.h"

static void free_usage(void *data)
{
	MxOpenUsage *usage = data;

	mx_usage_free_curves(usage);
	g_free(usage);
}

static void *new_table(G_GNUC_UNUSED MxAnalysis *analysis)
{
	return g_hash_table_new_full(NULL, NULL, NULL, free_usage);
}

static const MxAttachment by_experiment = { new_table, .free = (GDestroyNotify)g_hash_table_unref };

bool mx_experiment_has_usage(const MxExperiment *experiment)
{
	return mx_has_platform(experiment->directory);
}

bool mx_usage_is_recorded(const MxProfile *profile)
{
	for (guint i = 0; i < profile->experiments->len; i++)
		if (mx_experiment_has_usage(profile->experiments->pdata[i]))
			return true;
	return false;
}

void mx_usage_note_damage(MxOpenUsage *usage, uint64_t bytes)
{
	if (bytes && !usage->is_damaged)
		mx_analysis_warn(usage->analysis,
				 "%s is damaged: %" PRIu64
				 " bytes of its platform data are corrupt and were skipped",
				 usage->public.experiment->path, bytes);
	usage->is_damaged |= bytes > 0;
}

static gboolean is_damaged(G_GNUC_UNUSED void *experiment, void *usage, G_GNUC_UNUSED void *context)
{
	return ((MxOpenUsage *)usage)->is_damaged;
}

bool mx_usage_saw_damage(MxAnalysis *analysis)
{
	return g_hash_table_find(mx_analysis_attached(analysis, &by_experiment), is_damaged, NULL);
}

static int64_t find_interval(const MxPlatform *platform)
{
	double stated = mx_machine_number(platform->configuration, "interval_ns");

	if (stated >= 1)
		return (int64_t)stated;
	return platform->rows ? (platform->last_time - platform->first_time) / platform->rows ?: 1
			      : MX_SECOND;
}

static MxOpenUsage *open_usage(MxAnalysis *analysis, const MxExperiment *experiment, GError **error)
{
	if (!mx_experiment_has_usage(experiment)) {
		mx_fail(error, MX_ERROR_USAGE,
			"%s has no platform data; record it with 'mx collect --platform' or "
			"'mx platform start'",
			experiment->path);
		return NULL;
	}
	const MxPlatform *platform = mx_experiment_platform(
		analysis->profile->experiments->pdata[experiment->number - 1], error);

	if (!platform)
		return NULL;

	MxOpenUsage *usage = g_new0(MxOpenUsage, 1);

	usage->public = (MxUsage){ experiment, platform, .interval = find_interval(platform) };
	usage->analysis = analysis;
	mx_usage_make_curves(usage);
	mx_usage_note_damage(usage, platform->damaged_bytes);
	return usage;
}

MxUsage *mx_usage_of(MxAnalysis *analysis, const MxExperiment *experiment, GError **error)
{
	GHashTable *table = mx_analysis_attached(analysis, &by_experiment);
	MxOpenUsage *usage = g_hash_table_lookup(table, experiment);

	if (!usage && (usage = open_usage(analysis, experiment, error)))
		g_hash_table_insert(table, (void *)experiment, usage);
	return usage ? &usage->public : NULL;
}

bool mx_has_only_platform(const MxProfile *profile)
{
	for (guint i = 0; i < profile->experiments->len; i++) {
		const MxExperiment *experiment = profile->experiments->pdata[i];

		if (experiment->process_count || !mx_experiment_has_usage(experiment))
			return false;
	}
	return profile->experiments->len;
}
