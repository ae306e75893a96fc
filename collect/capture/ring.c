#include "collect/capture/ring.h"

#include <glib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

MxRing *mx_ring_new(int fd, size_t size)
{
	void *memory = mmap(NULL, getpagesize() + size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	if (memory == MAP_FAILED)
		return NULL;

	MxRing ring = {
		.control = memory, .data = (uint8_t *)memory + getpagesize(), .size = size, .fd = fd
	};

	return g_memdup2(&ring, sizeof(ring));
}

void mx_ring_free(MxRing *ring)
{
	munmap(ring->control, getpagesize() + ring->size);
	g_free(ring);
}

void mx_ring_refresh(MxRing *ring)
{
	ring->head = __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
}

uint64_t mx_ring_word(const MxRing *ring, size_t offset)
{
	return *(const uint64_t *)(ring->data + ((ring->tail + offset) & (ring->size - 1)));
}

size_t mx_ring_peek(MxRing *ring, uint32_t *type)
{
	uint64_t unread = ring->head - ring->tail;

	if (!unread)
		return 0;

	uint64_t word = mx_ring_word(ring, 0);
	struct perf_event_header header;

	memcpy(&header, &word, sizeof(header));
	if (header.size < sizeof(header) || header.size % 8 ||
	    header.size > MIN(unread, ring->size)) {
		mx_ring_pop(ring, unread);
		return 0;
	}
	*type = header.type;
	return header.size;
}

const void *mx_ring_record(const MxRing *ring, size_t size, void *spare)
{
	size_t start = ring->tail & (ring->size - 1), room = ring->size - start;

	if (size <= room)
		return ring->data + start;
	memcpy(mempcpy(spare, ring->data + start, room), ring->data, size - room);
	return spare;
}

void mx_ring_pop(MxRing *ring, size_t size)
{
	ring->tail += size;
	__atomic_store_n(&ring->control->data_tail, ring->tail, __ATOMIC_RELEASE);
}
