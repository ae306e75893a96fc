/* The input changes words in the saved memory of a JVM or a Python, which is then walked. */
#include "common/base/file.h"
#include "testsuite/fuzz/damage.h"
#include "testsuite/fuzz/replay.h"

typedef struct {
	int64_t time;
	GVariant *threads;
	GHashTable *pages;
} Moment;

typedef struct {
	uint64_t address, size;
	guint moment;
} Read;

/* From its @moment on, @size bytes at @address are those of @value. */
typedef struct {
	Read where;
	uint64_t value;
} Patch;

typedef struct {
	int64_t origin;
	GVariant *maps;
	GArray *moments;
	MxMappedObjects *objects;
	/* GArrays of the reads of a sound walk. Those of one size tend to be of one structure. */
	GPtrArray *reads;
	bool learning;

	guint now;
	GArray *patches;
} State;

/* MxMemory has no room for a context. */
static State state;

static size_t read_saved(Read read, uint8_t *out)
{
	GHashTable *pages = g_array_index(state.moments, Moment, read.moment).pages;
	size_t done = 0;

	while (done < read.size) {
		uint64_t offset = (read.address + done) % MX_MIN_PAGE_BYTES;
		size_t size = MIN(read.size - done, MX_MIN_PAGE_BYTES - offset);
		const uint8_t *page =
			g_hash_table_lookup(pages, GSIZE_TO_POINTER(read.address + done - offset));

		if (!page)
			break;
		memcpy(out + done, page + offset, size);
		done += size;
	}
	return done;
}

static void note_read(Read read)
{
	guint group = 0;

	while (group < state.reads->len &&
	       g_array_index((GArray *)state.reads->pdata[group], Read, 0).size != read.size)
		group++;
	if (group == state.reads->len)
		g_ptr_array_add(state.reads, g_array_new(FALSE, FALSE, sizeof(Read)));
	g_array_append_val(state.reads->pdata[group], read);
}

static void apply_patches(Read read, uint8_t *bytes)
{
	for (guint i = 0; i < state.patches->len; i++) {
		const Patch *patch = &g_array_index(state.patches, Patch, i);
		uint64_t offset = patch->where.address - read.address;

		if (offset < read.size && patch->where.moment <= read.moment)
			memcpy(bytes + offset, &patch->value,
			       MIN(patch->where.size, read.size - offset));
	}
}

static size_t gather(G_GNUC_UNUSED MxMemory *memory, const struct iovec *ranges, size_t count,
		     void *out)
{
	size_t total = 0;

	for (const struct iovec *range = ranges; range < ranges + count; range++) {
		Read read = { (uint64_t)range->iov_base, range->iov_len, state.now };

		read.size = read_saved(read, (uint8_t *)out + total);
		apply_patches(read, (uint8_t *)out + total);
		if (state.learning && read.size)
			note_read(read);
		total += read.size;
		if (read.size < range->iov_len)
			break;
	}
	return total;
}

static void walk(void)
{
	/* No process has this pid, so nothing is found in /proc. */
	MxReplay *replay = mx_replay_new((MxMemory){ .gather = gather, .pid = -1, .thread = -1 },
					 state.origin);

	state.now = 0;
	mx_replay_map(replay, state.objects, state.maps);
	for (guint i = 0; i < state.moments->len; i++) {
		const Moment *moment = &g_array_index(state.moments, Moment, i);

		state.now = i;
		mx_replay_round(replay, moment->time, moment->threads);
	}
	g_assert_true(!state.learning || (replay->runtime_frames && replay->named_threads));
	mx_replay_free(replay);
}

static void add_moment(GVariant *saved)
{
	Moment moment = { .pages = g_hash_table_new(NULL, NULL) };
	g_autoptr(GVariantIter) pages = NULL;
	GVariant *page;
	uint64_t address;

	g_variant_get(saved, "(x*a(tay))", &moment.time, &moment.threads, &pages);
	while (g_variant_iter_loop(pages, "(t@ay)", &address, &page))
		g_hash_table_insert(moment.pages, GSIZE_TO_POINTER(address),
				    (void *)g_variant_get_data(page));
	g_array_append_val(state.moments, moment);
}

static void *start(const char *material)
{
	g_autoptr(GBytes) file = mx_map_regular(material, NULL);
	g_autoptr(GVariant) image =
		g_variant_new_from_bytes(G_VARIANT_TYPE(MX_IMAGE_TYPE), file, TRUE);
	g_autoptr(GVariant) moments = NULL;

	state = (State){ .moments = g_array_new(FALSE, FALSE, sizeof(Moment)),
			 .objects = mx_replay_objects_new(),
			 .reads = g_ptr_array_new(),
			 .learning = true,
			 .patches = g_array_new(FALSE, FALSE, sizeof(Patch)) };
	g_variant_get(image, "(x**)", &state.origin, &state.maps, &moments);
	for (size_t i = 0; i < g_variant_n_children(moments); i++) {
		g_autoptr(GVariant) moment = g_variant_get_child_value(moments, i);

		add_moment(moment);
	}
	walk();
	state.learning = false;
	return NULL;
}

static Patch make_patch(const MxDamage *damage)
{
	const GArray *reads = state.reads->pdata[damage->group % state.reads->len];
	Read read = g_array_index(reads, Read, damage->item % reads->len);
	Read peer = g_array_index(reads, Read, damage->value % reads->len);
	uint64_t size = MIN(UINT64_C(1) << damage->form % 6, MX_WORD), old = 0;
	uint64_t offset = damage->place % read.size / size * size;
	Read where = { read.address + offset, size, read.moment };

	read_saved(where, (uint8_t *)&old);
	/* The address of a structure of the same kind makes cycles. */
	return (Patch){ where, mx_damage_number(damage, old, peer.address) };
}

static void run(G_GNUC_UNUSED void *context, MxCursor input)
{
	MxDamage damage;

	g_array_set_size(state.patches, 0);
	while (mx_damage_next(&input, &damage)) {
		Patch patch = make_patch(&damage);

		g_array_append_val(state.patches, patch);
	}
	walk();
}

const MxFuzzTarget mx_fuzz_walker = { "walker", start, run };
