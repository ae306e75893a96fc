#include "display/analysis/platform/machine.h"

#include <math.h>

double mx_machine_number(const json_t *object, const char *key)
{
	const json_t *member = json_object_get(object, key);
	double number = json_is_number(member) ? json_number_value(member) : -1;

	return number >= 0 && number < MX_MAX_PLATFORM_VALUE ? number : NAN;
}

const char *mx_machine_text(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

bool mx_machine_flag(const json_t *object, const char *key)
{
	return json_is_true(json_object_get(object, key));
}

GHashTable *mx_machine_devices(const MxPlatform *platform, MxDeviceKind kind)
{
	static const struct {
		const char *list, *key;
	} places[MX_DEVICE_KINDS] = {
		[MX_DEVICE_CPU] = { "cpus", "cpu" },
		[MX_DEVICE_NODE] = { "nodes", "node" },
		[MX_DEVICE_DISK] = { "disks", "name" },
		[MX_DEVICE_INTERFACE] = { "interfaces", "name" },
	};
	const json_t *list = json_object_get(platform->configuration, places[kind].list);
	GHashTable *devices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (size_t i = 0; i < json_array_size(list); i++) {
		json_t *device = json_array_get(list, i);
		char *name =
			g_strdup(mx_machine_text(device, places[kind].key))
				?: g_strdup_printf("%.0f",
						   mx_machine_number(device, places[kind].key));

		g_hash_table_insert(devices, name, device);
	}
	return devices;
}

GHashTable *mx_machine_usable_cpus(const MxPlatform *platform)
{
	const char *at = mx_machine_text(platform->configuration, "usable_cpus");

	if (!at || !g_ascii_isdigit(*at))
		return NULL;

	GHashTable *cpus = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	/* The ranges ascend, which bounds the work. */
	for (guint64 cpu = 0; g_ascii_isdigit(*at); at += *at == ',') {
		guint64 low = g_ascii_strtoull(at, (char **)&at, 10);
		guint64 high = *at == '-' ? g_ascii_strtoull(at + 1, (char **)&at, 10) : low;

		for (cpu = MAX(cpu, low); cpu <= MIN(high, MX_MAX_SERIES); cpu++)
			g_hash_table_add(cpus, g_strdup_printf("%" G_GUINT64_FORMAT, cpu));
	}
	return cpus;
}

double mx_machine_link_speed(const json_t *interface)
{
	double speed = mx_machine_number(interface, "bits_per_second");

	return speed > 0 && !mx_machine_flag(interface, "virtual") ? speed : NAN;
}
