#include "collect/platform/topology.h"

#include <stdlib.h>

static const char *class_name(unsigned long code)
{
	static const char *const names[] = {
		[0x01] = "Storage",       [0x02] = "Network",
		[0x03] = "Display",       [0x04] = "Multimedia",
		[0x05] = "Memory",        [0x06] = "Bridge",
		[0x07] = "Communication", [0x08] = "System",
		[0x09] = "Input",         [0x0b] = "Processor",
		[0x0c] = "Serial bus",    [0x0d] = "Wireless",
		[0x10] = "Encryption",    [0x11] = "Signal processing",
		[0x12] = "Accelerator",
	};

	return (code < G_N_ELEMENTS(names) ? names[code] : NULL) ?: "Other";
}

static unsigned long read_hexadecimal(const char *directory, const char *name)
{
	g_autofree char *text = mx_sys_text(directory, name);

	return strtoul(text ?: "", NULL, 16);
}

static char *load_names(const char *root)
{
	return mx_sys_text(root, "usr/share/misc/pci.ids")
		       ?: mx_sys_text(root, "usr/share/hwdata/pci.ids");
}

static char *rest_of_line(const char *text)
{
	return g_strndup(text, strcspn(text, "\n"));
}

/* A vendor's line is "VVVV  NAME", and those of its devices follow as "\tDDDD  NAME". */
static void describe_name(json_t *object, const char *names, unsigned long vendor,
			  unsigned long device)
{
	g_autofree char *vendor_key = g_strdup_printf("\n%04lx  ", vendor);
	g_autofree char *device_key = g_strdup_printf("\n\t%04lx  ", device);
	const char *line = strstr(names, vendor_key);

	if (!line)
		return;

	g_autofree char *maker = rest_of_line(line + strlen(vendor_key));
	g_autofree char *model = NULL;

	while (!model && (line = strchr(line + 1, '\n')) && !g_ascii_isalnum(line[1]))
		if (!strncmp(line, device_key, strlen(device_key)))
			model = rest_of_line(line + strlen(device_key));

	g_autofree char *name = g_strjoin(" ", maker, model, NULL);

	mx_describe_text(object, "name", name);
}

/* Lists the PCI devices in the configuration, with names if the machine has a pci.ids. */
static void pci_describe(MxMonitor *monitor)
{
	g_autofree char *devices = g_build_filename(monitor->sys, "bus/pci/devices", NULL);
	g_autoptr(GPtrArray) addresses = mx_sys_list(devices, "*");
	g_autofree char *names = addresses->len ? load_names(monitor->machine->root) : NULL;

	for (guint i = 0; i < addresses->len; i++) {
		g_autofree char *path = g_build_filename(devices, addresses->pdata[i], NULL);
		unsigned long vendor = read_hexadecimal(path, "vendor");
		unsigned long device = read_hexadecimal(path, "device");
		g_autofree char *id = g_strdup_printf("%04lx:%04lx", vendor, device);
		g_autofree char *driver = mx_sys_link(path, "driver");
		json_t *object = mx_monitor_describe(monitor, "pci");

		mx_describe_text(object, "address", addresses->pdata[i]);
		mx_describe_text(object, "id", id);
		mx_describe_text(object, "class",
				 class_name(read_hexadecimal(path, "class") >> 16));
		describe_name(object, names ?: "", vendor, device);
		mx_describe_text(object, "driver", driver);
		mx_describe_number(object, "node", mx_sys_number(path, "numa_node"), 1);
		mx_describe_file(object, "link_speed", path, "current_link_speed");
		mx_describe_number(object, "link_width", mx_sys_number(path, "current_link_width"),
				   1);
	}
}

void mx_topology_machine(MxMonitor *monitor)
{
	g_autofree char *model = mx_sys_field(monitor->proc, "cpuinfo", "model name");
	g_autofree char *cpus = mx_sys_field(monitor->proc, "self/status", "Cpus_allowed_list");

	mx_describe_text(monitor->configuration, "model", model);
	mx_describe_text(monitor->configuration, "usable_cpus", cpus);
	pci_describe(monitor);
}

static json_int_t member(const json_t *object, const char *key)
{
	return json_integer_value(json_object_get(object, key));
}

/* The first of the CPUs that share a cache counts it. */
static void add_cache(MxMonitor *monitor, unsigned cpu, const char *directory)
{
	json_auto_t *cache = json_object();
	const json_t *known = json_object_get(monitor->configuration, "caches");

	if (mx_sys_number(directory, "shared_cpu_list") != cpu)
		return;
	mx_describe_number(cache, "level", mx_sys_number(directory, "level"), 1);
	mx_describe_file(cache, "type", directory, "type");
	mx_describe_number(cache, "bytes", mx_sys_number(directory, "size"), 1024);
	for (size_t i = 0; i < json_array_size(known); i++) {
		json_t *other = json_array_get(known, i), *count = json_object_get(other, "count");

		json_object_set(cache, "count", count);
		if (json_equal(cache, other)) {
			json_integer_set(count, json_integer_value(count) + 1);
			return;
		}
	}
	json_object_set_new(cache, "count", json_integer(1));
	json_object_update(mx_monitor_describe(monitor, "caches"), cache);
}

int mx_topology_cpu(MxMonitor *monitor, unsigned number, const char *directory)
{
	json_t *cpu = mx_monitor_describe(monitor, "cpus");
	g_autofree char *caches = g_build_filename(directory, "cache", NULL);
	g_autoptr(GPtrArray) indexes = mx_sys_list(caches, "index*");
	g_autoptr(GPtrArray) nodes = mx_sys_list(directory, "node*");

	mx_describe_number(cpu, "cpu", number, 1);
	mx_describe_number(cpu, "socket", mx_sys_number(directory, "topology/physical_package_id"),
			   1);
	mx_describe_number(cpu, "core", mx_sys_number(directory, "topology/core_id"), 1);
	if (nodes->len)
		mx_describe_number(cpu, "node",
				   mx_scan_number(&(char *){ (char *)nodes->pdata[0] + 4 }), 1);
	mx_describe_number(cpu, "min_hz", mx_sys_number(directory, "cpufreq/cpuinfo_min_freq"),
			   1000);
	mx_describe_number(cpu, "max_hz", mx_sys_number(directory, "cpufreq/cpuinfo_max_freq"),
			   1000);
	mx_describe_file(cpu, "governor", directory, "cpufreq/scaling_governor");
	for (guint i = 0; i < indexes->len; i++) {
		g_autofree char *path = g_build_filename(caches, indexes->pdata[i], NULL);

		add_cache(monitor, number, path);
	}
	return (int)member(cpu, "socket");
}

void mx_topology_count(MxMonitor *monitor)
{
	const json_t *cpus = json_object_get(monitor->configuration, "cpus");
	json_auto_t *sockets = json_object(), *cores = json_object();

	for (size_t i = 0; i < json_array_size(cpus); i++) {
		const json_t *cpu = json_array_get(cpus, i);
		g_autofree char *socket = g_strdup_printf("%lld", member(cpu, "socket"));
		g_autofree char *core = g_strdup_printf("%s %lld", socket, member(cpu, "core"));

		if (json_object_get(cpu, "core")) {
			json_object_set_new(sockets, socket, json_null());
			json_object_set_new(cores, core, json_null());
		}
	}
	mx_describe_number(monitor->configuration, "sockets",
			   json_object_size(sockets) ?: MX_NO_NUMBER, 1);
	mx_describe_number(monitor->configuration, "cores", json_object_size(cores) ?: MX_NO_NUMBER,
			   1);
	mx_describe_number(monitor->configuration, "threads", json_array_size(cpus), 1);
}
