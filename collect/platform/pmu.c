#include "collect/platform/pmu.h"

#include <stdlib.h>

#include "collect/system/sysfs.h"

/* A @term is like "umask=0x03", and its format like "config:8-15,32-55". */
static bool set_term(struct perf_event_attr *attributes, const char *directory, char *term)
{
	g_autofree char *file = g_strconcat("format/", strsep(&term, "="), NULL);
	g_autofree char *format = mx_sys_text(directory, file);
	uint64_t value = term ? strtoull(term, NULL, 0) : 1, first, last;
	char *at = format;
	const char *field = strsep(&at, ":");

	if (!at)
		return false;

	__u64 *config = g_str_equal(field, "config1")   ? &attributes->config1
			: g_str_equal(field, "config2") ? &attributes->config2
							: &attributes->config;

	while (mx_scan_range(&at, &first, &last))
		for (uint64_t bit = first; bit <= MIN(last, 63); bit++, value >>= 1)
			*config |= (value & 1) << bit;
	return true;
}

static double find_scale(const char *events, const char *name)
{
	g_autofree char *scale_file = g_strconcat(name, ".scale", NULL);
	g_autofree char *unit_file = g_strconcat(name, ".unit", NULL);
	g_autofree char *scale = mx_sys_text(events, scale_file);
	g_autofree char *unit = mx_sys_text(events, unit_file);

	return g_ascii_strtod(scale ?: "1", NULL) * (g_strcmp0(unit, "MiB") ? 1 : 1 << 20);
}

static void add_event(const char *directory, const char *events, const char *name, GArray *found)
{
	g_autofree char *terms = mx_sys_text(events, name);
	g_autofree char *cpus = mx_sys_text(directory, "cpumask");
	MxPmuEvent event = { .attributes.type = mx_sys_number(directory, "type"),
			     .scale = find_scale(events, name) };
	uint64_t first, last;

	if (!terms || !cpus)
		return;
	for (char *at = terms; at;)
		if (!set_term(&event.attributes, directory, strsep(&at, ",")))
			return;
	for (char *at = cpus; mx_scan_range(&at, &first, &last);)
		for (event.cpu = (int)first; event.cpu <= (int)last; event.cpu++)
			g_array_append_val(found, event);
}

void mx_pmu_find(const char *sys, const char *pmu, const char *name, GArray *events)
{
	g_autofree char *devices = g_build_filename(sys, "bus/event_source/devices", NULL);
	g_autoptr(GPtrArray) pmus = mx_sys_list(devices, pmu);

	for (guint i = 0; i < pmus->len; i++) {
		g_autofree char *directory = g_build_filename(devices, pmus->pdata[i], NULL);
		g_autofree char *listed = g_build_filename(directory, "events", NULL);
		g_autoptr(GPtrArray) names = mx_sys_list(listed, name);

		for (guint j = 0; j < names->len; j++)
			if (!strchr(names->pdata[j], '.'))
				add_event(directory, listed, names->pdata[j], events);
	}
}
