/* The keys of the code that was running. Pseudo functions keep their names in all of them. */
#include <inttypes.h>
#include <string.h>

#include "display/analysis/group/keys.h"
#include "display/analysis/group/sets.h"
#include "display/analysis/work.h"
#include "display/query/align.h"
#include "display/query/place.h"
#include "display/query/sides.h"

static int64_t leaf_function(MxGrouping *grouping, G_GNUC_UNUSED const MxThread *thread,
			     const MxSample *sample, GError **failure)
{
	MxView *view = mx_analysis_view(grouping->analysis, grouping->analysis->mode);
	uint32_t node = mx_view_map(view, sample->stack, failure);

	return mx_view_tree(view)->nodes[node].item;
}

static size_t align_function(const MxGrouping *grouping, int64_t function)
{
	return mx_align_function(grouping->analysis, function);
}

static char *function_label(const MxGrouping *grouping, int64_t function)
{
	return mx_analysis_function_name(grouping->analysis, align_function(grouping, function));
}

const MxGroupKey mx_group_by_function = {
	.name = "function",
	.help = "The running function",
	.value = leaf_function,
	.label = function_label,
	.identity = align_function,
	.alphabetical = true,
};

static uint32_t object_of(const MxGrouping *grouping, int64_t function)
{
	return mx_function(grouping->analysis->profile->catalog, function)->object;
}

static bool find_module_sets(MxGrouping *grouping, GError **error)
{
	return (grouping->sets = mx_sets_of_objects(grouping->analysis, error));
}

static char *module_label(const MxGrouping *grouping, int64_t function)
{
	uint32_t object = mx_align_object(grouping->analysis, object_of(grouping, function));

	if (object == MX_OBJECT_NONE)
		return function_label(grouping, function);
	return g_strdup(grouping->sets[object]
				?: mx_object(grouping->analysis->profile->catalog, object)->name);
}

const MxGroupKey mx_group_by_module = {
	.name = "module",
	.help = "The running function's load object, or its set",
	.prepare = find_module_sets,
	.value = leaf_function,
	.label = module_label,
	.alphabetical = true,
};

/* The length of what comes before the last "::" that is outside brackets and operators' names. */
static size_t measure_native_scope(const char *name)
{
	size_t length = 0;
	int depth = 0;

	for (const char *at = name; *at; at++) {
		bool starts_part = !depth && at == name + (length ? length + 2 : 0);

		if (starts_part && g_str_has_prefix(at, "operator") &&
		    !g_ascii_isalnum(at[strlen("operator")]) && at[strlen("operator")] != '_' &&
		    !strstr(at, ")::"))
			break;
		if (strchr("<({[", *at))
			depth++;
		else if (strchr(">)}]", *at) && depth)
			depth--;
		else if (!depth && g_str_has_prefix(at, "::"))
			length = at - name;
	}
	return length;
}

/* The same for dots. A Python function inside another belongs to the class of that one. */
static size_t measure_dotted_scope(const char *name)
{
	static const char locals[] = ".<locals>";
	const char *end = strrchr(name, '.');

	while (end && (size_t)(end - name) >= strlen(locals) &&
	       g_str_has_prefix(end - strlen(locals), locals))
		end = memrchr(name, '.', end - strlen(locals) - name);
	return end ? end - name : 0;
}

static char *class_label(const MxGrouping *grouping, int64_t function)
{
	MxCatalog *catalog = grouping->analysis->profile->catalog;
	const char *name = mx_function_name(catalog, function, MX_NAME_SHORT);
	const MxFunction *found = mx_function(catalog, function);
	size_t length = found->method ? measure_dotted_scope(name) : measure_native_scope(name);

	if (found->object == MX_OBJECT_NONE)
		return g_strdup(name);
	return length ? g_strndup(name, length) : g_strdup("<No-class>");
}

const MxGroupKey mx_group_by_class = {
	.name = "class",
	.help = "The running function's class or namespace",
	.value = leaf_function,
	.label = class_label,
	.alphabetical = true,
};

static int64_t leaf_place(MxGrouping *grouping, G_GNUC_UNUSED const MxThread *thread,
			  const MxSample *sample, GError **failure)
{
	uint32_t place = 0;

	mx_places_leaf(mx_places(grouping->analysis), sample->stack, &place, failure);
	return place;
}

/* A place without a line has no file, but its function may. */
static char *file_of(const MxGrouping *grouping, uint32_t function)
{
	const MxCatalog *catalog = grouping->analysis->profile->catalog;
	const MxMethodRecord *method = mx_function(catalog, function)->method;

	return method ? mx_method_file(method)
		      : g_strdup(mx_function_source_file(catalog, function));
}

static char *file_label(const MxGrouping *grouping, int64_t value)
{
	MxPlace place = mx_place(mx_places(grouping->analysis), value);

	if (object_of(grouping, place.function) == MX_OBJECT_NONE)
		return function_label(grouping, place.function);

	g_autofree char *file =
		*place.file ? g_strdup(place.file) : file_of(grouping, place.function);

	if (!*file)
		return g_strdup("<No-file>");
	/* The sides may have been built in different directories. */
	return mx_sides_are_groups(grouping->analysis) ? g_path_get_basename(file)
						       : g_steal_pointer(&file);
}

const MxGroupKey mx_group_by_file = {
	.name = "file",
	.help = "The source file of the running line",
	.value = leaf_place,
	.label = file_label,
	.alphabetical = true,
};

static size_t align_place(const MxGrouping *grouping, int64_t place)
{
	return mx_align_item(grouping->analysis, mx_places_view(mx_places(grouping->analysis)),
			     place);
}

static char *line_label(const MxGrouping *grouping, int64_t place)
{
	return mx_place_name(mx_places(grouping->analysis), align_place(grouping, place));
}

const MxGroupKey mx_group_by_line = {
	.name = "line",
	.help = "The running line",
	.value = leaf_place,
	.label = line_label,
	.identity = align_place,
	.alphabetical = true,
};

static char *tier_label(G_GNUC_UNUSED const MxGrouping *grouping, int64_t tier)
{
	const char *compiler = tier < MX_TIER_C2 ? "C1" : "C2";

	if (tier < 0)
		return g_strdup("<No-tier>");
	return g_strdup_printf("Tier %" PRId64 " (%s)", tier, tier ? compiler : "interpreter");
}

const MxGroupKey mx_group_by_tier = {
	.name = "tier",
	.help = "The JIT tier of the running Java code",
	.token = "TIER",
	.label = tier_label,
};
