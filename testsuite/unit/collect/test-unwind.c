/* The native walker, on snapshots of this process, against libunwind. */
#define UNW_LOCAL_ONLY
#include <libunwind.h>
#include <signal.h>
#include <ucontext.h>
#include <unistd.h>

#include "collect/arch/x86_64/registers.h"
#include "collect/capture/attach.h"
#include "collect/walk/walker.h"

#define KEPT __attribute__((noinline))
#define MAX_FRAMES 1024

static MxTarget target;
static MxMappedObjects *objects;
static MxFrames frames;

static void ignore_object(G_GNUC_UNUSED const MxMappedObject *object, G_GNUC_UNUSED void *context)
{
}

static void take_map(const MxEvent *event, G_GNUC_UNUSED void *context)
{
	if (event->kind == MX_EVENT_MAP)
		mx_target_map(&target, objects, event->map);
}

static void set_up(void)
{
	static MxRound round;
	g_autoptr(GArray) pids = g_array_new(FALSE, FALSE, sizeof(pid_t));
	pid_t pid = getpid();

	/* The streams are never flushed, so they need no writer. */
	target = (MxTarget){ .round = &round, .memory = mx_memory_of_process(pid) };
	mx_target_init(&target, mx_stream_new(NULL, "", "loadmap"),
		       mx_stream_new(NULL, "", "jitmap"));
	objects = mx_objects_new(ignore_object, NULL);
	g_array_append_val(pids, pid);
	mx_attach_describe(pids, false, 0, take_map, NULL);
}

static void walk(const MxSnapshot *snapshot)
{
	((MxRound *)target.round)->number++;
	frames.depth = 0;
	mx_target_walk(&target, snapshot, NULL, &frames);
}

static MxSnapshot snapshot_of(const ucontext_t *context, uint8_t *copy, size_t size)
{
	static const int names[][2] = { { MX_REG_PC, REG_RIP },
					{ MX_REG_SP, REG_RSP },
					{ MX_REG_FP, REG_RBP },
					{ MX_REG_RBX, REG_RBX } };
	MxSnapshot snapshot = { .stack = copy };

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		mx_registers_set(&snapshot.registers, names[i][0],
				 context->uc_mcontext.gregs[names[i][1]]);
	snapshot.stack_size = mx_memory_read_some(&target.memory,
						  snapshot.registers.value[MX_REG_SP], copy, size);
	return snapshot;
}

static void assert_frames_are(const uint64_t *addresses, size_t depth)
{
	g_assert_cmpuint(frames.depth, ==, depth);
	for (size_t i = 0; i < depth; i++) {
		const MxMapping *mapping = mx_space_find(target.space, addresses[i]);

		g_assert_cmpuint(frames.frames[i].type, ==, MX_FRAME_NATIVE);
		g_assert_cmpuint(frames.frames[i].owner, ==, mapping->object_id);
		/* A caller's frame is one byte before its return address. */
		g_assert_cmpuint(addresses[i] - mapping->start + mapping->offset -
					 frames.frames[i].offset,
				 <=, 1);
	}
}

static uint8_t copy[1 << 18];
static MxSnapshot saved;
static uint64_t expected[MAX_FRAMES];
static size_t expected_depth;

KEPT static void compare_here(void)
{
	ucontext_t context;
	unw_cursor_t cursor;

	getcontext(&context);
	saved = snapshot_of(&context, copy, sizeof(copy));
	unw_init_local(&cursor, &context);
	expected_depth = 0;
	do
		unw_get_reg(&cursor, UNW_REG_IP, &expected[expected_depth++]);
	while (unw_step(&cursor) > 0 && expected_depth < MAX_FRAMES);
	walk(&saved);
	assert_frames_are(expected, expected_depth);
}

KEPT static int descend(int depth, void (*bottom)(void))
{
	volatile char *room = g_alloca(100 + depth);

	room[0] = 0;
	if (depth)
		descend(depth - 1, bottom);
	else
		bottom();
	return room[0];
}

static int compare_inside(G_GNUC_UNUSED const void *left, G_GNUC_UNUSED const void *right)
{
	compare_here();
	return 0;
}

static void test_through_libc(void)
{
	int numbers[2] = { 0 };

	set_up();
	qsort(numbers, G_N_ELEMENTS(numbers), sizeof(*numbers), compare_inside);
	g_assert_cmpuint(expected_depth, >, 5);
}

static void on_signal(G_GNUC_UNUSED int number)
{
	descend(3, compare_here); /* NOLINT(bugprone-signal-handler): raised synchronously */
}

static void test_through_signal(void)
{
	set_up();
	signal(SIGUSR1, on_signal);
	raise(SIGUSR1);
	g_assert_cmpuint(expected_depth, >, 8);
}

static void test_deep_stack(void)
{
	set_up();
	descend(200, compare_here);
	g_assert_cmpuint(expected_depth, >, 200);
	g_assert_cmpuint(target.needed_stack, >, 200 * 100);
	g_assert_cmpuint(target.needed_stack, <=, saved.stack_size);
}

static void walk_short_copy(void)
{
	compare_here();
	saved.stack_size = 8192;
	walk(&saved);
}

/* The rest is still in place, but nothing could prove that. */
static void test_process_is_never_joined(void)
{
	set_up();
	descend(200, walk_short_copy);
	g_assert_cmpuint(frames.depth, <, 100);
	g_assert_cmpuint(target.needed_stack, ==, UINT64_MAX);
	g_assert_cmpuint(frames.frames[--frames.depth].type, ==, MX_FRAME_TRUNCATED);
	assert_frames_are(expected, frames.depth);
}

static void test_damaged_stack_ends(void)
{
	set_up();
	descend(20, compare_here);
	for (int i = 0; i < 2000; i++) {
		uint64_t *words = (uint64_t *)copy;

		words[g_test_rand_int_range(0, 1024)] = words[g_test_rand_int_range(0, 1024)];
		walk(&saved);
		g_assert_cmpuint(frames.depth, >, 0);
		g_assert_cmpuint(frames.depth, <, 1024);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/unwind/through-libc", test_through_libc);
	g_test_add_func("/unwind/through-signal", test_through_signal);
	g_test_add_func("/unwind/deep-stack", test_deep_stack);
	g_test_add_func("/unwind/process-is-never-joined", test_process_is_never_joined);
	g_test_add_func("/unwind/damaged-stack-ends", test_damaged_stack_ends);
	return g_test_run();
}
