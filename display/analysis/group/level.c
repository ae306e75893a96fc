#include "display/analysis/group/level.h"

#include <string.h>

#include "common/base/error.h"
#include "display/table/table.h"

/* GLib's hash of 64 bits ignores the upper half, which may be all that an expression varies. */
static guint hash_value(const void *value)
{
	return (guint)(GPOINTER_TO_SIZE(value) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

static void free_group(void *group)
{
	g_free(((MxGroup *)group)->name);
	g_free(group);
}

MxLevel *mx_level_new(MxAnalysis *analysis, const MxAspect *aspect, GError **error)
{
	g_autoptr(MxLevel) level = g_new0(MxLevel, 1);

	level->analysis = analysis;
	level->aspect = aspect;
	level->name = g_strdup(aspect->name);
	level->groups = g_ptr_array_new_with_free_func(free_group);
	level->by_value = g_hash_table_new(hash_value, NULL);
	level->by_identity = aspect->identity ? g_hash_table_new(hash_value, NULL)
					      : g_hash_table_new(g_str_hash, g_str_equal);
	return !aspect->prepare || aspect->prepare(level, error) ? g_steal_pointer(&level) : NULL;
}

void mx_level_free(MxLevel *level)
{
	if (!level)
		return;
	mx_condition_free(level->expression);
	g_free(level->sets);
	g_hash_table_unref(level->by_identity);
	g_hash_table_unref(level->by_value);
	g_ptr_array_unref(level->groups);
	g_free(level->name);
	g_free(level);
}

static MxGroup *add_value(MxLevel *level, int64_t value)
{
	const MxAspect *aspect = level->aspect;
	MxGroup own = { aspect->label(level, value), value, .item = level->groups->len };
	void *identity =
		aspect->identity ? GSIZE_TO_POINTER(aspect->identity(level, value)) : own.name;
	MxGroup *group = g_hash_table_lookup(level->by_identity, identity);

	if (aspect->identify)
		aspect->identify(level->analysis->profile, value, own.fields);
	if (group) {
		g_free(own.name);
	} else {
		group = g_memdup2(&own, sizeof(own));
		g_ptr_array_add(level->groups, group);
		g_hash_table_insert(level->by_identity, identity, group);
	}
	group->value = MIN(group->value, value);
	for (size_t i = 0; i < MX_MAX_FIELDS_OF_GROUP; i++)
		if (group->fields[i] != own.fields[i])
			group->fields[i] = MX_NO_NUMBER;
	g_hash_table_insert(level->by_value, GSIZE_TO_POINTER(value), group);
	return group;
}

const MxGroup *mx_level_find(MxLevel *level, const MxThread *thread, const MxSample *sample,
			     GError **failure)
{
	int64_t value = level->aspect->value(level, thread, sample, failure);

	if (*failure)
		return NULL;
	if (level->last_group && value == level->last_value)
		return level->last_group;

	const MxGroup *group = g_hash_table_lookup(level->by_value, GSIZE_TO_POINTER(value));

	if (!group && level->groups->len >= MX_MAX_GROUPS) {
		mx_fail(failure, MX_ERROR_USAGE, "'%s' has more than %d values", level->name,
			MX_MAX_GROUPS);
		return NULL;
	}
	level->last_value = value;
	return level->last_group = group ?: add_value(level, value);
}

typedef struct {
	MxLevel *const *levels;
	size_t count;
} Chain;

static uint32_t path_of_groups(const MxThread *thread, const MxSample *sample, MxTree *paths,
			       void *context, GError **failure)
{
	const Chain *chain = context;
	uint32_t path = 0;

	for (size_t i = 0; i < chain->count; i++) {
		const MxGroup *group = mx_level_find(chain->levels[i], thread, sample, failure);

		if (!group)
			return 0;
		path = mx_tree_child(paths, path, group->item);
	}
	return path;
}

static int compare_groups(const void *a, const void *b, void *aspect)
{
	const MxGroup *first = *(MxGroup *const *)a, *second = *(MxGroup *const *)b;
	int order = ((MxAspect *)aspect)->alphabetical ? strverscmp(first->name, second->name) : 0;

	return order ?: (first->value > second->value) - (first->value < second->value);
}

static void renumber(MxLevel *level, MxTally *tally, uint32_t depth)
{
	g_autofree uint32_t *places = g_new(uint32_t, level->groups->len + 1);

	g_ptr_array_sort_with_data(level->groups, compare_groups, (void *)level->aspect);
	for (guint i = 0; i < level->groups->len; i++) {
		MxGroup *group = level->groups->pdata[i];

		places[group->item] = i;
		group->item = i;
	}
	for (MxTallyNode *node = tally->nodes; node < tally->nodes + tally->count; node++)
		if (node->depth == depth)
			node->item = places[node->item];
}

MxTally *mx_levels_query(MxLevel *const *levels, size_t count, GError **error)
{
	MxTally *tally = mx_query_paths(levels[0]->analysis, path_of_groups,
					&(Chain){ levels, count }, error);

	for (size_t i = 0; tally && i < count; i++)
		renumber(levels[i], tally, i + 1);
	return tally;
}

typedef struct {
	MxCondition condition;
	MxLevel *level;
	const MxGroup *group;
} GroupCondition;

static bool test_group(MxCondition *condition, const MxThread *thread, const MxSample *sample,
		       GError **failure)
{
	const GroupCondition *self = (GroupCondition *)condition;

	return mx_level_find(self->level, thread, sample, failure) == self->group;
}

MxCondition *mx_level_condition(MxLevel *level, const MxGroup *group)
{
	GroupCondition *self = mx_condition_new(sizeof(*self), group->name);

	self->condition.test = test_group;
	self->condition.by_thread = true;
	self->level = level;
	self->group = group;
	return &self->condition;
}
