#include "display/analysis/group/sets.h"

#include <string.h>

#include "common/base/array.h"
#include "common/base/error.h"
#include "display/analysis/select/ranges.h"
#include "display/filter/pattern.h"
#include "display/model/thread-names.h"
#include "display/query/visibility.h"

/* It keeps the user's words, so that it still holds when other experiments are opened. */
typedef struct {
	MxSetKind kind;
	char *name;
	char *members;
	GPtrArray *runs; /* text: the experiments that its numbers were given for; or NULL */
} Set;

static void clear_set(void *set)
{
	g_free(((Set *)set)->name);
	g_free(((Set *)set)->members);
	g_clear_pointer(&((Set *)set)->runs, g_ptr_array_unref);
}

static void *create_sets(G_GNUC_UNUSED MxAnalysis *analysis)
{
	return mx_array_new(sizeof(Set), clear_set);
}

static const MxAttachment attachment = { create_sets, (GDestroyNotify)g_array_unref, true };

static guint count_candidates(const MxProfile *profile, MxSetKind kind)
{
	return kind == MX_SET_THREADS ? profile->threads->len : profile->catalog->objects->len;
}

static bool is_called(const MxProfile *profile, MxSetKind kind, guint index,
		      const MxPattern *pattern, GError **failure)
{
	if (kind != MX_SET_THREADS)
		return mx_pattern_matches(pattern, mx_object(profile->catalog, index)->name,
					  failure);

	const MxThread *thread = profile->threads->pdata[index];

	for (uint32_t i = 0; i < mx_thread_count_names(thread) && !*failure; i++)
		if (mx_pattern_matches(pattern, mx_thread_name(thread, i), failure))
			return true;
	return false;
}

static bool match_regex(const MxProfile *profile, const Set *set, bool *members, const char **fault,
			GError **error)
{
	g_autofree char *regex = mx_pattern_between_slashes(set->members, fault, error);
	g_autoptr(MxPattern) pattern = regex ? mx_pattern_new(regex, false, error) : NULL;
	GError *failure = NULL;

	for (guint i = 0; pattern && !failure && i < count_candidates(profile, set->kind); i++)
		members[i] = is_called(profile, set->kind, i, pattern, &failure);
	return pattern && mx_pass_on(failure, error);
}

static bool match_numbers(MxAnalysis *analysis, const Set *set, bool *members, const char **fault,
			  GError **error)
{
	const GPtrArray *threads = analysis->profile->threads;
	g_autoptr(MxCondition) condition =
		mx_ranges_parse(analysis, &mx_selectable_threads, set->members, fault, error);

	if (!condition || !condition->prepare(condition, analysis, error))
		return false;
	for (guint i = 0; i < threads->len; i++)
		members[i] = condition->test(condition, threads->pdata[i], &(MxSample){ 0 }, NULL);
	return true;
}

static void match_names(const MxCatalog *catalog, const Set *set, bool *members)
{
	g_auto(GStrv) names = g_strsplit(set->members, ",", -1);

	for (char **name = names; *name; name++)
		for (guint i = 0; *g_strstrip(*name) && i < catalog->objects->len; i++)
			members[i] |= mx_object_is_called(mx_object(catalog, i), *name);
}

static bool *find_members(MxAnalysis *analysis, const Set *set, const char **fault, GError **error)
{
	const MxProfile *profile = analysis->profile;
	g_autofree bool *members = g_new0(bool, count_candidates(profile, set->kind) + 1);
	bool found = true;

	if (*set->members == '/')
		found = match_regex(profile, set, members, fault, error);
	else if (set->kind == MX_SET_MODULES)
		match_names(profile->catalog, set, members);
	else if (profile->experiments->len)
		found = match_numbers(analysis, set, members, fault, error);
	if (set->kind == MX_SET_MODULES)
		members[MX_OBJECT_NONE] = false;
	return found ? g_steal_pointer(&members) : NULL;
}

static GPtrArray *list_runs(const MxProfile *profile)
{
	GPtrArray *runs = g_ptr_array_new_with_free_func(g_free);

	for (guint i = 0; i < profile->experiments->len; i++) {
		const MxExperiment *experiment = profile->experiments->pdata[i];

		g_ptr_array_add(runs, g_strdup_printf("%" G_GINT64_FORMAT " %s",
						      experiment->manifest->realtime_ns,
						      experiment->path));
	}
	return runs;
}

/* `2:1` needs the experiments to keep their numbers, and `1` needs one of them to be left. */
static bool has_stale_numbers(const Set *set, const GPtrArray *runs)
{
	bool moved = false, any_left = false;

	for (guint i = 0; set->runs && i < set->runs->len; i++) {
		moved |= i >= runs->len || !g_str_equal(set->runs->pdata[i], runs->pdata[i]);
		any_left = any_left ||
			   g_ptr_array_find_with_equal_func((GPtrArray *)runs, set->runs->pdata[i],
							    g_str_equal, NULL);
	}
	return moved && (strchr(set->members, ':') || !any_left);
}

static GArray *current_sets(MxAnalysis *analysis)
{
	GArray *sets = mx_analysis_attached(analysis, &attachment);
	g_autoptr(GPtrArray) runs = list_runs(analysis->profile);

	for (guint i = sets->len; i--;) {
		const Set *set = &g_array_index(sets, Set, i);

		if (!has_stale_numbers(set, runs))
			continue;
		mx_analysis_warn(
			analysis,
			"dropped 'combine threads %s %s': its numbers may now mean something else",
			set->name, set->members);
		g_array_remove_index(sets, i);
	}
	return sets;
}

bool mx_set_remove(MxAnalysis *analysis, MxSetKind kind, const char *name)
{
	GArray *sets = mx_analysis_attached(analysis, &attachment);

	for (guint i = 0; i < sets->len; i++) {
		const Set *set = &g_array_index(sets, Set, i);

		if (set->kind == kind && g_str_equal(set->name, name))
			return g_array_remove_index(sets, i);
	}
	return false;
}

int64_t mx_set_define(MxAnalysis *analysis, MxSetKind kind, const char *name, const char *members,
		      const char **fault, GError **error)
{
	GArray *sets = mx_analysis_attached(analysis, &attachment);
	g_autofree bool *found =
		find_members(analysis, &(Set){ kind, NULL, (char *)members, NULL }, fault, error);
	int64_t count = 0;

	if (!found)
		return -1;
	if (!mx_set_remove(analysis, kind, name) && sets->len == MX_MAX_SETS) {
		mx_fail(error, MX_ERROR_USAGE, "there can be at most %d sets", MX_MAX_SETS);
		return -1;
	}
	Set set = { kind, g_strdup(name), g_strdup(members), NULL };

	if (kind == MX_SET_THREADS && *members != '/' && analysis->profile->experiments->len)
		set.runs = list_runs(analysis->profile);
	g_array_append_val(sets, set);
	for (guint i = 0; i < count_candidates(analysis->profile, kind); i++)
		count += found[i];
	return count;
}

static const char **assign(MxAnalysis *analysis, MxSetKind kind, GError **error)
{
	const GArray *sets = current_sets(analysis);
	guint count = count_candidates(analysis->profile, kind);
	g_autofree const char **names = g_new0(const char *, count + 1);

	for (guint i = 0; i < sets->len; i++) {
		const Set *set = &g_array_index(sets, Set, i);
		const char *fault;

		if (set->kind != kind)
			continue;

		g_autofree bool *members = find_members(analysis, set, &fault, error);

		if (!members) {
			g_prefix_error(error, "in the set '%.80s': ", set->name);
			return NULL;
		}
		for (guint j = 0; j < count; j++)
			if (members[j] && !names[j])
				names[j] = set->name;
	}
	return g_steal_pointer(&names);
}

const char **mx_sets_of_threads(MxAnalysis *analysis, GError **error)
{
	return assign(analysis, MX_SET_THREADS, error);
}

const char **mx_sets_of_objects(MxAnalysis *analysis, GError **error)
{
	return assign(analysis, MX_SET_MODULES, error);
}
