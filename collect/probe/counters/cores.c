#include "collect/probe/counters/cores.h"

#include "collect/system/sysfs.h"

MxCores mx_cores_read(const char *sys)
{
	static const char *const names[MX_MAX_CORE_KINDS] = { "cpu_core", "cpu_atom",
							      "cpu_lowpower" };
	MxCores cores = { 0 };

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		g_autofree char *directory =
			g_build_filename(sys, "bus/event_source/devices", names[i], NULL);
		g_autofree char *cpus = mx_sys_text(directory, "cpus");
		uint64_t type = mx_sys_number(directory, "type");

		if (cpus && *cpus && type <= UINT32_MAX)
			cores.kinds[cores.count++] =
				(MxCoreKind){ names[i], type, g_steal_pointer(&cpus) };
	}
	cores.count = MAX(cores.count, 1);
	return cores;
}

void mx_cores_clear(MxCores *cores)
{
	for (unsigned i = 0; i < cores->count; i++)
		g_clear_pointer(&cores->kinds[i].cpus, g_free);
}

static bool has_cpu(const MxCoreKind *kind, int cpu)
{
	uint64_t first, last;

	for (char *at = kind->cpus; mx_scan_range(&at, &first, &last);)
		if (first <= (uint64_t)cpu && (uint64_t)cpu <= last)
			return true;
	return false;
}

int mx_cores_kind_of(const MxCores *cores, int cpu)
{
	for (unsigned i = 0; i < cores->count; i++)
		if (!cores->kinds[i].name || has_cpu(&cores->kinds[i], cpu))
			return (int)i;
	return -1;
}

static bool is_of_a_core(const MxCores *cores, uint32_t type)
{
	for (unsigned i = 0; i < cores->count; i++)
		if (cores->kinds[i].type == type)
			return true;
	return type == PERF_TYPE_RAW;
}

bool mx_cores_encode(const MxCores *cores, unsigned kind, const MxCounter *counter,
		     struct perf_event_attr *attr)
{
	uint32_t type = cores->kinds[kind].type;
	MxEncoding encoding;

	if (!cores->kinds[kind].name)
		return true;
	if (attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE) {
		attr->config |= (uint64_t)type << PERF_PMU_TYPE_SHIFT;
		return true;
	}
	if (attr->type == type || !is_of_a_core(cores, attr->type))
		return true;
	if (counter->is_for_one_kind || !mx_counter_encode_for(counter, type, &encoding))
		return false;
	attr->type = encoding.type;
	attr->config = encoding.config;
	attr->config1 = encoding.config1;
	attr->config2 = encoding.config2;
	return true;
}
