/* The report of which thread woke which. */
#include "display/analysis/group/keys.h"
#include "display/analysis/waits/states.h"
#include "display/analysis/waits/wakers.h"
#include "display/commands/command.h"

typedef struct {
	const MxGroup *woken, *waker; /* the waker is NULL if it is outside */
	int64_t count, waited;
} WakeupPair;

typedef struct {
	const MxWakers *wakers;
	MxGrouping *grouping;
	MxTree *keys;  /* paths of the woken's item, and one more than the waker's */
	GArray *pairs; /* WakeupPair, by key; the first is the total */
	int64_t first;
} WakeupCount;

/* The key does not look at the sample, and a grouping has room for all threads. */
static const MxGroup *group_of(const WakeupCount *self, const MxThread *thread)
{
	GError *failure = NULL;
	const MxGroup *group =
		thread ? mx_grouping_find(self->grouping, thread, NULL, &failure) : NULL;

	g_assert_no_error(failure);
	return group;
}

static void count_wakeup(const MxThread *thread, const MxStateSpan *span, void *context)
{
	const WakeupCount *self = context;
	const MxSwitch *at = span->start;

	if (!at || at[-1].state != MX_THREAD_BLOCKED || !thread->process->experiment->has_wakeups)
		return;

	const MxGroup *woken = group_of(self, thread);
	MxWaker cause = mx_waker_of(self->wakers, thread, at);
	const MxGroup *waker = group_of(self, cause.thread);
	uint32_t key = mx_tree_child(self->keys, mx_tree_child(self->keys, 0, woken->item),
				     waker ? waker->item + 1 : 0);
	WakeupPair *total = (WakeupPair *)g_array_set_size(self->pairs, self->keys->count)->data;
	int64_t waited = MAX(cause.time - MAX(at[-1].time, self->first), 0);

	total[key] = (WakeupPair){ woken, waker, total[key].count + 1, total[key].waited };
	mx_time_add(&total[key].waited, waited);
	total->count++;
	mx_time_add(&total->waited, waited);
}

static int compare_pairs(const void *a, const void *b)
{
	const WakeupPair *first = a, *second = b;

	return (first->count < second->count) - (first->count > second->count)
		       ?: (first->waited < second->waited) - (first->waited > second->waited);
}

static MxTable *list_pairs(const MxCall *call, const GArray *pairs)
{
	const WakeupPair *total = (WakeupPair *)pairs->data;
	const WakeupPair *end = total + MIN(pairs->len, call->analysis->limit ?: UINT32_MAX);
	const MxColumn columns[] = {
		{ "wakeups", "Wakeups", .type = MX_COLUMN_INTEGER },
		{ "waited", "Waited sec.", .type = MX_COLUMN_SECONDS },
		{ .key = "name", .heading = "Woken" },
		{ .key = "waker", .heading = "By" },
	};
	MxTable *table = mx_table_new(MX_LAYOUT_LIST);

	mx_table_set_title(table, "Which thread woke which");
	table->legend =
		"<Outside> is a timer, a device, a process that was not recorded, or not known.";
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (const WakeupPair *pair = total; pair < end && (pair == total || pair->count); pair++) {
		mx_table_add_row(table, NULL);
		mx_table_add_number(table, pair->count);
		mx_table_add_number(table, pair->waited);
		mx_table_add_text(table, pair->woken ? pair->woken->name : "<Total>");
		mx_table_add_text(table, pair->waker   ? pair->waker->name
					 : pair->woken ? "<Outside>"
						       : NULL);
	}
	return table;
}

static MxTable *report_wakeups(MxCall *call, GError **error)
{
	MxAnalysis *analysis = call->analysis;
	g_autoptr(MxGrouping) grouping =
		mx_require_wakeups(analysis, error)
			? mx_grouping_new(analysis, &mx_group_by_thread, error)
			: NULL;
	g_autoptr(MxTree) keys = mx_tree_new();
	g_autoptr(GArray) pairs = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(WakeupPair)), 1);
	WakeupCount count = { mx_wakers(analysis), grouping, keys, pairs, 0 };

	mx_analysis_clip(analysis, &count.first, &(int64_t){ INT64_MAX });
	if (!grouping ||
	    !mx_states_scan(analysis, analysis->selection, count_wakeup, &count, error))
		return NULL;
	g_array_sort(pairs, compare_pairs);
	return list_pairs(call, pairs);
}

const MxCommand mx_command_wakeups = {
	.name = "wakeups",
	.help = "Show which thread woke which, and how long that had waited",
	.flags = MX_COMMAND_PER_SIDE,
	.report = report_wakeups,
};
