/* The aspects of the code that was running. Pseudo functions keep their names in all of them. */
#include <inttypes.h>
#include <string.h>

#include "display/analysis/group/aspects.h"
#include "display/analysis/group/sets.h"
#include "display/analysis/work.h"
#include "display/query/align.h"
#include "display/query/place.h"
#include "display/query/sides.h"

static int64_t leaf_function(MxLevel *level, G_GNUC_UNUSED const MxThread *thread,
			     const MxSample *sample, GError **failure)
{
	MxView *view = mx_analysis_view(level->analysis, level->analysis->mode);
	uint32_t node = mx_view_map(view, sample->stack, failure);

	return mx_view_tree(view)->nodes[node].item;
}

static size_t align_function(const MxLevel *level, int64_t function)
{
	return mx_align_function(level->analysis, function);
}

static char *function_label(const MxLevel *level, int64_t function)
{
	return mx_analysis_function_name(level->analysis, align_function(level, function));
}

const MxAspect mx_aspect_function = {
	.name = "function",
	.help = "The running function",
	.value = leaf_function,
	.label = function_label,
	.identity = align_function,
	.alphabetical = true,
};

static uint32_t object_of(const MxLevel *level, int64_t function)
{
	return mx_function(level->analysis->profile->catalog, function)->object;
}

static bool find_module_sets(MxLevel *level, GError **error)
{
	return (level->sets = mx_sets_of_objects(level->analysis, error));
}

static char *module_label(const MxLevel *level, int64_t function)
{
	uint32_t object = mx_align_object(level->analysis, object_of(level, function));

	if (object == MX_OBJECT_NONE)
		return function_label(level, function);
	return g_strdup(level->sets[object]
				?: mx_object(level->analysis->profile->catalog, object)->name);
}

const MxAspect mx_aspect_module = {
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

static char *class_label(const MxLevel *level, int64_t function)
{
	MxCatalog *catalog = level->analysis->profile->catalog;
	const char *name = mx_function_name(catalog, function, MX_NAME_SHORT);
	const MxFunction *found = mx_function(catalog, function);
	size_t length = found->method ? measure_dotted_scope(name) : measure_native_scope(name);

	if (found->object == MX_OBJECT_NONE)
		return g_strdup(name);
	return length ? g_strndup(name, length) : g_strdup("<No-class>");
}

const MxAspect mx_aspect_class = {
	.name = "class",
	.help = "The running function's class or namespace",
	.value = leaf_function,
	.label = class_label,
	.alphabetical = true,
};

static int64_t leaf_place(MxLevel *level, G_GNUC_UNUSED const MxThread *thread,
			  const MxSample *sample, GError **failure)
{
	uint32_t place = 0;

	mx_places_leaf(mx_places(level->analysis), sample->stack, &place, failure);
	return place;
}

/* A place without a line has no file, but its function may. */
static char *file_of(const MxLevel *level, uint32_t function)
{
	const MxCatalog *catalog = level->analysis->profile->catalog;
	const MxMethodRecord *method = mx_function(catalog, function)->method;

	return method ? mx_method_file(method)
		      : g_strdup(mx_function_source_file(catalog, function));
}

static char *file_label(const MxLevel *level, int64_t value)
{
	MxPlace place = mx_place(mx_places(level->analysis), value);

	if (object_of(level, place.function) == MX_OBJECT_NONE)
		return function_label(level, place.function);

	g_autofree char *file = *place.file ? g_strdup(place.file) : file_of(level, place.function);

	if (!*file)
		return g_strdup("<No-file>");
	/* The sides may have been built in different directories. */
	return mx_sides_are_groups(level->analysis) ? g_path_get_basename(file)
						    : g_steal_pointer(&file);
}

const MxAspect mx_aspect_file = {
	.name = "file",
	.help = "The source file of the running line",
	.value = leaf_place,
	.label = file_label,
	.alphabetical = true,
};

static size_t align_place(const MxLevel *level, int64_t place)
{
	return mx_align_item(level->analysis, mx_places_view(mx_places(level->analysis)), place);
}

static char *line_label(const MxLevel *level, int64_t place)
{
	return mx_place_name(mx_places(level->analysis), align_place(level, place));
}

const MxAspect mx_aspect_line = {
	.name = "line",
	.help = "The running line",
	.value = leaf_place,
	.label = line_label,
	.identity = align_place,
	.alphabetical = true,
};

static int64_t tier_value(MxLevel *level, G_GNUC_UNUSED const MxThread *thread,
			  const MxSample *sample, G_GNUC_UNUSED GError **failure)
{
	return level->analysis->roles[sample->stack].tier;
}

static char *tier_label(G_GNUC_UNUSED const MxLevel *level, int64_t tier)
{
	const char *compiler = tier < MX_TIER_C2 ? "C1" : "C2";

	if (tier < 0)
		return g_strdup("<No-tier>");
	return g_strdup_printf("Tier %" PRId64 " (%s)", tier, tier ? compiler : "interpreter");
}

const MxAspect mx_aspect_tier = {
	.name = "tier",
	.help = "The JIT tier of the running Java code",
	.value = tier_value,
	.label = tier_label,
};
