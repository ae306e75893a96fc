/*
 * Samples a program's first thread, and walks each sample with its objects' CFI and without.
 * Prints the samples that disagree, and then the counts. usage: without-cfi SAMPLES COMMAND...
 */
#include <signal.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/arch/arch.h"
#include "collect/event/maps.h"
#include "collect/system/proc.h"
#include "collect/walk/walker.h"

#define MAPS_EVERY 64

typedef struct {
	MxTarget target;
	MxMappedObjects *objects;
	MxImage *cfi_source; /* for all objects, or NULL for their own */
	GHashTable *maps;
	MxFrames frames;
} Walker;

static MxRound current_round;
static Walker with, without;
static uint8_t copy[1 << 18];
static long samples, whole, wrong;

static void ignore_object(G_GNUC_UNUSED const MxMappedObject *object, G_GNUC_UNUSED void *context)
{
}

static void take_map(const MxEvent *event, void *context)
{
	Walker *walker = context;

	mx_target_map(&walker->target, walker->objects, event->map);

	MxMappedObject *object = mx_space_find(walker->target.space, event->map->start)->object;

	if (walker->cfi_source && object && object->image && !object->cfi)
		object->cfi = mx_cfi_new(walker->cfi_source, "");
}

static void read_maps(Walker *walker)
{
	g_autofree char *maps = mx_proc_read(walker->target.memory.pid, "maps", NULL);

	mx_maps_report((MxEvent){ 0 }, maps, &walker->maps, take_map, walker);
}

static void set_up(Walker *walker, pid_t pid)
{
	walker->target = (MxTarget){ .round = &current_round,
				     .memory = mx_memory_of_process(pid),
				     .ignored = MX_RUNTIME_CPYTHON };
	mx_target_init(&walker->target, mx_stream_new(NULL, "", "loadmap"),
		       mx_stream_new(NULL, "", "jitmap"));
	walker->objects = mx_objects_new(ignore_object, NULL);
}

static MxImage *make_empty_image(void)
{
	Elf64_Ehdr header = { .e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
					   ELFDATA2LSB, EV_CURRENT } };

	return mx_image_from_bytes(g_bytes_new(&header, sizeof(header)));
}

/* Returns whether the stack is whole, and leaves out the marker if not. */
static bool walk(Walker *walker, const MxSnapshot *snapshot)
{
	MxFrames *frames = &walker->frames;

	frames->depth = 0;
	mx_target_walk(&walker->target, snapshot, NULL, frames);

	bool is_whole = frames->frames[frames->depth - 1].type != MX_FRAME_TRUNCATED;

	frames->depth -= !is_whole;
	return is_whole;
}

static void print_frame(const char *label, size_t index)
{
	const MxRawFrame *frame = &without.frames.frames[index];
	const MxMapping *mapping = mx_space_find_below(without.target.space, UINT64_MAX);

	while (mapping && mapping->object_id != frame->owner)
		mapping = mx_space_find_below(without.target.space, mapping->start);
	printf("%s at frame %zu, %s+%#lx\n", label, index,
	       mapping && mapping->object ? mapping->object->path : "", frame->offset);
}

/* CFI describes what a signal handler returns to from one byte earlier. */
static bool is_same(const MxRawFrame *described, const MxRawFrame *inferred)
{
	return (uint64_t)(inferred->offset - described->offset) <= 1;
}

static void compare(const MxSnapshot *snapshot)
{
	if (!walk(&with, snapshot))
		return;

	bool is_whole = walk(&without, snapshot);
	size_t same = 0;

	while (same < MIN(with.frames.depth, without.frames.depth) &&
	       is_same(&with.frames.frames[same], &without.frames.frames[same]))
		same++;

	bool is_wrong = same < without.frames.depth || (is_whole && same < with.frames.depth);

	samples++;
	whole += is_whole && !is_wrong;
	wrong += is_wrong;
	if (is_wrong || !is_whole)
		print_frame(is_wrong ? "misled" : "lost", MAX(same, 1) - 1);
}

/* Returns false once the program has ended. */
static bool take_sample(pid_t pid)
{
	MxSnapshot snapshot = { .stack = copy };
	static MxStopped previous;
	MxStopped stopped;
	int status;

	g_usleep(g_random_int_range(20, 200));
	ptrace(PTRACE_INTERRUPT, pid, NULL, NULL);
	if (waitpid(pid, &status, 0) < 0 || !WIFSTOPPED(status))
		return false;
	mx_stopped_read(&stopped, pid);
	snapshot.thread_pointer = mx_stopped_describe(&stopped, &snapshot.registers);
	snapshot.stack_size = mx_memory_read_some(
		&with.target.memory, snapshot.registers.value[MX_REG_SP], copy, sizeof(copy));
	if (current_round.number++ % MAPS_EVERY == 0) {
		read_maps(&with);
		read_maps(&without);
	}
	/* On a busy machine it may not have run since. */
	if (memcmp(&stopped, &previous, sizeof(stopped)) != 0)
		compare(&snapshot);
	previous = stopped;
	ptrace(PTRACE_CONT, pid, NULL, status >> 16 ? 0L : (long)WSTOPSIG(status));
	return true;
}

int main(int argc, char **argv)
{
	g_autoptr(GError) error = NULL;
	GPid pid;

	if (argc < 3 || !g_spawn_async(NULL, argv + 2, NULL,
				       G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
					       G_SPAWN_STDOUT_TO_DEV_NULL,
				       NULL, NULL, &pid, &error)) {
		fprintf(stderr, "without-cfi: %s\n",
			error ? error->message : "usage: without-cfi SAMPLES COMMAND...");
		return 2;
	}
	ptrace(PTRACE_SEIZE, pid, NULL, (long)PTRACE_O_EXITKILL);
	without.cfi_source = make_empty_image();
	set_up(&with, pid);
	set_up(&without, pid);
	while (samples < g_ascii_strtoll(argv[1], NULL, 10) && take_sample(pid))
		continue;
	printf("samples %ld\nwhole %ld\nwrong %ld\n", samples, whole, wrong);
	return 0;
}
