/* The readers of CPython on memory that is made up. */
#include "collect/walk/cpython/chain.h"
#include "collect/walk/cpython/code.h"
#include "collect/walk/cpython/lines.h"
#include "collect/walk/cpython/objects.h"
#include "collect/walk/cpython/states.h"

#define BASE UINT64_C(0x100000)
#define WORDS 2048

typedef struct {
	MxTarget target;
	uint64_t words[WORDS];
	unsigned reads;
	MxPython python;
	MxPyThread thread;
} Process;

static size_t gather(MxMemory *memory, const struct iovec *ranges, size_t count, void *out)
{
	Process *process = (Process *)((char *)memory - offsetof(Process, target.memory));
	size_t done = 0;

	process->reads++;
	for (size_t i = 0; i < count; i++) {
		uint64_t offset = MIN((uint64_t)ranges[i].iov_base - BASE, sizeof(process->words));
		size_t size = MIN(ranges[i].iov_len, sizeof(process->words) - offset);

		memcpy((char *)out + done, (char *)process->words + offset, size);
		done += size;
		if (size < ranges[i].iov_len)
			break;
	}
	return done;
}

static void clear_frame(void *frame)
{
	g_clear_pointer(&((MxPyFrame *)frame)->code, mx_py_code_unref);
}

static Process *process_new(const MxPyLayout *layout)
{
	Process *process = g_new0(Process, 1);

	process->target.memory.gather = gather;
	process->python = (MxPython){
		.target = &process->target,
		.build = { *layout, .runtime = BASE, .state_size = 264, .frame_size = 112 },
		.copies = mx_copies_new(&process->target.memory),
		.states = g_hash_table_new(NULL, NULL),
		.codes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)mx_py_code_unref),
		.code_type = BASE,
	};
	process->thread = (MxPyThread){ .pointer = BASE,
					.expected = g_hash_table_new_full(NULL, NULL, NULL, g_free),
					.frames = g_array_new(FALSE, FALSE, sizeof(MxPyFrame)) };
	g_array_set_clear_func(process->thread.frames, clear_frame);
	return process;
}

static void process_free(Process *process)
{
	g_array_unref(process->thread.frames);
	g_hash_table_unref(process->thread.expected);
	g_hash_table_unref(process->python.codes);
	g_hash_table_unref(process->python.states);
	g_free(process->python.seen);
	mx_copies_free(process->python.copies);
	g_free(process);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Process, process_free)

static const MxPyLayout *layout_of(unsigned minor)
{
	const MxPyLayout *layout = mx_py_layouts;

	while (layout->minor != minor)
		layout++;
	return layout;
}

static void put(Process *process, uint64_t address, MxPyField field, uint64_t value)
{
	process->words[(address - BASE + mx_py_at(&process->python, field)) / MX_WORD] = value;
}

static void test_copies(void)
{
	g_autoptr(Process) process = process_new(mx_py_layouts);
	MxCopies *copies = process->python.copies;

	for (uint64_t i = 0; i < WORDS; i++)
		process->words[i] = i;
	mx_copies_want(copies, BASE - 16, MX_WORD);
	for (uint64_t i = 0; i < WORDS; i += 200)
		mx_copies_want(copies, BASE + i * MX_WORD, MX_WORD);
	g_assert_null(mx_copies_get(copies, BASE + sizeof(process->words) - 4, MX_WORD));
	for (uint64_t i = 0; i < WORDS; i += 200)
		g_assert_cmpuint(mx_copies_word(copies, BASE + i * MX_WORD), ==, i);
	g_assert_null(mx_copies_get(copies, BASE - 16, MX_WORD));
	g_assert_cmpuint(process->reads, ==, 2);
}

/* Makes state @index of the list, in which a higher one is newer. */
static uint64_t add_state(Process *process, uint64_t interpreter, uint64_t index)
{
	uint64_t state = BASE + 2048 + index * 272;

	put(process, state, MX_PY_STATE_NEXT, index ? state - 272 : 0);
	put(process, state, MX_PY_STATE_INTERPRETER, interpreter);
	put(process, state, MX_PY_STATE_SERIAL, index + 1);
	put(process, state, MX_PY_STATE_THREAD, BASE + index);
	put(process, state, MX_PY_STATE_FRAME, 1000 + index);
	put(process, interpreter, MX_PY_INTERPRETER_STATES, state);
	return state;
}

static size_t find_states(Process *process, uint64_t *tops)
{
	process->reads = 0;
	mx_copies_reset(process->python.copies);
	mx_py_states_want(&process->python, &process->thread);
	return mx_py_states_find(&process->python, &process->thread, tops);
}

static void test_idle_threads(void)
{
	g_autoptr(Process) process = process_new(layout_of(10));
	uint64_t interpreter = BASE + 1024, tops[MX_PY_MAX_STATES];

	put(process, BASE, MX_PY_INTERPRETERS, interpreter);
	for (uint64_t i = 0; i < 40; i++)
		add_state(process, interpreter, i);
	for (int pass = 0; pass < 2; pass++)
		g_assert_cmpuint(find_states(process, tops), ==, 1);
	g_assert_cmpuint(tops[0], ==, 1000);
	g_assert_cmpuint(process->reads, ==, 1);

	/* A thread that has no state, until it gets one. */
	process->thread.pointer = BASE + 40;
	for (int pass = 0; pass < 2; pass++)
		g_assert_cmpuint(find_states(process, tops), ==, 0);
	g_assert_cmpuint(process->reads, <=, 3);
	put(process, BASE, MX_PY_GIL_HOLDER, add_state(process, interpreter, 40));
	g_assert_cmpuint(find_states(process, tops), ==, 1);
	g_assert_cmpuint(tops[0], ==, 1040);
	g_assert_true(process->thread.has_gil);
}

static void test_loop(void)
{
	g_autoptr(Process) process = process_new(layout_of(10));

	for (uint64_t i = 0; i < 5; i++)
		put(process, BASE + 512 * i, MX_PY_FRAME_CALLER, BASE + 512 * (i % 4 + 1));
	g_assert_false(
		mx_py_chain_read(&process->python, &process->thread, &(MxSnapshot){ 0 }, BASE));
	g_assert_cmpuint(process->thread.frames->len, <, 20);
}

/* Enough of it passes for pointers, lengths and kinds to lead the readers far. */
static void scramble(Process *process)
{
	for (size_t i = 0; i < WORDS; i++) {
		uint64_t number = g_test_rand_int_range(0, WORDS);
		uint64_t choices[] = { BASE, BASE + number * MX_WORD, number % 128, 0x64, -number };

		process->words[i] = choices[g_test_rand_int_range(0, G_N_ELEMENTS(choices))];
	}
}

static void test_damage(void)
{
	guint frames = 0;

	for (unsigned round = 0; round < 4000; round++) {
		g_autoptr(Process) process = process_new(layout_of(8 + round % 5));
		MxPython *python = &process->python;
		MxPyThread *thread = &process->thread;
		uint64_t tops[MX_PY_MAX_STATES];

		scramble(process);
		g_assert_cmpuint(find_states(process, tops), <=, MX_PY_MAX_STATES);
		mx_py_chain_want(python, thread, &(MxSnapshot){ 0 });
		mx_py_chain_read(python, thread, &(MxSnapshot){ 0 }, BASE + MX_WORD);
		mx_py_code_resolve(python, thread);
		g_free(mx_py_thread_name(python, thread->pointer));
		scramble(process);
		mx_py_code_confirm(python, thread);
		g_assert_cmpuint(process->reads, <, 5000);
		frames += thread->frames->len;
	}
	g_assert_cmpuint(frames, >, 1000);
}

static void check_lines(MxPyLines format, MxCursor table, const uint32_t *expected, size_t count)
{
	g_autoptr(GArray) lines = mx_py_lines_decode(format, table, 10);

	for (uint32_t i = 0; i < count; i++)
		g_assert_cmpuint(mx_py_lines_find(lines, 2 * i), ==, expected[i]);
}

static void test_lines(void)
{
	static const uint8_t steps[] = { 0, 1, 4, 127, 0, 3, 2, 0xfe };
	static const uint8_t ranges[] = { 4, 1, 2, 0x80, 0, 127, 2, 0xfd };
	static const uint8_t locations[] = { 0x80, 5,    0xd9, 1, 2, 0xf8, 0xe8, 0x48,
					     3,    0xf0, 5,    0, 1, 1,    0xe8 };

	check_lines(MX_PY_LINES_STEPS, mx_cursor(steps, sizeof(steps)),
		    (uint32_t[]){ 11, 11, 141, 139, 139 }, 5);
	check_lines(MX_PY_LINES_RANGES, mx_cursor(ranges, sizeof(ranges)),
		    (uint32_t[]){ 11, 11, 0, 135, 0 }, 5);
	check_lines(MX_PY_LINES_LOCATIONS, mx_cursor(locations, sizeof(locations)),
		    (uint32_t[]){ 10, 11, 11, 0, 111, 109, 109, 0 }, 8);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/cpython/copies", test_copies);
	g_test_add_func("/cpython/idle-threads", test_idle_threads);
	g_test_add_func("/cpython/loop", test_loop);
	g_test_add_func("/cpython/damage", test_damage);
	g_test_add_func("/cpython/lines", test_lines);
	return g_test_run();
}
