/* Groups samples by a chain of keys, as a tree. */
#include <string.h>

#include "display/analysis/group/indexes.h"
#include "display/analysis/group/keys.h"
#include "display/commands/command.h"
#include "display/table/listing.h"

#define MAX_KEYS 16

typedef struct {
	MxListing listing;
	const MxTally *tally;
	const GPtrArray *groupings;
	const char *path[MAX_KEYS]; /* the names of the groups that lead to the current row */
} Tree;

static const MxGroupKey *find_key(const char *name)
{
	for (const MxGroupKey *const *key = mx_group_keys; *key; key++)
		if (!g_ascii_strcasecmp((*key)->name, name))
			return *key;
	return mx_index_key(name);
}

static MxGrouping *find_grouping(MxAnalysis *analysis, const char *name, GError **error)
{
	const MxDefinition *index = mx_definition_find(mx_indexes(analysis), name);
	MxSuggestions suggestions = { .word = name };
	g_autoptr(GString) known = g_string_new(NULL);

	if (find_key(name))
		return mx_grouping_new(analysis, find_key(name), error);
	if (index)
		return mx_index_grouping(analysis, index, error);
	for (const MxGroupKey *const *key = mx_group_keys; *key; key++) {
		mx_suggestions_offer(&suggestions, (*key)->name);
		g_string_append_printf(known, "%s, ", (*key)->name);
	}
	mx_indexes_offer(analysis, &suggestions);
	mx_fail(error, MX_ERROR_USAGE, "'%.80s' is not one of: %sor an index object", name,
		known->str);
	mx_suggestions_append(&suggestions, error);
	return NULL;
}

static gboolean have_one_name(const void *a, const void *b)
{
	return g_str_equal(((const MxGrouping *)a)->name, ((const MxGrouping *)b)->name);
}

static bool parse_groupings(MxCall *call, GPtrArray *groupings, GError **error)
{
	for (const char *at = call->arguments[0];; at++) {
		g_autofree char *word = g_strndup(at, strcspn(at, "/"));
		size_t length = strlen(word);

		if (groupings->len == MAX_KEYS)
			return mx_call_fail(call, at, error, "a chain has at most %d keys",
					    MAX_KEYS);
		call->fault = at;

		g_autoptr(MxGrouping) grouping =
			find_grouping(call->analysis, g_strstrip(word), error);

		if (!grouping)
			return false;
		if (g_ptr_array_find_with_equal_func(groupings, grouping, have_one_name, NULL))
			return mx_fail(error, MX_ERROR_USAGE, "'%s' is in the chain already",
				       grouping->name);
		g_ptr_array_add(groupings, g_steal_pointer(&grouping));
		at += length;
		if (!*at)
			return true;
	}
}

/* The limit holds in each group, so that a large one does not crowd out the others. */
static void add_subtree(Tree *tree, const MxEntry *entry, bool has_sibling_below)
{
	const MxAnalysis *analysis = tree->listing.analysis;
	uint32_t depth = tree->tally->nodes[entry->node].depth;
	g_autoptr(GArray) children =
		mx_listing_sorted_children(&tree->listing, tree->tally, entry->node);
	guint shown = analysis->limit ? MIN(children->len, analysis->limit - 1) : children->len;

	if (depth)
		tree->path[depth - 1] =
			mx_grouping_group(tree->groupings->pdata[depth - 1], entry->item)->name;
	mx_listing_add(&tree->listing, entry, depth ? tree->path[depth - 1] : "<Total>",
		       &(MxRowStyle){ .level = depth + 1, .has_sibling_below = has_sibling_below });
	mx_table_add_number(tree->listing.table, depth);
	for (guint i = 0; i < tree->groupings->len; i++)
		mx_table_add_text(tree->listing.table, i < depth ? tree->path[i] : NULL);
	for (guint i = 0; i < shown && mx_may_continue(analysis->interrupt, NULL); i++)
		add_subtree(tree, &g_array_index(children, MxEntry, i), i + 1 < shown);
}

static MxListing start_listing(const MxCall *call, const GPtrArray *groupings, const MxTally *tally)
{
	g_autoptr(GString) title = g_string_new("Groups by ");

	for (guint i = 0; i < groupings->len; i++)
		g_string_append_printf(title, i ? "/%s" : "%s",
				       ((MxGrouping *)groupings->pdata[i])->name);
	g_string_append(title, ", sorted by metric");

	MxListing listing = mx_listing_start(call->analysis, MX_LISTING_GROUPS, title->str, tally);

	mx_table_add_columns(listing.table,
			     &(MxColumn){ .key = "depth", .type = MX_COLUMN_INTEGER }, 1);
	for (guint i = 0; i < groupings->len; i++) {
		g_autofree char *key =
			g_strconcat("by.", ((MxGrouping *)groupings->pdata[i])->name, NULL);

		mx_table_add_columns(listing.table, &(MxColumn){ .key = key }, 1);
	}
	return listing;
}

static MxTable *report_group(MxCall *call, GError **error)
{
	g_autoptr(GPtrArray) groupings =
		g_ptr_array_new_with_free_func((GDestroyNotify)mx_grouping_free);

	if (!parse_groupings(call, groupings, error))
		return NULL;
	call->fault = call->arguments[0];

	g_autoptr(MxTally) tally =
		mx_groupings_query((MxGrouping **)groupings->pdata, groupings->len, error);

	if (!tally)
		return NULL;

	Tree tree = { start_listing(call, groupings, tally), tally, .groupings = groupings };
	MxEntry total = mx_entry_of_node(tally, 0);

	add_subtree(&tree, &total, false);
	return mx_listing_finish(&tree.listing);
}

static bool has_counterparts(const MxCall *call)
{
	g_auto(GStrv) names = g_strsplit(call->arguments[0], "/", -1);

	for (char **name = names; *name; name++)
		if (!mx_key_has_counterparts(find_key(g_strstrip(*name)), call->analysis))
			return false;
	return true;
}

const MxCommand mx_command_group = {
	.name = "group",
	.usage = "KEY/KEY...",
	.help = "Group by a chain of keys, such as pool/module/function; 'describe' lists them",
	.flags = MX_COMMAND_PER_SIDE | MX_COMMAND_REST,
	.shows_all_sides = has_counterparts,
	.report = report_group,
};
