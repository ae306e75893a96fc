#include "collect/walk/hotspot/perf_data.h"

#define MAX_PERF_DATA_BYTES (32 << 10)

/* What comes before a counter's name. */
typedef struct {
	uint32_t size, name_offset, vector_length;
	uint8_t type, flags, units, variability;
	uint32_t data_offset;
} PerfDataEntry;

uint64_t mx_perf_data_find(const MxVmStructs *structs, const char *name)
{
	uint64_t start = mx_vm_read(structs, MX_VM_PERF_DATA, 0);
	g_autofree char *data = g_malloc(MAX_PERF_DATA_BYTES);
	size_t size = mx_memory_read_some(structs->memory, start, data, MAX_PERF_DATA_BYTES);
	const char *found = memmem(data, size, name, strlen(name) + 1);
	PerfDataEntry entry;

	if (!found || (size_t)(found - data) < sizeof(entry))
		return 0;
	memcpy(&entry, found - sizeof(entry), sizeof(entry));
	return entry.name_offset == sizeof(entry) && entry.type == 'J'
		       ? start + (found - data) - sizeof(entry) + entry.data_offset
		       : 0;
}
