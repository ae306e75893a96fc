/* The report of where and why threads wait. Each pool stands alone, so idle ones hide nothing. */
#include <math.h>

#include "display/analysis/group/keys.h"
#include "display/analysis/waits/sites.h"
#include "display/analysis/waits/states.h"
#include "display/commands/command.h"
#include "display/model/events.h"
#include "display/query/align.h"
#include "display/table/listing.h"

#define DEFAULT_SITES 8
#define SMALLEST_PART 200

/* A thread that is renamed can be in several pools. Its samples are scanned together. */
typedef struct {
	int64_t count;
	const MxThread *latest;
} PoolMembers;

typedef struct {
	MxAnalysis *analysis;
	MxGrouping *pools;
	MxWaitSites *sites;
	MxTree *places;  /* paths of a function, its call and a label */
	GArray *members; /* PoolMembers, by pool */
	unsigned cpu, wait;
	const MxTally *tally; /* by pool and place; a pool's own is its CPU time */
	MxListing listing;
	bool is_brief;
} WaitReport;

static uint32_t path_of(const MxThread *thread, const MxSample *sample, MxTree *paths,
			void *context, GError **failure)
{
	WaitReport *self = context;
	const MxProfile *profile = self->analysis->profile;
	bool waits = mx_event_includes(profile, self->wait, sample);
	const MxGroup *pool = waits || sample->event == self->cpu
				      ? mx_grouping_find(self->pools, thread, sample, failure)
				      : NULL;

	if (!pool)
		return 0;
	if (pool->item >= self->members->len)
		g_array_set_size(self->members, pool->item + 1);

	PoolMembers *members = &g_array_index(self->members, PoolMembers, pool->item);
	uint32_t path = mx_tree_child(paths, 0, pool->item);

	*members = (PoolMembers){ members->count + (members->latest != thread), thread };
	if (!waits)
		return path;

	MxWaitSite site = mx_wait_sites_find(self->sites, sample->stack, failure);
	uint32_t place =
		mx_tree_child(self->places, 0, mx_align_function(self->analysis, site.function));

	place = mx_tree_child(self->places, place, mx_align_function(self->analysis, site.call));
	place = mx_tree_child(self->places, place, sample->label);
	return mx_tree_child(paths, path, place);
}

static int64_t weigh(const WaitReport *self, const int64_t *weights, unsigned event)
{
	return event < MX_MAX_EVENTS ? mx_tally_largest(self->tally, weights, event) : 0;
}

/* Pools that did more work come first. Places go by the sort metric if that is a cause. */
static int compare_entries(const void *a, const void *b, void *context)
{
	const WaitReport *self = context;
	const MxEntry *first = a, *second = b;
	const MxMetric *sort = &self->analysis->sort;
	bool by_cause = sort->kind == MX_METRIC_EVENT &&
			self->analysis->profile->sums[sort->event] >> self->wait & 1;
	unsigned event = by_cause ? sort->event : self->cpu;
	int64_t lead = weigh(self, first->inclusive, event) - weigh(self, second->inclusive, event)
			       ?: weigh(self, first->inclusive, self->wait) -
					  weigh(self, second->inclusive, self->wait);

	return (lead < 0) - (lead > 0);
}

static GArray *sorted_children(const WaitReport *self, uint32_t node)
{
	GArray *entries = g_array_new(FALSE, FALSE, sizeof(MxEntry));
	const MxTallyNode *nodes = self->tally->nodes;

	for (uint32_t child = node + 1; child < node + nodes[node].size;
	     child += nodes[child].size) {
		MxEntry entry = mx_entry_of_node(self->tally, child);

		if (weigh(self, entry.inclusive, self->wait))
			g_array_append_val(entries, entry);
	}
	g_array_sort_with_data(entries, compare_entries, (void *)self);
	return entries;
}

/* @fields are the pool, the function, its call and the label. */
static void add_row(WaitReport *self, const MxEntry *entry, const MxEntry *pool, const char *name,
		    const char *const fields[4], MxRowStyle style)
{
	MxTable *table = self->listing.table;
	double life = (double)weigh(self, pool->inclusive, self->wait) +
		      (double)weigh(self, pool->inclusive, self->cpu);
	bool one_side = self->tally->sides.count == 1;

	mx_table_add_row(table, &style);
	mx_listing_add_cells(&self->listing, entry);
	if (one_side)
		mx_table_add_real(
			table, life > 0 ? 100 * (double)entry->inclusive[self->wait] / life : NAN);
	mx_table_add_text(table, name);
	mx_table_add_number(table, style.level - 1);
	mx_table_add_number(table,
			    pool->node && one_side
				    ? g_array_index(self->members, PoolMembers, pool->item).count
				    : MX_NO_NUMBER);
	for (int i = 0; i < 4; i++)
		mx_table_add_text(table, fields[i]);
}

static void add_place(WaitReport *self, const MxEntry *entry, const MxEntry *pool, bool has_sibling)
{
	const MxNode *nodes = self->places->nodes, *call = &nodes[nodes[entry->item].parent];
	const char *label =
		mx_label_text(self->analysis->profile->recorded, nodes[entry->item].item);
	g_autofree char *function =
		mx_analysis_function_name(self->analysis, nodes[call->parent].item);
	const char *callee = call->item ? mx_function_name(self->analysis->profile->catalog,
							   call->item, MX_NAME_SHORT)
					: NULL;
	g_autoptr(GString) name = g_string_new(function);

	if (callee)
		g_string_append_printf(name, " in %s", callee);
	if (*label)
		g_string_append_printf(name, " [%s]", label);
	add_row(self, entry, pool, name->str,
		(const char *[]){ mx_grouping_group(self->pools, pool->item)->name, function,
				  callee, *label ? label : NULL },
		(MxRowStyle){ .level = 3, .has_sibling_below = has_sibling });
}

/* Spares people the smallest places, and the places of a pool if none of them is a real function.
 */
static uint32_t abridge(const WaitReport *self, GArray *places, int64_t total)
{
	const MxNode *nodes = self->places->nodes;
	uint32_t shown = 0;
	bool named = false;

	for (; shown < MIN(places->len, DEFAULT_SITES); shown++) {
		const MxEntry *place = &g_array_index(places, MxEntry, shown);
		uint32_t function = nodes[nodes[nodes[place->item].parent].parent].item;

		if (shown && weigh(self, place->inclusive, self->wait) < total / SMALLEST_PART)
			break;
		named |= mx_function(self->analysis->profile->catalog, function)->object !=
			 MX_OBJECT_NONE;
	}
	if (!named)
		g_array_set_size(places, 0);
	return shown;
}

static void add_pool(WaitReport *self, const MxEntry *pool, bool has_sibling)
{
	const char *fields[4] = { mx_grouping_group(self->pools, pool->item)->name };
	int64_t members = self->tally->sides.count == 1
				  ? g_array_index(self->members, PoolMembers, pool->item).count
				  : 1;
	g_autofree char *name =
		g_strdup_printf("%s (%" G_GINT64_FORMAT " threads)", fields[0], members);
	g_autoptr(GArray) places = sorted_children(self, pool->node);
	uint32_t most = self->is_brief ? abridge(self, places, weigh(self, pool->inclusive, self->wait)) : self->analysis->limit ?: UINT32_MAX;
	g_autofree int64_t *rest = g_new0(int64_t, self->tally->events);

	add_row(self, pool, pool, members > 1 ? name : fields[0], fields,
		(MxRowStyle){ .level = 2, .has_sibling_below = has_sibling });
	for (guint i = 0; i < places->len; i++) {
		const MxEntry *place = &g_array_index(places, MxEntry, i);

		if (i < most)
			add_place(self, place, pool, i + 1 < places->len);
		else
			mx_weights_add(rest, place->inclusive, self->tally->events);
	}
	if (places->len > most)
		add_row(self, &(MxEntry){ 0, 0, rest, rest }, pool, "<Others>", fields,
			(MxRowStyle){ .level = 3 });
}

static void start_listing(WaitReport *self)
{
	static const MxColumn columns[] = {
		{ "percent_of_wall", "% of Their Time", .type = MX_COLUMN_REAL },
		{ .key = "name", .heading = "Name" },
		{ .key = "depth", .type = MX_COLUMN_INTEGER },
		{ .key = "threads", .type = MX_COLUMN_INTEGER },
		{ .key = "pool" },
		{ .key = "function" },
		{ .key = "call" },
		{ .key = "label" },
	};
	g_autoptr(GArray) metrics = g_array_new(FALSE, FALSE, sizeof(MxMetric));
	MxTable *table = mx_table_new(MX_LAYOUT_METRICS);
	size_t skipped = self->tally->sides.count > 1;

	g_array_append_vals(metrics, &(MxMetric){ .event = self->wait, .value = true }, 1);
	for (MxWaitCause cause = 0; cause < MX_WAIT_CAUSES; cause++) {
		MxMetric metric = { .event = mx_profile_cause_event(self->analysis->profile, cause),
				    .value = true };

		if (metric.event < MX_MAX_EVENTS)
			g_array_append_val(metrics, metric);
	}
	self->listing =
		mx_listing_adopt(self->analysis, MX_LISTING_GROUPS, table, metrics, self->tally);
	for (guint i = 0; i < table->columns->len; i++) {
		MxColumn *column = &g_array_index(table->columns, MxColumn, i);

		/* A row has the waits of what its function calls, too. */
		if (column->heading)
			column->heading = strchr(column->heading, ' ') + 1;
	}
	mx_table_set_title(table, "Where threads wait, the busiest threads first");
	mx_table_add_columns(table, columns + skipped, G_N_ELEMENTS(columns) - skipped);
}

static MxTable *list_pools(WaitReport *self)
{
	g_autoptr(GArray) pools = sorted_children(self, 0);
	MxEntry total = mx_entry_of_node(self->tally, 0);
	guint shown = MIN(pools->len, self->analysis->limit ?: UINT32_MAX);

	start_listing(self);
	add_row(self, &total, &total, "<Total>", (const char *[4]){ 0 },
		(MxRowStyle){ .level = 1 });
	for (guint i = 0; i < shown; i++)
		add_pool(self, &g_array_index(pools, MxEntry, i), i + 1 < shown);
	return mx_listing_finish(&self->listing);
}

static MxTable *report_waits(MxCall *call, GError **error)
{
	MxAnalysis *analysis = call->analysis;
	const MxProfile *profile = analysis->profile;
	g_autoptr(MxGrouping) pools = mx_require_waits(profile, error)
					      ? mx_grouping_new(analysis, &mx_group_by_pool, error)
					      : NULL;

	if (!pools)
		return NULL;

	g_autoptr(MxWaitSites) sites = mx_wait_sites_new(analysis);
	g_autoptr(MxTree) places = mx_tree_new();
	g_autoptr(GArray) members = g_array_new(FALSE, TRUE, sizeof(PoolMembers));
	WaitReport self = { analysis,
			    pools,
			    sites,
			    places,
			    members,
			    mx_profile_cpu_event(profile),
			    .wait = mx_profile_wait_event(profile) };
	g_autoptr(MxTally) tally = mx_query_paths(analysis, path_of, &self, error);

	self.tally = tally;
	self.is_brief = !analysis->limit && call->frontend->render == mx_render_text;
	return tally ? list_pools(&self) : NULL;
}

const MxCommand mx_command_waits = {
	.section = "Waits and locks",
	.name = "waits",
	.help = "Show where each pool of threads waits, and for what",
	.report = report_waits,
};
