/* The ring of spans, under writers that are late, ahead or half done. */
#include "collect/recorder/span_ring.h"

typedef struct {
	MxSpanSlot slots[MX_SPAN_SLOTS_];
	MxSpanRing ring;
	GHashTable *taken;
} Fixture;

static void set_up(Fixture *self, G_GNUC_UNUSED const void *data)
{
	mx_span_ring_init(&self->ring, self->slots);
	self->taken = g_hash_table_new(NULL, NULL);
}

static void tear_down(Fixture *self, G_GNUC_UNUSED const void *data)
{
	mx_span_ring_clear(&self->ring);
	g_hash_table_unref(self->taken);
}

static void write_span(Fixture *self, uint64_t number)
{
	self->slots[number % MX_SPAN_SLOTS_] =
		(MxSpanSlot){ number, 10 * number, 10 * number + 1, 7, 21 * number + 8 };
}

static void take(const MxSpanSlot *slot, void *taken)
{
	g_assert_cmpuint(slot->begin, ==, 10 * slot->number);
	g_assert_true(g_hash_table_add(taken, GSIZE_TO_POINTER(slot->number)));
}

static guint count_taken(Fixture *self)
{
	mx_span_ring_read(&self->ring, take, self->taken);
	return g_hash_table_size(self->taken);
}

static void test_late_writers(Fixture *self, G_GNUC_UNUSED const void *data)
{
	g_assert_cmpuint(count_taken(self), ==, 0);
	write_span(self, 2);
	write_span(self, 3);
	self->slots[3].begin = 0;
	write_span(self, 40);
	g_assert_cmpuint(count_taken(self), ==, 2);
	for (uint64_t number = 1; number <= 41; number++)
		write_span(self, number);
	g_assert_cmpuint(count_taken(self), ==, 41);
	g_assert_cmpuint(self->ring.lost + self->ring.holes->len, ==, 0);
}

/* Each span is taken once or counted as lost, however the writers and the reader take turns. */
static void test_turns(Fixture *self, G_GNUC_UNUSED const void *data)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	uint64_t last = 0;

	for (int turn = 0; turn < 30; turn++) {
		uint64_t late = ++last, lost = self->ring.lost;
		int count = g_rand_int_range(random, 1, turn % 10 ? 1000 : 3 * MX_SPAN_SLOTS_);

		for (int i = 0; i < count; i++)
			write_span(self, ++last);
		count_taken(self);
		if (count < MX_SPAN_SLOTS_)
			write_span(self, late);
		g_assert_cmpuint(count_taken(self) + self->ring.lost, ==, last);
		g_assert_cmpuint(self->ring.lost - lost, ==, MAX(count + 1 - MX_SPAN_SLOTS_, 0));
	}
	g_assert_cmpuint(self->ring.lost, >, 0);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add("/span-ring/late-writers", Fixture, NULL, set_up, test_late_writers, tear_down);
	g_test_add("/span-ring/turns", Fixture, NULL, set_up, test_turns, tear_down);
	return g_test_run();
}
