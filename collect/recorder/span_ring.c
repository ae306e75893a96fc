#include "collect/recorder/span_ring.h"

/* So many threads may have lost their CPUs between taking their numbers and writing. */
#define LOOKAHEAD 64
#define MAX_HOLES 4096

void mx_span_ring_init(MxSpanRing *ring, const MxSpanSlot *slots)
{
	*ring = (MxSpanRing){ slots, 1, g_array_new(FALSE, FALSE, sizeof(uint64_t)), 0 };
}

void mx_span_ring_clear(MxSpanRing *ring)
{
	g_array_unref(ring->holes);
}

/* What is in the place of @number. Its own number is 0 while it is being written. */
static MxSpanSlot read_slot(const MxSpanRing *ring, uint64_t number)
{
	const volatile MxSpanSlot *place = &ring->slots[number % MX_SPAN_SLOTS_];
	MxSpanSlot slot = { place->number, place->begin, place->end, place->whose, place->sum };

	if (slot.sum != slot.number + slot.begin + slot.end + slot.whose ||
	    (slot.number - number) % MX_SPAN_SLOTS_ || slot.number > INT64_MAX)
		slot.number = 0;
	return slot;
}

static void fill_holes(MxSpanRing *ring, void (*take)(const MxSpanSlot *slot, void *context),
		       void *context)
{
	uint64_t *holes = (uint64_t *)ring->holes->data;
	guint kept = 0;

	for (guint i = 0; i < ring->holes->len; i++) {
		MxSpanSlot slot = read_slot(ring, holes[i]);

		if (slot.number < holes[i])
			holes[kept++] = holes[i];
		else if (slot.number == holes[i])
			take(&slot, context);
		else
			ring->lost++;
	}
	g_array_set_size(ring->holes, kept);
}

static void skip_to(MxSpanRing *ring, uint64_t number)
{
	for (; ring->next < number; ring->next++) {
		if (ring->holes->len < MAX_HOLES)
			g_array_append_val(ring->holes, ring->next);
		else
			ring->lost++;
	}
}

void mx_span_ring_read(MxSpanRing *ring, void (*take)(const MxSpanSlot *slot, void *context),
		       void *context)
{
	fill_holes(ring, take, context);
	for (uint64_t number = ring->next, left = 2 * MX_SPAN_SLOTS_;
	     number - ring->next < LOOKAHEAD && left--;) {
		MxSpanSlot slot = read_slot(ring, number);

		if (slot.number < number) {
			number++;
			continue;
		}
		skip_to(ring, number);
		ring->next = slot.number == number ? number + 1 : slot.number - MX_SPAN_SLOTS_ + 1;
		if (slot.number == number)
			take(&slot, context);
		else
			ring->lost += ring->next - number;
		number = ring->next;
	}
}
