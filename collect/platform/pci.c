#include "collect/platform/pci.h"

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

void mx_pci_describe(MxMonitor *monitor)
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
