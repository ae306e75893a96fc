/* The history of one Java method. */
#include "display/commands/command.h"
#include "display/model/frames.h"
#include "display/table/history.h"

typedef struct {
	MxAnalysis *analysis;
	const MxRecorded *recorded;
	bool *wanted; /* by recorded method */
	MxCodeTimes *times;
} MethodHistory;

static bool *find_methods(MxCall *call, GError **error)
{
	MxProfile *profile = call->analysis->profile;
	g_autofree bool *wanted = g_new0(bool, profile->recorded->methods->len);
	bool any = false;

	for (guint i = 1; i < profile->recorded->methods->len; i++) {
		wanted[i] = mx_method(profile->recorded, i)->record.runtime == MX_RUNTIME_HOTSPOT &&
			    mx_analysis_is_called(call->analysis, mx_method_function(profile, i),
						  call->arguments[0]);
		any |= wanted[i];
	}
	if (any)
		return g_steal_pointer(&wanted);
	mx_fail(error, MX_ERROR_USAGE, "no sampled or compiled Java method is called '%.200s'",
		call->arguments[0]);
	return NULL;
}

static const MxFrame *running_frame(const MethodHistory *self, uint32_t stack)
{
	return mx_frame(self->recorded, self->times->work->stacks[stack].frame);
}

static void add_interpreted(const MethodHistory *self, MxTable *table)
{
	const MxRecorded *recorded = self->recorded;
	g_autofree int64_t *times = g_new0(int64_t, recorded->methods->len);
	g_autofree uint32_t *processes = g_new0(uint32_t, recorded->methods->len);

	for (guint i = 0; i < recorded->stacks->len; i++) {
		const MxFrame *frame = running_frame(self, i);
		uint32_t method = mx_frame_method(recorded, frame);

		if (method && self->times->work->stacks[i].kind == MX_WORK_INTERPRETER) {
			times[method] += self->times->by_stack[i];
			processes[method] = mx_code(recorded, frame->owner)->process;
		}
	}
	for (guint i = 0; i < recorded->methods->len; i++)
		if (self->wanted[i] && times[i])
			mx_history_add_interpreter(
				table, self->analysis,
				self->analysis->profile->processes->pdata[processes[i]], i,
				times[i]);
}

static bool has_inlined(const MethodHistory *self, const MxFrame *frame)
{
	for (const MxScope *scope = mx_scope(self->recorded, frame->scope); scope->parent;
	     scope = mx_scope(self->recorded, scope->parent))
		if (self->wanted[scope->method])
			return true;
	return false;
}

/* For each code, the time in the copies of the method that are inlined in it; -1 without one. */
static int64_t *measure_inlined(const MethodHistory *self)
{
	const MxRecorded *recorded = self->recorded;
	int64_t *times = g_new(int64_t, recorded->codes->len);
	g_autofree bool *inlined = g_new0(bool, recorded->frames->len);

	for (guint i = 0; i < recorded->codes->len; i++)
		times[i] = -1;
	for (guint i = 0; i < recorded->frames->len; i++)
		if ((inlined[i] = has_inlined(self, mx_frame(recorded, i))))
			times[mx_frame(recorded, i)->owner] = 0;
	for (guint i = 0; i < recorded->stacks->len; i++)
		if (inlined[self->times->work->stacks[i].frame])
			times[running_frame(self, i)->owner] += self->times->by_stack[i];
	return times;
}

/* Times are known to some milliseconds, and a hot method can climb all tiers in fewer. */
static int compare_versions(const void *a, const void *b, void *recorded)
{
	uint32_t first = mx_code(recorded, ((const MxMoment *)a)->item)->process;
	uint32_t second = mx_code(recorded, ((const MxMoment *)b)->item)->process;

	return (first > second) - (first < second) ?: mx_compilations_compare_ids(a, b, recorded);
}

/* A version that ran in the selection belongs to it, whenever it was compiled. */
static GArray *list_versions(const MethodHistory *self, GError **error)
{
	g_autoptr(GArray) selected = mx_compilations_select(self->analysis, error);
	g_autofree bool *listed = g_new0(bool, self->recorded->codes->len);

	if (!selected)
		return NULL;
	for (guint i = 0; i < selected->len; i++)
		listed[g_array_index(selected, MxMoment, i).item] = true;
	for (guint i = 0; i < self->recorded->codes->len; i++) {
		const MxCode *code = mx_code(self->recorded, i);

		if (!listed[i] && self->times->running[i] &&
		    mx_code_is_compilation(self->analysis->profile, code))
			g_array_append_vals(selected, &(MxMoment){ .time = code->begun, .item = i },
					    1);
	}
	g_array_sort_with_data(selected, compare_versions, (void *)self->recorded);
	return g_steal_pointer(&selected);
}

static void add_versions(const MethodHistory *self, const GArray *versions, MxTable *table)
{
	g_autofree int64_t *inlined = measure_inlined(self);
	MxTable *callers = mx_table_add_section(table, "inlined", MX_LAYOUT_LIST);

	mx_table_set_title(callers, "Seen inlined in these, where Running is its own part");
	mx_history_add_code_columns(callers, self->analysis->profile, false);
	for (guint i = 0; i < versions->len; i++) {
		uint32_t code = g_array_index(versions, MxMoment, i).item;

		if (self->wanted[mx_code(self->recorded, code)->method])
			mx_history_add_code(table, self->analysis, code, self->times);
		else if (inlined[code] >= 0)
			mx_history_add_code(callers, self->analysis, code,
					    &(MxCodeTimes){ .compiling = self->times->compiling,
							    .running = inlined });
	}
}

static bool has_traps(const MethodHistory *self, const GArray *versions)
{
	for (guint i = 0; i < versions->len; i++) {
		const MxCode *code =
			mx_code(self->recorded, g_array_index(versions, MxMoment, i).item);

		if (code->trap && self->wanted[code->method])
			return true;
	}
	return false;
}

static MxTable *report_tiers(MxCall *call, GError **error)
{
	MxAnalysis *analysis = call->analysis;
	g_autoptr(MxCodeTimes) times = mx_code_times_find(analysis, error);
	g_autofree bool *wanted = times ? find_methods(call, error) : NULL;
	MethodHistory self = { analysis, analysis->profile->recorded, wanted, times };
	g_autoptr(GArray) versions = wanted ? list_versions(&self, error) : NULL;

	if (!versions)
		return NULL;

	MxTable *table = mx_table_new(MX_LAYOUT_LIST);

	mx_table_set_title(table, "Versions of %s", call->arguments[0]);
	mx_history_add_code_columns(table, analysis->profile, has_traps(&self, versions));
	add_interpreted(&self, table);
	add_versions(&self, versions, table);
	return mx_history_sort(table, analysis, call->command->name);
}

const MxCommand mx_command_tiers = {
	.name = "tiers",
	.usage = "METHOD",
	.help = "Show a Java method's way through the JIT's tiers, and where it was inlined",
	.flags = MX_COMMAND_PER_SIDE | MX_COMMAND_REST,
	.completion = MX_COMPLETE_FUNCTION,
	.report = report_tiers,
};
