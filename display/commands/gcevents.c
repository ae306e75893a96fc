#include "display/commands/command.h"
#include "display/table/history.h"

/* @context has the index, among all pauses, of each process's first. */
static size_t pause_of(const MxThread *thread, const MxSample *sample, void *context)
{
	const size_t *firsts = context;
	uint32_t number = mx_process_gc_pause(thread->process, sample->time);

	return number ? firsts[thread->process->index] + number - 1 : SIZE_MAX;
}

static const MxPauseRecord *pause_at(const MxMoment *moment)
{
	return &g_array_index(moment->process->gc_pauses, MxPauseRecord, moment->item);
}

static GArray *list_pauses(const MxProfile *profile, size_t *firsts)
{
	GArray *moments = g_array_new(FALSE, FALSE, sizeof(MxMoment));

	for (guint i = 0; i < profile->processes->len; i++) {
		MxMoment moment = { .process = profile->processes->pdata[i] };

		firsts[i] = moments->len;
		for (; moment.item < moment.process->gc_pauses->len; moment.item++) {
			moment.time = pause_at(&moment)->time;
			g_array_append_val(moments, moment);
		}
	}
	return moments;
}

static MxTable *report_gcevents(MxCall *call, GError **error)
{
	static const MxColumn columns[] = {
		{ .key = "gcevent", .heading = "GC", .type = MX_COLUMN_INTEGER },
		{ .key = "time", .heading = "Time", .type = MX_COLUMN_SECONDS },
		{ .key = "duration", .heading = "Duration", .type = MX_COLUMN_SECONDS },
		{ .key = "cpu", .heading = "CPU", .type = MX_COLUMN_SECONDS },
		{ .key = "name", .heading = "Name" },
		{ .key = "reach", .heading = "Reach", .type = MX_COLUMN_SECONDS },
	};
	MxAnalysis *analysis = call->analysis;

	if (!mx_require_jvm(analysis->profile, error))
		return NULL;

	g_autofree size_t *firsts = g_new(size_t, analysis->profile->processes->len);
	g_autoptr(GArray) moments = list_pauses(analysis->profile, firsts);
	g_autofree int64_t *times = mx_query_cpu(analysis, pause_of, firsts, moments->len, error);

	if (!times || !mx_query_moments(analysis, moments, error))
		return NULL;

	MxTable *table = mx_table_new(MX_LAYOUT_LIST);

	mx_table_set_title(table, "Pauses for garbage collection: %u", moments->len);
	mx_history_add_process_columns(table, analysis->profile);
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0; i < moments->len && mx_history_wants_row(table, analysis); i++) {
		const MxMoment *moment = &g_array_index(moments, MxMoment, i);

		mx_table_add_row(table, NULL);
		mx_history_add_process(table, moment->process);
		mx_table_add_number(table, (int64_t)moment->item + 1);
		mx_table_add_number(table, moment->time);
		mx_table_add_number(
			table, (int64_t)(pause_at(moment)->duration - pause_at(moment)->reach));
		mx_table_add_number(table, times[firsts[moment->process->index] + moment->item]);
		mx_table_add_text(table, pause_at(moment)->name);
		mx_table_add_number(table, (int64_t)pause_at(moment)->reach ?: MX_NO_NUMBER);
	}
	return mx_history_sort(table, analysis, call->command->name);
}

const MxCommand mx_command_gcevents = {
	.name = "gcevents",
	.help = "List the JVM's pauses for garbage collection",
	.flags = MX_COMMAND_PER_SIDE,
	.report = report_gcevents,
};
