#include "display/analysis/group/grouping.h"

#include <string.h>

#include "common/base/error.h"
#include "display/analysis/number.h"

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

MxGrouping *mx_grouping_new(MxAnalysis *analysis, const MxGroupKey *key, GError **error)
{
	g_autoptr(MxGrouping) grouping = g_new0(MxGrouping, 1);

	grouping->analysis = analysis;
	grouping->key = key;
	grouping->token = key->token ? mx_sample_token(mx_token_find(key->token)) : NULL;
	grouping->name = g_strdup(key->name);
	grouping->groups = g_ptr_array_new_with_free_func(free_group);
	grouping->by_value = g_hash_table_new(hash_value, NULL);
	grouping->by_identity = key->identity ? g_hash_table_new(hash_value, NULL)
					      : g_hash_table_new(g_str_hash, g_str_equal);
	return !key->prepare || key->prepare(grouping, error) ? g_steal_pointer(&grouping) : NULL;
}

void mx_grouping_free(MxGrouping *grouping)
{
	if (!grouping)
		return;
	mx_condition_free(grouping->expression);
	g_free(grouping->sets);
	g_hash_table_unref(grouping->by_identity);
	g_hash_table_unref(grouping->by_value);
	g_ptr_array_unref(grouping->groups);
	g_free(grouping->name);
	g_free(grouping);
}

static MxGroup *add_value(MxGrouping *grouping, int64_t value)
{
	const MxGroupKey *key = grouping->key;
	MxGroup own = {
		key->label(grouping, value), value, { value }, .item = grouping->groups->len
	};
	void *identity =
		key->identity ? GSIZE_TO_POINTER(key->identity(grouping, value)) : own.name;
	MxGroup *group = g_hash_table_lookup(grouping->by_identity, identity);

	if (key->identify)
		key->identify(grouping->analysis->profile, value, own.fields);
	if (group) {
		g_free(own.name);
	} else {
		group = g_memdup2(&own, sizeof(own));
		g_ptr_array_add(grouping->groups, group);
		g_hash_table_insert(grouping->by_identity, identity, group);
	}
	group->value = MIN(group->value, value);
	for (size_t i = 0; i < MX_MAX_FIELDS_OF_GROUP; i++)
		if (group->fields[i] != own.fields[i])
			group->fields[i] = MX_NO_NUMBER;
	g_hash_table_insert(grouping->by_value, GSIZE_TO_POINTER(value), group);
	return group;
}

const MxGroup *mx_grouping_find(MxGrouping *grouping, const MxThread *thread,
				const MxSample *sample, GError **failure)
{
	int64_t value = grouping->token ? grouping->token->value(grouping->analysis, thread, sample)
					: grouping->key->value(grouping, thread, sample, failure);

	if (*failure)
		return NULL;
	if (grouping->last_group && value == grouping->last_value)
		return grouping->last_group;

	const MxGroup *group = g_hash_table_lookup(grouping->by_value, GSIZE_TO_POINTER(value));

	if (!group && grouping->groups->len >= MX_MAX_GROUPS) {
		mx_fail(failure, MX_ERROR_USAGE, "'%s' has more than %d values", grouping->name,
			MX_MAX_GROUPS);
		return NULL;
	}
	grouping->last_value = value;
	return grouping->last_group = group ?: add_value(grouping, value);
}

typedef struct {
	MxGrouping *const *groupings;
	size_t count;
} Chain;

static uint32_t path_of_groups(const MxThread *thread, const MxSample *sample, MxTree *paths,
			       void *context, GError **failure)
{
	const Chain *chain = context;
	uint32_t path = 0;

	for (size_t i = 0; i < chain->count; i++) {
		const MxGroup *group =
			mx_grouping_find(chain->groupings[i], thread, sample, failure);

		if (!group)
			return 0;
		path = mx_tree_child(paths, path, group->item);
	}
	return path;
}

static int compare_groups(const void *a, const void *b, void *key)
{
	const MxGroup *first = *(MxGroup *const *)a, *second = *(MxGroup *const *)b;
	int order = ((MxGroupKey *)key)->alphabetical ? strverscmp(first->name, second->name) : 0;

	return order ?: (first->value > second->value) - (first->value < second->value);
}

static void renumber(MxGrouping *grouping, MxTally *tally, uint32_t depth)
{
	g_autofree uint32_t *places = g_new(uint32_t, grouping->groups->len + 1);

	g_ptr_array_sort_with_data(grouping->groups, compare_groups, (void *)grouping->key);
	for (guint i = 0; i < grouping->groups->len; i++) {
		MxGroup *group = grouping->groups->pdata[i];

		places[group->item] = i;
		group->item = i;
	}
	for (MxTallyNode *node = tally->nodes; node < tally->nodes + tally->count; node++)
		if (node->depth == depth)
			node->item = places[node->item];
}

MxTally *mx_groupings_query(MxGrouping *const *groupings, size_t count, GError **error)
{
	MxTally *tally = mx_query_paths(groupings[0]->analysis, path_of_groups,
					&(Chain){ groupings, count }, error);

	for (size_t i = 0; tally && i < count; i++)
		renumber(groupings[i], tally, i + 1);
	return tally;
}

typedef struct {
	MxCondition condition;
	MxGrouping *grouping;
	const MxGroup *group;
} MemberCondition;

static bool test_group(MxCondition *condition, const MxThread *thread, const MxSample *sample,
		       GError **failure)
{
	const MemberCondition *self = (MemberCondition *)condition;

	return mx_grouping_find(self->grouping, thread, sample, failure) == self->group;
}

MxCondition *mx_grouping_condition(MxGrouping *grouping, const MxGroup *group)
{
	MemberCondition *self = mx_condition_new(sizeof(*self), group->name);

	self->condition.test = test_group;
	self->condition.by_thread = true;
	self->grouping = grouping;
	self->group = group;
	return &self->condition;
}
