/* What the machine is made of. */
#include <math.h>

#include "display/analysis/platform/machine.h"
#include "display/table/format.h"
#include "display/table/platform/report.h"

#define MOST_NAMES 6

/* clang-format off */
#define TEXT(key, title) { key, .heading = (title) }
#define COUNT(key, title) { key, title, .type = MX_COLUMN_INTEGER }
#define FLAG(key, title) { key, title, .type = MX_COLUMN_FLAG }
#define AMOUNT(key, title, unit) { key, title, MX_COLUMN_REAL, .dimension = MX_IN_##unit }

/* The keys are those of the recording's configuration. */
static const MxColumn machine_columns[] = {
	TEXT("model", "Processor"), COUNT("sockets", "Sockets"), COUNT("cores", "Cores"),
	COUNT("threads", "Threads"), TEXT("usable_cpus", "Usable CPUs"),
	AMOUNT("memory_bytes", "Memory", BYTES), AMOUNT("swap_bytes", "Swap", BYTES), { 0 },
};

static const struct {
	const char *key, *title;
	const MxColumn *columns;
} sections[] = {
	{ "cpus", "CPUs", (const MxColumn[]){
		COUNT("cpu", "CPU"), COUNT("socket", "Socket"), COUNT("core", "Core"),
		COUNT("node", "Node"), AMOUNT("min_hz", "Slowest", HERTZ),
		AMOUNT("max_hz", "Fastest", HERTZ), TEXT("governor", "Governor"), { 0 } } },
	{ "caches", "Caches", (const MxColumn[]){
		COUNT("level", "Level"), TEXT("type", "Type"), AMOUNT("bytes", "Size", BYTES),
		COUNT("count", "Count"), { 0 } } },
	{ "nodes", "NUMA nodes", (const MxColumn[]){
		COUNT("node", "Node"), AMOUNT("memory_bytes", "Memory", BYTES), TEXT("cpus", "CPUs"),
		{ 0 } } },
	{ "disks", "Disks", (const MxColumn[]){
		TEXT("name", "Name"), AMOUNT("bytes", "Size", BYTES), FLAG("rotational", "Rotates"),
		FLAG("stacked", "Stacked"), COUNT("queue", "Queue"), TEXT("scheduler", "Scheduler"),
		TEXT("model", "Model"), { 0 } } },
	{ "interfaces", "Network interfaces", (const MxColumn[]){
		TEXT("name", "Name"), AMOUNT("bits_per_second", "Speed", BIT_RATE),
		COUNT("mtu", "MTU"), TEXT("state", "State"), FLAG("loopback", "Loopback"),
		FLAG("virtual", "Virtual"), TEXT("driver", "Driver"), { 0 } } },
	{ "pci", "PCI devices", (const MxColumn[]){
		TEXT("address", "Address"), TEXT("id", "ID"), TEXT("class", "Class"),
		COUNT("node", "Node"), TEXT("link_speed", "Link"), COUNT("link_width", "Lanes"),
		TEXT("driver", "Driver"), TEXT("name", "Name"), { 0 } } },
	{ "cgroup", "Limits of the cgroup", (const MxColumn[]){
		COUNT("version", "Version"), AMOUNT("cpu_limit", "CPUs", UNITS),
		AMOUNT("memory_limit_bytes", "Memory", BYTES),
		AMOUNT("swap_limit_bytes", "Swap", BYTES), COUNT("pids_limit", "Tasks"),
		TEXT("io_limits", "I/O"), TEXT("path", "Path"), { 0 } } },
};
/* clang-format on */

static void add_columns(MxTable *table, const MxColumn *columns)
{
	for (; columns->key; columns++)
		mx_table_add_columns(table, columns, 1);
}

static void add_cells(MxTable *table, const MxColumn *column, const json_t *object)
{
	for (; column->key; column++) {
		double number = mx_machine_number(object, column->key);

		if (column->type == MX_COLUMN_TEXT)
			mx_table_add_text(table, mx_machine_text(object, column->key));
		else if (column->type == MX_COLUMN_FLAG)
			mx_table_add_number(table, mx_machine_flag(object, column->key));
		else if (column->type == MX_COLUMN_REAL)
			mx_table_add_real(table, number);
		else
			mx_table_add_number(table, isnan(number) ? MX_NO_NUMBER : (int64_t)number);
	}
}

MxTable *mx_platform_add_machines(const MxPlatformReport *report, MxTable *parent)
{
	static const MxColumn columns[] = {
		TEXT("name", "Experiment"),
		TEXT("host", "Host"),
		{ "interval", "Interval (sec.)", .type = MX_COLUMN_SECONDS },
	};
	MxTable *table = mx_platform_start_list(report, parent, "machines");

	table->layout = MX_LAYOUT_RECORDS;
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	add_columns(table, machine_columns);
	for (guint i = 0; i < report->machines->len; i++) {
		const MxUsage *usage = g_array_index(report->machines, MxMachineSelection, i).usage;

		mx_platform_start_row(table, usage, MX_IN_NOTHING);
		mx_table_add_text(table, usage->experiment->path);
		mx_table_add_text(table, usage->experiment->manifest->host);
		mx_table_add_number(table, usage->interval);
		add_cells(table, machine_columns, usage->platform->configuration);
	}
	return table;
}

static void add_rows(MxTable *table, const MxUsage *usage, const MxColumn *columns)
{
	const json_t *member = json_object_get(usage->platform->configuration, table->report);
	size_t count = json_is_object(member) ? 1 : json_array_size(member);

	for (size_t i = 0; i < count; i++) {
		mx_platform_start_row(table, usage, MX_IN_NOTHING);
		add_cells(table, columns, json_array_get(member, i) ?: member);
	}
}

MxTable *mx_platform_topology(const MxPlatformReport *report, G_GNUC_UNUSED GError **error)
{
	MxTable *table = mx_platform_add_machines(report, NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
		MxTable *section = mx_platform_start_list(report, table, sections[i].key);

		mx_table_set_title(section, "%s", sections[i].title);
		add_columns(section, sections[i].columns);
		for (guint j = 0; j < report->machines->len; j++)
			add_rows(section,
				 g_array_index(report->machines, MxMachineSelection, j).usage,
				 sections[i].columns);
	}
	return table;
}

static void append_count(GString *line, const char *before, double count, const char *noun)
{
	if (count > 0)
		g_string_append_printf(line, "%s%.0f %s%s", before, count, noun,
				       count > 1 ? "s" : "");
}

static void append_amount(GString *line, const char *before, MxDimension dimension, double amount,
			  const char *after)
{
	if (amount > 0)
		g_string_append_printf(line, "%s%s%s", before,
				       mx_format_amount(dimension, amount).text, after);
}

static void append_names(GString *line, const char *before, const GPtrArray *names)
{
	g_string_append_printf(line, "%s%s", before, names->len ? "" : " none");
	for (guint i = 0; i < MIN(names->len, MOST_NAMES); i++)
		g_string_append_printf(line, " %s", (char *)names->pdata[i]);
	if (names->len > MOST_NAMES)
		g_string_append_printf(line, " and %u more", names->len - MOST_NAMES);
}

GPtrArray *mx_platform_describe_machine(const MxUsage *usage)
{
	const json_t *machine = usage->platform->configuration;
	const json_t *cgroup = json_object_get(machine, "cgroup");
	GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GString) line = g_string_new(mx_machine_text(machine, "model") ?: "Processor");

	append_count(line, ", ", mx_machine_number(machine, "sockets"), "socket");
	append_count(line, ", ", mx_machine_number(machine, "cores"), "core");
	append_count(line, ", ", mx_machine_number(machine, "threads"), "CPU");
	append_amount(line, "; ", MX_IN_BYTES, mx_machine_number(machine, "memory_bytes"), "");
	append_count(line, " in ", (double)json_array_size(json_object_get(machine, "nodes")),
		     "node");
	g_ptr_array_add(lines, g_strdup(line->str));
	append_names(g_string_truncate(line, 0), "Disks:", usage->devices[MX_DEVICE_DISK]);
	append_names(line, "; network:", usage->devices[MX_DEVICE_INTERFACE]);
	append_amount(line, "; the cgroup may use ", MX_IN_UNITS,
		      mx_machine_number(cgroup, "cpu_limit"), " CPUs");
	append_amount(line, "; the cgroup may hold ", MX_IN_BYTES,
		      mx_machine_number(cgroup, "memory_limit_bytes"), "");
	g_ptr_array_add(lines, g_strdup(line->str));
	return lines;
}
