#include "display/table/groups.h"

#include "common/base/array.h"
#include "display/analysis/group/indexes.h"
#include "display/analysis/group/keys.h"
#include "display/analysis/waits/states.h"
#include "display/query/sides.h"
#include "display/table/listing.h"

/* A column that is not a metric. */
typedef struct {
	MxColumn column;
	unsigned sides;
	size_t groups;
	int64_t *values; /* for each side: of the total, then of each group */
} GroupColumn;

static void clear_column(void *own)
{
	g_free(((GroupColumn *)own)->values);
}

/* Adds one that is 0 for the groups that @grouping has so far. @columns owns its values. */
static GroupColumn append_column(GArray *columns, const MxGrouping *grouping, MxColumn column)
{
	GroupColumn own = { column, mx_side_count(grouping->analysis),
			    .groups = grouping->groups->len };

	own.values = g_new0(int64_t, (own.groups + 1) * own.sides);
	g_array_append_val(columns, own);
	return own;
}

/* To the group with @item, and to the total. */
static void add_amount(const GroupColumn *own, uint32_t item, unsigned side, int64_t amount)
{
	own->values[side] += amount;
	if (item < own->groups)
		own->values[((size_t)item + 1) * own->sides + side] += amount;
}

static void add_columns(MxListing *listing, const GArray *columns)
{
	const GPtrArray *sides = listing->table->sides;

	for (guint i = 0; i < columns->len; i++) {
		const GroupColumn *own = &g_array_index(columns, GroupColumn, i);

		for (unsigned side = 0; side < own->sides; side++) {
			MxColumn column = own->column;
			g_autofree char *key = g_strdup_printf("%s.%u", column.key, side + 1);

			column.total = own->values[side];
			if (sides->len) {
				column.key = key;
				column.side = sides->pdata[side];
			}
			mx_listing_insert_column(listing, &column);
		}
	}
}

/* @group is NULL for the total. */
static void add_cells(MxListing *listing, const GArray *columns, const MxGroup *group)
{
	for (guint i = 0; i < columns->len; i++) {
		const GroupColumn *own = &g_array_index(columns, GroupColumn, i);

		for (size_t side = 0; side < own->sides; side++)
			mx_table_add_number(
				listing->table,
				own->values[(size_t)(group ? group->item + 1 : 0) * own->sides +
					    side]);
	}
}

static bool has_gil(const MxProfile *profile)
{
	for (guint i = 0; i < profile->processes->len; i++)
		if (((MxProcess *)profile->processes->pdata[i])->is_python)
			return mx_profile_cpu_event(profile) < MX_MAX_EVENTS;
	return false;
}

static uint32_t path_of_holder(const MxThread *thread, const MxSample *sample, MxTree *paths,
			       void *grouping, GError **failure)
{
	const MxGroup *group =
		sample->gil ? mx_grouping_find(grouping, thread, sample, failure) : NULL;

	return mx_tree_child(paths, 0, group ? group->item + 1 : 0);
}

/* The CPU time in which each thread held Python's global interpreter lock. */
static bool measure_gil(MxGrouping *grouping, GArray *columns, GError **error)
{
	g_autoptr(MxTally) tally =
		mx_query_paths(grouping->analysis, path_of_holder, grouping, error);
	unsigned event = mx_profile_cpu_event(grouping->analysis->profile);
	GroupColumn gil =
		append_column(columns, grouping,
			      (MxColumn){ "gil", "GIL Held", MX_COLUMN_SECONDS, .percent = true });

	for (uint32_t node = 1; tally && node < tally->count; node++)
		for (unsigned side = 0; tally->nodes[node].item && side < gil.sides; side++)
			add_amount(&gil, tally->nodes[node].item - 1, side,
				   mx_tally_own(tally, node)[mx_tally_index(tally, side, event)]);
	return tally;
}

typedef struct {
	MxGrouping *grouping;
	GroupColumn blocked, preempted;
	unsigned side;
} SwitchCount;

static void count_switch(const MxThread *thread, const MxStateSpan *span, void *context)
{
	const SwitchCount *self = context;
	GError *failure = NULL;

	if (!span->start || span->start[-1].state != MX_THREAD_RUNNING)
		return;

	const MxGroup *group = mx_grouping_find(self->grouping, thread,
						&(MxSample){ .time = span->from }, &failure);

	/* A grouping that is full has no row for it. */
	g_clear_error(&failure);
	add_amount(span->state == MX_THREAD_BLOCKED ? &self->blocked : &self->preempted,
		   group ? group->item : UINT32_MAX, self->side, 1);
}

/* How often each thread left its CPU. The items of @grouping must be final. */
static bool count_switches(MxGrouping *grouping, GArray *columns, GError **error)
{
	SwitchCount self = {
		grouping,
		append_column(columns, grouping,
			      (MxColumn){ "voluntary_switches", "Switches to Wait",
					  .type = MX_COLUMN_INTEGER }),
		append_column(columns, grouping,
			      (MxColumn){ "involuntary_switches", "Switches Forced",
					  .type = MX_COLUMN_INTEGER }),
		0,
	};

	for (; self.side < self.blocked.sides; self.side++) {
		g_autoptr(GPtrArray) selection = mx_side_selection(grouping->analysis, self.side);

		if (!mx_states_scan(grouping->analysis, selection, count_switch, &self, error))
			return false;
	}
	return true;
}

MxTable *mx_table_of_groups(MxGrouping *grouping, GError **error)
{
	g_autoptr(MxTally) tally = mx_groupings_query(&grouping, 1, error);
	const MxProfile *profile = grouping->analysis->profile;
	bool of_threads = grouping->key == &mx_group_by_thread;
	g_autoptr(GArray) columns = mx_array_new(sizeof(GroupColumn), clear_column);

	if (!tally || (of_threads && has_gil(profile) && !measure_gil(grouping, columns, error)) ||
	    (of_threads && mx_scan_has_switches(grouping->analysis) &&
	     !count_switches(grouping, columns, error)))
		return NULL;

	const char *const *fields = grouping->key->fields;
	MxListing listing = mx_listing_start(grouping->analysis, MX_LISTING_GROUPS,
					     "Objects sorted by metric", tally);
	g_autoptr(GArray) entries = mx_listing_sorted_children(&listing, tally, 0);
	MxEntry total = mx_entry_of_node(tally, 0);

	g_array_prepend_val(entries, total);
	add_columns(&listing, columns);
	for (size_t i = 0; fields[i]; i++)
		mx_table_add_columns(listing.table,
				     &(MxColumn){ .key = fields[i], .type = MX_COLUMN_INTEGER }, 1);
	for (guint i = 0; i < entries->len && mx_listing_has_room(&listing); i++) {
		const MxEntry *entry = &g_array_index(entries, MxEntry, i);
		const MxGroup *group = i ? mx_grouping_group(grouping, entry->item) : NULL;

		mx_table_add_row(listing.table, NULL);
		mx_listing_add_cells(&listing, entry);
		add_cells(&listing, columns, group);
		mx_table_add_text(listing.table, group ? group->name : "<Total>");
		for (size_t j = 0; fields[j]; j++)
			mx_table_add_number(listing.table, group ? group->fields[j] : MX_NO_NUMBER);
	}
	return mx_listing_finish(&listing);
}

MxTable *mx_table_list_indexes(MxTable *table, MxAnalysis *analysis)
{
	static const MxColumn columns[] = {
		{ .key = "name", .heading = "Index object" },
		{ .key = "expression", .heading = "Expression" },
	};
	const GArray *indexes = mx_indexes(analysis);

	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0; i < indexes->len; i++) {
		mx_table_add_row(table, NULL);
		mx_table_add_text(table, g_array_index(indexes, MxDefinition, i).name);
		mx_table_add_text(table, g_array_index(indexes, MxDefinition, i).text);
	}
	return table;
}
