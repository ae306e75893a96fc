#include "collect/probe/counters/list.h"

#include "collect/probe/counters/counter.h"

static void list_common(GString *text, bool hardware)
{
	for (const MxCommonEvent *common = mx_common_events; common->name; common++) {
		g_autoptr(MxCounter) counter = mx_counter_new(common->name, NULL);
		g_autoptr(GError) error = NULL;
		struct perf_event_attr attr;

		if (!counter || mx_counter_is_hardware(counter) != hardware)
			continue;
		if (mx_counter_try(counter, &attr, &error))
			g_string_append_printf(text, "  %-24s %-6s %8" G_GINT64_FORMAT "  %s%s\n",
					       common->name, common->alias ?: "", common->period,
					       common->help,
					       attr.exclude_kernel ? ", in user mode" : "");
		else if (!hardware)
			g_string_append_printf(text, "  %-24s not available: %s\n", common->name,
					       error->message);
	}
}

static void list_preset(GString *text, const char *name, bool (*add)(GPtrArray *, GError **))
{
	g_autoptr(GPtrArray) counters =
		g_ptr_array_new_with_free_func((GDestroyNotify)mx_counter_free);

	if (!add(counters, NULL))
		return;
	g_string_append_printf(text, "  %-24s", name);
	for (guint i = 0; i < counters->len; i++)
		g_string_append_printf(text, " %s", ((MxCounter *)counters->pdata[i])->event);
	g_string_append_c(text, '\n');
}

char *mx_counters_list(void)
{
	GString *text = g_string_new("Usage: mx collect -h EVENT[,PERIOD]... PROGRAM\n"
				     "A period is the number of events for each sample, or on, hi "
				     "or lo.\n\n");
	g_autoptr(GError) lack = NULL;

	if (mx_event_works("instructions", &lack)) {
		g_string_append(text, "Hardware events, with their aliases and periods:\n");
		list_common(text, true);
	} else {
		g_string_append_printf(text, "No hardware events: %s.\n", lack->message);
	}
	g_string_append(text, "\nSoftware events, with their periods:\n");
	list_common(text, false);
	g_string_append(text, "\nPresets:\n");
	list_preset(text, "auto", mx_preset_general);
	if (!lack) {
		list_preset(text, "topdown", mx_preset_topdown);
		mx_pfm_list(text);
	}
	return g_string_free(text, FALSE);
}

char *mx_counters_that_work(void)
{
	GString *text = g_string_new(NULL);

	for (const MxCommonEvent *common = mx_common_events; common->name; common++)
		if (mx_event_works(common->name, NULL))
			g_string_append_printf(text, "%s%s", text->len ? ", " : "", common->name);
	return g_string_free(text, FALSE);
}
