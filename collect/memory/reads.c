#include "collect/memory/reads.h"

void mx_reads_add(MxReads *reads, uint64_t address, const void *bytes, size_t size)
{
	if (!reads)
		return;
	g_assert(reads->count < MX_MAX_READS);
	reads->ranges[reads->count++] = mx_memory_range(address, size);
	reads->bytes = g_byte_array_append(reads->bytes ?: g_byte_array_new(), bytes, size);
}

bool mx_reads_take(MxReads *reads, MxMemory *memory, uint64_t address, void *out, size_t size)
{
	bool is_read = mx_memory_read(memory, address, out, size);

	if (is_read)
		mx_reads_add(reads, address, out, size);
	return is_read;
}

bool mx_reads_still_hold(const MxReads *reads, MxMemory *memory)
{
	if (!reads->count)
		return false;

	g_autofree uint8_t *now = g_malloc(reads->bytes->len);
	size_t size = memory->gather(memory, reads->ranges, reads->count, now);

	return size == reads->bytes->len && !memcmp(now, reads->bytes->data, size);
}

void mx_reads_clear(MxReads *reads)
{
	g_clear_pointer(&reads->bytes, g_byte_array_unref);
	reads->count = 0;
}
