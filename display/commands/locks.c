/* The report of the locks that threads waited for. */
#include <inttypes.h>

#include "display/analysis/trace/chains.h"
#include "display/analysis/trace/lock.h"
#include "display/commands/command.h"
#include "display/table/format.h"
#include "display/table/traces/captions.h"

typedef struct {
	const MxAnalysis *analysis;
	const MxLocks *locks;
	const MxChains *chains;
	MxEventSet times, counts;
	bool has_processes; /* more than one has such a lock */
} LockReport;

static const MxColumn columns[] = {
	{ .key = "time", .heading = "Wait Time", .type = MX_COLUMN_SECONDS, .percent = true },
	{ .key = "count", .heading = "Wait Count", .type = MX_COLUMN_INTEGER },
	{ .key = "threads", .heading = "Threads", .type = MX_COLUMN_INTEGER },
	{ .key = "name", .heading = "Name" },
	{ .key = "kind" },
	{ .key = "address" },
	{ .key = "variable" },
	{ .key = "pid", .type = MX_COLUMN_INTEGER },
};

static const MxColumn stack_columns[] = {
	{ .key = "time", .heading = "Wait Time", .type = MX_COLUMN_SECONDS },
	{ .key = "count", .heading = "Wait Count", .type = MX_COLUMN_INTEGER },
	{ .key = "name", .heading = "Name" },
	{ .key = "stack", .heading = "Stack", .type = MX_COLUMN_LINES },
};

static char *name_lock(const LockReport *report, const MxLock *lock)
{
	g_autofree char *address = mx_lock_address(lock);
	g_autofree char *variable = mx_lock_variable(lock);
	GString *name = g_string_new(lock->kind);

	if (address)
		g_string_append_printf(name, " %s", variable ?: address);
	if (report->has_processes)
		g_string_append_printf(name, " (%s, PID=%" PRId64 ")", lock->process->info.name,
				       lock->process->info.pid);
	return g_string_free(name, FALSE);
}

static int64_t time_of(const LockReport *report, const MxEntry *entry)
{
	return mx_trace_sum(report->chains->tally, entry->exclusive, 0, report->times);
}

/* The waits of a runtime are sampled, and so not counted. */
static int64_t count_of(const LockReport *report, const MxEntry *entry)
{
	return mx_trace_sum(report->chains->tally, entry->exclusive, 0, report->counts)
		       ?: MX_NO_NUMBER;
}

static void sort(const LockReport *report, GArray *entries)
{
	mx_trace_sort(report->analysis, report->chains->tally, entries, report->counts,
		      report->times);
}

static void add_lock(const LockReport *report, MxTable *table, const MxEntry *entry)
{
	const MxLock *lock = mx_lock(report->locks, entry->item);
	g_autofree char *name = name_lock(report, lock);
	g_autofree char *address = mx_lock_address(lock);
	g_autofree char *variable = mx_lock_variable(lock);

	mx_table_add_row(table, NULL);
	mx_table_add_number(table, time_of(report, entry));
	mx_table_add_number(table, count_of(report, entry));
	mx_table_add_number(table, lock->threads);
	mx_table_add_text(table, name);
	mx_table_add_text(table, lock->kind);
	mx_table_add_text(table, address);
	mx_table_add_text(table, variable);
	mx_table_add_number(table, lock->process->info.pid);
}

static void add_total(const LockReport *report, MxTable *table, const GArray *entries)
{
	const MxTally *tally = report->chains->tally;
	g_autofree int64_t *weights = g_new0(int64_t, tally->events);
	MxEntry total = { .exclusive = weights };

	for (guint i = 0; i < entries->len; i++)
		mx_weights_add(weights, g_array_index(entries, MxEntry, i).exclusive,
			       tally->events);
	g_array_index(table->columns, MxColumn, 0).total = time_of(report, &total);
	mx_table_add_row(table, NULL);
	mx_table_add_number(table, time_of(report, &total));
	mx_table_add_number(table, count_of(report, &total));
	mx_table_add_number(table, MX_NO_NUMBER);
	mx_table_add_text(table, "<Total>");
	for (int i = 0; i < 3; i++)
		mx_table_add_text(table, NULL);
	mx_table_add_number(table, MX_NO_NUMBER);
}

static void add_stack(const LockReport *report, MxTable *table, const MxEntry *entry)
{
	g_autoptr(GPtrArray) frames = mx_chains_frames(report->chains, entry->node);
	g_autofree char *name = name_lock(report, mx_lock(report->locks, entry->item));
	g_autofree char *seconds = mx_captions_seconds(time_of(report, entry));
	g_autoptr(GString) captions = g_string_new(NULL);
	int64_t count = count_of(report, entry);

	mx_table_add_row(table, NULL);
	mx_table_add_number(table, time_of(report, entry));
	mx_table_add_number(table, count);
	mx_table_add_text(table, name);
	mx_table_add_lines(table, frames);
	if (count == MX_NO_NUMBER)
		mx_captions_add(captions, "%s: Wait Time=%s (secs.)", name, seconds);
	else
		mx_captions_add(captions, "%s: Wait Time=%s (secs.)  Wait Count=%" PRId64, name,
				seconds, count);
	for (guint i = 0; i < frames->len; i++)
		mx_captions_add(captions, "  %s", (char *)frames->pdata[i]);
	mx_captions_attach(table, captions);
}

/* The item of an entry is its lock, among the stacks too. */
static void add_class(const LockReport *report, bool is_exclusive, MxTable *table,
		      MxTable *stack_table)
{
	const MxTally *tally = report->chains->tally;
	g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(MxEntry));
	g_autoptr(GArray) stacks = g_array_new(FALSE, FALSE, sizeof(MxEntry));

	for (uint32_t node = 1; node < tally->count; node += tally->nodes[node].size) {
		MxEntry entry = mx_entry_of_node(tally, node);
		guint first = stacks->len;

		if (!entry.item || mx_lock(report->locks, entry.item)->is_exclusive != is_exclusive)
			continue;
		g_array_append_val(entries, entry);
		mx_chains_list(report->chains, node, report->times | report->counts, stacks);
		for (guint i = first; i < stacks->len; i++)
			g_array_index(stacks, MxEntry, i).item = entry.item;
	}
	sort(report, entries);
	sort(report, stacks);
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	mx_table_add_columns(stack_table, stack_columns, G_N_ELEMENTS(stack_columns));
	if (!report->counts)
		g_array_index(table->columns, MxColumn, 1).heading = NULL;
	if (is_exclusive || entries->len)
		add_total(report, table, entries);
	for (guint i = 0; i < entries->len && mx_table_has_room(table, report->analysis->limit);
	     i++)
		add_lock(report, table, &g_array_index(entries, MxEntry, i));
	for (guint i = 0;
	     i < stacks->len && mx_table_has_room(stack_table, report->analysis->limit); i++)
		add_stack(report, stack_table, &g_array_index(stacks, MxEntry, i));
}

static bool has_processes(const MxLocks *locks, const MxTally *tally)
{
	const MxProcess *last = NULL;

	for (uint32_t node = 1; node < tally->count; node += tally->nodes[node].size) {
		uint32_t number = tally->nodes[node].item;
		const MxProcess *process = number ? mx_lock(locks, number)->process : last;

		if (last && process != last)
			return true;
		last = process;
	}
	return false;
}

static MxTable *report_locks(MxCall *call, GError **error)
{
	MxAnalysis *analysis = call->analysis;
	g_autoptr(MxLocks) locks = mx_locks_new(analysis->profile, error);
	/* The steps of a wait inside the C library would split one call into several stacks. */
	g_auto(MxChains) chains = { .trims_libc = analysis->mode == MX_VIEW_USER };

	if (!locks || !mx_chains_query(&chains, analysis, mx_locks_classify, locks, error))
		return NULL;

	LockReport report = { analysis,
			      locks,
			      &chains,
			      mx_locks_times(locks),
			      mx_locks_counts(locks),
			      has_processes(locks, chains.tally) };
	MxTable *table = mx_table_new(MX_LAYOUT_METRICS);
	MxTable *stacks = mx_table_add_section(table, "stacks", MX_LAYOUT_CAPTIONS);
	MxTable *signals = mx_table_add_section(table, "signals", MX_LAYOUT_METRICS);

	mx_table_set_title(table, "Contention: waits for a lock that another thread held");
	add_class(&report, true, table, stacks);
	mx_table_set_title(signals, "Waits for a signal from another thread, as when one is idle");
	add_class(&report, false, signals,
		  mx_table_add_section(table, "signal_stacks", MX_LAYOUT_CAPTIONS));
	if (mx_locks_untraced_time(locks))
		mx_table_add_preamble(
			table,
			"Left out: %s s in native locks, which 'mx collect -s on' tells apart",
			mx_format_rounded(MX_COLUMN_SECONDS, mx_locks_untraced_time(locks)).text);
	return table;
}

const MxCommand mx_command_locks = {
	.name = "locks",
	.help = "Show the locks that threads waited for, and the stacks that did",
	.flags = MX_COMMAND_PER_SIDE,
	.report = report_locks,
};
