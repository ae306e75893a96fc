#include "display/web/classes.h"

#include "common/format/waits.h"
#include "display/analysis/compilations.h"
#include "display/model/events.h"
#include "display/table/export/metadata.h"
#include "display/table/json.h"

typedef struct {
	const char *title;
	const char *variable; /* of page/theme.css */
	const char *key;      /* in the reports, or NULL */
} ClassStyle;

static json_t *describe_style(const ClassStyle *style)
{
	return json_pack("{sossss*}", "title", mx_json_text(style->title), "variable",
			 style->variable, "key", style->key);
}

static json_t *list_styles(const ClassStyle *styles, size_t count)
{
	json_t *list = json_array();

	for (size_t i = 0; i < count; i++)
		json_array_append_new(list, describe_style(&styles[i]));
	return list;
}

MxShownTier mx_shown_tier(const MxProfile *profile, const MxCode *code, bool inlined)
{
	if (code->type == MX_CODE_INTERPRETER)
		return MX_SHOWN_INTERPRETER;
	if (code->type != MX_CODE_COMPILED || !mx_code_is_compilation(profile, code))
		return MX_SHOWN_OTHER;
	if (code->tier >= MX_TIER_C2)
		return inlined ? MX_SHOWN_C2_INLINED : MX_SHOWN_C2;
	return inlined ? MX_SHOWN_C1_INLINED : MX_SHOWN_C1;
}

static json_t *list_categories(void)
{
	static const char *const variables[MX_CATEGORIES] = {
		[MX_CATEGORY_OTHER] = "--other",     [MX_CATEGORY_NATIVE] = "--native",
		[MX_CATEGORY_MANAGED] = "--managed", [MX_CATEGORY_GENERATED] = "--generated",
		[MX_CATEGORY_RUNTIME] = "--vm",      [MX_CATEGORY_KERNEL] = "--kernel",
	};
	ClassStyle styles[MX_CATEGORIES];

	for (int i = 0; i < MX_CATEGORIES; i++)
		styles[i] = (ClassStyle){ mx_category_names[i], variables[i], NULL };
	return list_styles(styles, MX_CATEGORIES);
}

/* A thread's row stacks its CPU time, and then its waits in this order. */
static void add_events(json_t *classes, const MxProfile *profile)
{
	static const struct {
		MxWaitCause cause;
		ClassStyle style;
	} waits[] = {
		{ MX_WAIT_CPU, { "Waits for a CPU", "--waitcpu", NULL } },
		{ MX_WAIT_IO, { "I/O", "--waitio", NULL } },
		{ MX_WAIT_LOCK, { "Lock", "--waitlock", NULL } },
		{ MX_WAIT_OTHER, { "Other wait", "--waitother", NULL } },
		{ MX_WAIT_SLEEP, { "Sleep", "--waitsleep", NULL } },
	};
	unsigned cpu = mx_profile_cpu_event(profile);
	json_t *events = json_array(), *states = json_array();

	if (cpu != MX_MAX_EVENTS)
		json_array_append_new(states, json_integer(cpu));
	for (guint i = 0; i < profile->events->len; i++) {
		const MxEventType *type = profile->events->pdata[i];

		json_array_append_new(
			events, describe_style(&(ClassStyle){ type->title, "--native", NULL }));
	}
	for (size_t i = 0; i < G_N_ELEMENTS(waits); i++) {
		unsigned event = mx_profile_cause_event(profile, waits[i].cause);

		if (event == MX_MAX_EVENTS)
			continue;
		json_array_set_new(events, event, describe_style(&waits[i].style));
		json_array_append_new(states, json_integer(event));
	}
	json_object_update_new(
		classes, json_pack("{sisoso}", "cpu", cpu, "events", events, "states", states));
}

json_t *mx_classes_json(const MxProfile *profile)
{
	static const ClassStyle tiers[] = {
		[MX_SHOWN_OTHER] = { "Not Java", "--other", NULL },
		[MX_SHOWN_INTERPRETER] = { "Interpreter", "--interpreter", NULL },
		[MX_SHOWN_C1] = { "C1", "--c1", NULL },
		[MX_SHOWN_C2] = { "C2", "--c2", NULL },
		[MX_SHOWN_C1_INLINED] = { "Inlined by C1", "--c1-inlined", NULL },
		[MX_SHOWN_C2_INLINED] = { "Inlined by C2", "--c2-inlined", NULL },
	};
	static const ClassStyle work[MX_SHOWN_WORK_KINDS] = {
		[MX_WORK_INTERPRETER] = { "Interpreter", "--interpreter", "interpreter" },
		[MX_WORK_C1] = { "C1", "--c1", "c1" },
		[MX_WORK_C2] = { "C2", "--c2", "c2" },
		[MX_WORK_NATIVE] = { "Native", "--native", "native" },
		[MX_WORK_COMPILER] = { "Compiler", "--compiler", "compilers" },
		[MX_WORK_GC] = { "GC", "--gc", "gc" },
		[MX_WORK_VM] = { "VM", "--vm", "vm" },
		[MX_WORK_UNSAMPLED] = { "Unsampled", "--other", "unsampled" },
		[MX_SHOWN_PYTHON] = { "Python", "--managed", NULL },
		[MX_SHOWN_KERNEL] = { "Kernel", "--kernel", NULL },
	};
	json_t *classes = json_pack("{sososo}", "categories", list_categories(), "tiers",
				    list_styles(tiers, G_N_ELEMENTS(tiers)), "work",
				    list_styles(work, G_N_ELEMENTS(work)));

	add_events(classes, profile);
	return classes;
}

json_t *mx_resource_kind_json(const char *resource)
{
	static const ClassStyle resources[] = {
		{ "the CPUs", "--native", "cpu" },   { "memory", "--compiler", "memory" },
		{ "the disks", "--kernel", "disk" }, { "the network", "--vm", "network" },
		{ "the cgroup", "--gc", "cgroup" },  { "the hardware", "--generated", "hardware" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(resources); i++)
		if (g_str_equal(resource, resources[i].key))
			return describe_style(&resources[i]);
	return describe_style(&(ClassStyle){ resource, "--other", resource });
}
