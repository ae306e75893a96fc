#include "display/query/sources.h"

#include "display/query/sides.h"

static void *new_paths(G_GNUC_UNUSED MxAnalysis *analysis)
{
	return mx_source_paths_new();
}

MxSourcePaths *mx_source_paths(MxAnalysis *analysis)
{
	static const MxAttachment attachment = { new_paths, (GDestroyNotify)mx_source_paths_free,
						 .is_setting = true };

	return mx_analysis_attached(analysis, &attachment);
}

static void *new_sources(MxAnalysis *analysis)
{
	return mx_sources_new(analysis->profile, analysis->warnings);
}

MxSources *mx_sources(MxAnalysis *analysis)
{
	static const MxAttachment attachment = { new_sources,
						 .free = (GDestroyNotify)mx_sources_free };
	MxSources *sources = mx_analysis_attached(analysis, &attachment);

	mx_sources_set(sources, mx_source_paths(analysis), mx_sides_are_groups(analysis));
	return sources;
}
