#include "collect/walk/cpython/copies.h"

#include <limits.h>

#include "collect/system/clock.h"

/* A range costs the kernel about as much as copying this many bytes more. */
#define MAX_GAP 1024

typedef struct {
	uint64_t address;
	size_t size;
	size_t offset; /* in the bytes */
	bool readable;
} Piece;

struct MxCopies {
	MxMemory *memory;
	GArray *pieces;
	guint fetched;
	GHashTable *by_address; /* a piece's index plus 1 */
	GByteArray *bytes;
	GPtrArray *order;
	int64_t read_until;
};

MxCopies *mx_copies_new(MxMemory *memory)
{
	MxCopies copies = { .memory = memory,
			    .pieces = g_array_new(FALSE, FALSE, sizeof(Piece)),
			    .by_address = g_hash_table_new(NULL, NULL),
			    .bytes = g_byte_array_new(),
			    .order = g_ptr_array_new() };

	return g_memdup2(&copies, sizeof(copies));
}

void mx_copies_free(MxCopies *copies)
{
	g_array_unref(copies->pieces);
	g_hash_table_unref(copies->by_address);
	g_byte_array_unref(copies->bytes);
	g_ptr_array_unref(copies->order);
	g_free(copies);
}

void mx_copies_reset(MxCopies *copies)
{
	g_array_set_size(copies->pieces, 0);
	g_hash_table_remove_all(copies->by_address);
	g_byte_array_set_size(copies->bytes, 0);
	copies->fetched = 0;
}

static guint add_piece(MxCopies *copies, uint64_t address, size_t size)
{
	void *key = GSIZE_TO_POINTER(address);
	guint known = GPOINTER_TO_UINT(g_hash_table_lookup(copies->by_address, key));

	if (known && g_array_index(copies->pieces, Piece, known - 1).size >= size)
		return known - 1;
	g_array_append_vals(copies->pieces, &(Piece){ .address = address, .size = size }, 1);
	g_hash_table_insert(copies->by_address, key, GUINT_TO_POINTER(copies->pieces->len));
	return copies->pieces->len - 1;
}

static bool can_be_mapped(uint64_t address)
{
	return address >= MX_MIN_PAGE_BYTES && address <= INT64_MAX;
}

void mx_copies_want(MxCopies *copies, uint64_t address, size_t size)
{
	if (can_be_mapped(address))
		add_piece(copies, address, size);
}

bool mx_copies_has(const MxCopies *copies, uint64_t address)
{
	return g_hash_table_contains(copies->by_address, GSIZE_TO_POINTER(address));
}

static int compare_pieces(const void *a, const void *b)
{
	const Piece *first = *(Piece *const *)a, *second = *(Piece *const *)b;

	return (first->address > second->address) - (first->address < second->address);
}

/* Reads the first of the sorted @pieces, up to one that fails. Returns how many it dealt with. */
static guint read_some(MxCopies *copies, Piece **pieces, guint count)
{
	struct iovec ranges[IOV_MAX];
	size_t range_count = 0, base = copies->bytes->len, size = 0;
	uint64_t start = 0, end = 0;
	guint taken = 0;

	for (; taken < count && range_count < G_N_ELEMENTS(ranges); taken++) {
		Piece *piece = pieces[taken];

		/* A gap is shorter than a page, so it adds none that may be unmapped. */
		if (!range_count || piece->address > end + MAX_GAP) {
			size += end - start;
			start = end = piece->address;
			range_count++;
		}
		end = MAX(end, piece->address + piece->size);
		piece->offset = base + size + (piece->address - start);
		ranges[range_count - 1] = mx_memory_range(start, end - start);
	}
	g_byte_array_set_size(copies->bytes, base + size + (end - start));
	size = copies->memory->gather(copies->memory, ranges, range_count,
				      copies->bytes->data + base);
	g_byte_array_set_size(copies->bytes, base + size);
	for (guint i = 0; i < taken; i++) {
		pieces[i]->readable = pieces[i]->offset + pieces[i]->size <= base + size;
		if (!pieces[i]->readable)
			return i + 1;
	}
	return taken;
}

static void fetch(MxCopies *copies)
{
	GPtrArray *order = copies->order;

	g_ptr_array_set_size(order, 0);
	for (; copies->fetched < copies->pieces->len; copies->fetched++)
		g_ptr_array_add(order, &g_array_index(copies->pieces, Piece, copies->fetched));
	g_ptr_array_sort(order, compare_pieces);
	for (guint i = 0; i < order->len;)
		i += read_some(copies, (Piece **)order->pdata + i, order->len - i);
	copies->read_until = mx_clock_now();
}

int64_t mx_copies_read_until(const MxCopies *copies)
{
	return copies->read_until;
}

const uint8_t *mx_copies_get(MxCopies *copies, uint64_t address, size_t size)
{
	if (!can_be_mapped(address))
		return NULL;

	guint index = add_piece(copies, address, size);
	const Piece *piece = &g_array_index(copies->pieces, Piece, index);

	if (index >= copies->fetched)
		fetch(copies);
	return piece->readable ? copies->bytes->data + piece->offset : NULL;
}

uint64_t mx_copies_word(MxCopies *copies, uint64_t address)
{
	const uint8_t *bytes = mx_copies_get(copies, address, MX_WORD);
	uint64_t word = 0;

	if (bytes)
		memcpy(&word, bytes, sizeof(word));
	return word;
}
