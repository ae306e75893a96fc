#include "collect/walk/cpython/chain.h"

/* Leaves as much room for native frames. */
#define MAX_FRAMES (MX_MAX_STACK_DEPTH / 2)
#define SEEN_BITS 14
/* The evaluators of more frames than this may be beyond the copy of the stack. */
#define MENTIONED_FRAMES 200
/* For how many samples memory is read after it last had a frame. */
#define PAGE_PATIENCE 8
#define FRAME_PATIENCE 1

/* A reference in a frame has flags in its low bits. */
#define REFERENCE_TAG UINT64_C(3)

enum {
	OWNED_BY_THREAD = 0,
	OWNED_BY_GENERATOR = 1,
	OWNED_BY_EVALUATOR = 3
};

/* Addresses at which frames have been. The bits spare most words a miss in the cache. */
struct MxPySeenFrames {
	uint8_t used[(1 << SEEN_BITS) / CHAR_BIT];
	uint64_t addresses[1 << SEEN_BITS];
};

typedef struct {
	size_t size;
	int patience;
} Expectation;

typedef struct {
	MxPython *python;
	MxPyThread *thread;
	const MxSnapshot *snapshot;
} ChainReader;

static size_t seen_hash(uint64_t address)
{
	return address * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SEEN_BITS);
}

static void add_to_seen(MxPySeenFrames *seen, uint64_t address)
{
	size_t hash = seen_hash(address);

	seen->used[hash / CHAR_BIT] |= 1 << hash % CHAR_BIT;
	seen->addresses[hash] = address;
}

static void want_known(MxPython *python, const void *words, size_t size)
{
	const MxPySeenFrames *seen = python->seen;

	for (size_t at = 0; at + MX_WORD <= size; at += MX_WORD) {
		uint64_t word;

		memcpy(&word, (const char *)words + at, sizeof(word));

		size_t hash = seen_hash(word);

		if (seen->used[hash / CHAR_BIT] >> hash % CHAR_BIT & 1 &&
		    seen->addresses[hash] == word)
			mx_copies_want(python->copies, word, python->build.frame_size);
	}
}

/* Frames in the heap are used again and again, and each one's evaluator points to it. */
static void want_mentioned(MxPython *python, const MxSnapshot *snapshot)
{
	if (!python->seen)
		python->seen = g_new0(MxPySeenFrames, 1);
	want_known(python, snapshot->registers.value, sizeof(snapshot->registers.value));
	want_known(python, snapshot->stack, snapshot->stack_size);
}

static gboolean want_or_drop(void *address, void *value, void *copies)
{
	Expectation *expected = value;

	if (!expected->patience--)
		return TRUE;
	mx_copies_want(copies, GPOINTER_TO_SIZE(address), expected->size);
	return FALSE;
}

void mx_py_chain_want(MxPython *python, MxPyThread *thread, const MxSnapshot *snapshot)
{
	g_hash_table_foreach_remove(thread->expected, want_or_drop, python->copies);
	if (python->build.layout.runs == MX_PY_RUNS_SINGLE)
		want_mentioned(python, snapshot);
}

static void expect(ChainReader *reader, uint64_t address, size_t size, int patience)
{
	GHashTable *all = reader->thread->expected;
	Expectation *known = g_hash_table_lookup(all, GSIZE_TO_POINTER(address));

	if (!known) {
		known = g_new(Expectation, 1);
		g_hash_table_insert(all, GSIZE_TO_POINTER(address), known);
	}
	*known = (Expectation){ size, patience };
}

static const uint8_t *in_snapshot(const MxSnapshot *snapshot, uint64_t address, size_t size)
{
	uint64_t offset = address - snapshot->registers.value[MX_REG_SP];

	return offset < snapshot->stack_size && snapshot->stack_size - offset >= size
		       ? snapshot->stack + offset
		       : NULL;
}

static const uint8_t *read_piece(ChainReader *reader, uint64_t address, size_t size)
{
	const uint8_t *bytes = in_snapshot(reader->snapshot, address, size);

	if (bytes)
		return bytes;
	bytes = mx_copies_get(reader->python->copies, address, size);
	if (bytes)
		expect(reader, address, size, FRAME_PATIENCE);
	return bytes;
}

static uint64_t read_cframe(ChainReader *reader, uint64_t cframe, MxPyField field)
{
	const uint8_t *bytes = read_piece(reader, cframe, 3 * MX_WORD);

	return bytes ? mx_py_word(reader->python, bytes, field) : 0;
}

static uint8_t frame_byte(const MxPython *python, const uint8_t *frame, MxPyField field)
{
	return mx_py_at(python, field) ? frame[mx_py_at(python, field)] : 0;
}

/*
 * Most frames lie on a stack of their own, where a page holds dozens of callers. The bytes start
 * at MX_PY_FRAME_RESUMER before the result.
 */
static const uint8_t *read_frame(ChainReader *reader, uint64_t frame)
{
	MxPython *python = reader->python;
	size_t lead = mx_py_at(python, MX_PY_FRAME_RESUMER), size = lead + python->build.frame_size;
	uint64_t address = frame - lead, offset = address % MX_MIN_PAGE_BYTES;

	if (python->seen)
		add_to_seen(python->seen, address);
	if (python->seen && reader->snapshot->stack_size &&
	    reader->thread->frames->len < MENTIONED_FRAMES)
		return mx_copies_get(python->copies, address, size);
	if (python->seen || offset + size > MX_MIN_PAGE_BYTES ||
	    in_snapshot(reader->snapshot, address, size) ||
	    (offset && mx_copies_has(python->copies, address))) {
		const uint8_t *piece = read_piece(reader, address, size);

		return piece ? piece + lead : NULL;
	}

	const uint8_t *page = mx_copies_get(python->copies, address - offset, MX_MIN_PAGE_BYTES);

	if (!page)
		return NULL;
	if (frame_byte(python, page + offset + lead, MX_PY_FRAME_OWNER) == OWNED_BY_THREAD)
		expect(reader, address - offset, MX_MIN_PAGE_BYTES, PAGE_PATIENCE);
	else
		expect(reader, address, size, FRAME_PATIENCE);
	return page + offset + lead;
}

/* May read more, which ends the life of @frame. */
static bool is_passed(MxPython *python, const uint8_t *frame)
{
	size_t lead = mx_py_at(python, MX_PY_FRAME_RESUMER);
	uint64_t resumer;

	if (lead) {
		memcpy(&resumer, frame - lead, sizeof(resumer));
		return frame_byte(python, frame, MX_PY_FRAME_OWNER) == OWNED_BY_GENERATOR &&
		       !resumer;
	}

	uint64_t generator = mx_py_word(python, frame, MX_PY_FRAME_GENERATOR);
	int32_t top = mx_py_int(python, frame, MX_PY_FRAME_SAVED_TOP);

	return generator && top && top != -1 &&
	       !mx_py_read(python, generator, MX_PY_GENERATOR_RESUMER);
}

static MxPyFrame parse_frame(const MxPython *python, uint64_t address, const uint8_t *bytes)
{
	return (MxPyFrame){
		.address = address,
		.code_address = mx_py_word(python, bytes, MX_PY_FRAME_CODE) & ~REFERENCE_TAG,
		.globals = mx_py_word(python, bytes, MX_PY_FRAME_GLOBALS),
		.instruction = mx_py_word(python, bytes, MX_PY_FRAME_INSTRUCTION),
		.copy = mx_py_at(python, MX_PY_FRAME_COPY)
				? mx_py_int(python, bytes, MX_PY_FRAME_COPY)
				: 0,
	};
}

static bool follow(ChainReader *reader, uint64_t top)
{
	MxPython *python = reader->python;
	MxPyThread *thread = reader->thread;
	GArray *frames = thread->frames;
	uint64_t cframe = top, checkpoint = 0;
	uint64_t address = mx_py_at(python, MX_PY_STATE_CFRAME)
				   ? read_cframe(reader, cframe, MX_PY_CFRAME_FRAME)
				   : top;
	MxPyFrame *open = NULL; /* the last frame, while its run has no anchor */

	for (size_t steps = 1; address; steps++) {
		const uint8_t *bytes = read_frame(reader, address);

		if (!bytes || address == checkpoint || frames->len >= MAX_FRAMES)
			return false;
		/* A loop comes back to where it was at the last power of two. */
		if (!(steps & (steps - 1)))
			checkpoint = address;

		uint64_t caller = mx_py_word(python, bytes, MX_PY_FRAME_CALLER), anchor = 0;
		bool is_entry = frame_byte(python, bytes, MX_PY_FRAME_IS_ENTRY);

		if (frame_byte(python, bytes, MX_PY_FRAME_OWNER) >= OWNED_BY_EVALUATOR) {
			anchor = address;
		} else {
			MxPyFrame frame = parse_frame(python, address, bytes);

			frame.is_passed = is_passed(python, bytes);
			g_array_append_val(frames, frame);
			open = mx_py_frame(thread, frames->len - 1);
		}
		/* A passed frame's flag is from when it last ran. */
		if (is_entry && !(open && open->is_passed)) {
			anchor = cframe;
			cframe = read_cframe(reader, cframe, MX_PY_CFRAME_CALLER);
			/* Until the evaluator has filled it, its _PyCFrame names an old frame. */
			if (read_cframe(reader, cframe, MX_PY_CFRAME_FRAME) != caller)
				return false;
		}
		if (anchor && open)
			g_steal_pointer(&open)->anchor = anchor;
		address = caller;
	}
	/* 3.9 does not link a passed frame to its caller. */
	return !open || (python->build.layout.runs == MX_PY_RUNS_SINGLE && !open->is_passed);
}

bool mx_py_chain_read(MxPython *python, MxPyThread *thread, const MxSnapshot *snapshot,
		      uint64_t top)
{
	ChainReader reader = { python, thread, snapshot };
	guint had = thread->frames->len;
	bool whole = follow(&reader, top);
	bool in_evaluator = !snapshot->registers.known ||
			    mx_py_is_evaluator(python, snapshot->registers.value[MX_REG_PC]);

	if ((whole && thread->frames->len > had) || thread->frames->len >= MAX_FRAMES || had ||
	    !in_evaluator || !mx_py_at(python, MX_PY_STATE_CFRAME))
		return whole;
	/* An evaluator that is starting links its _PyCFrame first, and runs nothing yet. */
	g_array_set_size(thread->frames, 0);
	return follow(&reader, read_cframe(&reader, top, MX_PY_CFRAME_CALLER));
}
