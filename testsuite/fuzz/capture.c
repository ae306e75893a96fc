/*
 * Saves moments of a JVM or a Python for the target `walker`: capture FILE PROGRAM [ARGUMENT]...
 * The program prints a line when it is ready, and then keeps busy.
 */
#include <signal.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/arch/arch.h"
#include "collect/event/maps.h"
#include "collect/system/clock.h"
#include "collect/system/proc.h"
#include "common/base/file.h"
#include "common/base/units.h"
#include "testsuite/fuzz/replay.h"

#define MOMENTS 12
#define WORK_BETWEEN_MOMENTS (15 * MX_MILLISECOND)
#define IDLE_THREADS 2

typedef struct {
	MxReplay *replay;
	MxMappedObjects *objects;
	GVariantBuilder maps;
} Mapper;

/* MxMemory has no room for a context. */
static GHashTable *touched_pages;

static size_t gather_and_note(MxMemory *memory, const struct iovec *ranges, size_t count, void *out)
{
	MxMemory process = mx_memory_of_process(memory->pid);

	for (const struct iovec *range = ranges; range < ranges + count; range++) {
		uint64_t start = (uint64_t)range->iov_base;
		uint64_t skipped = start % MX_MIN_PAGE_BYTES;

		for (uint64_t offset = 0; offset < skipped + range->iov_len;
		     offset += MX_MIN_PAGE_BYTES)
			g_hash_table_add(touched_pages, GSIZE_TO_POINTER(start - skipped + offset));
	}
	return process.gather(&process, ranges, count, out);
}

static GVariant *copy_touched_pages(pid_t pid)
{
	GVariantBuilder pages = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(tay)"));
	g_autoptr(GList) addresses = g_hash_table_get_keys(touched_pages);
	MxMemory memory = mx_memory_of_process(pid);
	uint8_t page[MX_MIN_PAGE_BYTES];

	for (const GList *each = addresses; each; each = each->next)
		if (mx_memory_read(&memory, (uint64_t)each->data, page, sizeof(page)))
			g_variant_builder_add(&pages, "(t@ay)", (uint64_t)each->data,
					      g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, page,
									sizeof(page), 1));
	return g_variant_builder_end(&pages);
}

static void die_with_parent(G_GNUC_UNUSED void *context)
{
	prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static pid_t launch(char **command)
{
	GError *error = NULL;
	pid_t pid;
	int output;
	char byte;

	g_spawn_async_with_pipes(NULL, command, NULL,
				 G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, die_with_parent,
				 NULL, &pid, NULL, &output, NULL, &error);
	g_assert_no_error(error);
	g_assert_cmpint(read(output, &byte, 1), ==, 1);
	return pid;
}

/* With a build id, an object is not opened anew in each run. */
static void add_map(const MxEvent *event, void *context)
{
	Mapper *mapper = context;
	const MxMapEvent *map = event->map;
	const MxMappedObject *object =
		mx_objects_open(mapper->objects, &mapper->replay->target.memory, map);

	g_variant_builder_add(&mapper->maps, MX_MAP_TYPE, map->start, map->size, map->offset,
			      map->inode, map->path,
			      object && object->image ? object->image->build_id : "");
}

static GVariant *read_maps(MxReplay *replay, MxMappedObjects *objects, pid_t pid)
{
	Mapper mapper = { replay, objects, G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_ARRAY) };
	g_autofree char *text = mx_proc_read(pid, "maps", NULL);
	g_autoptr(GHashTable) known = NULL;

	mx_maps_report((MxEvent){ 0 }, text, &known, add_map, &mapper);
	return g_variant_builder_end(&mapper.maps);
}

/* A signal that comes first is passed on, since the JVM uses them. */
static bool stop_thread(pid_t tid, MxStopped *stopped)
{
	int status;

	if (ptrace(PTRACE_SEIZE, tid, NULL, NULL) < 0)
		return false;
	do
		ptrace(PTRACE_INTERRUPT, tid, NULL, NULL);
	while (waitpid(tid, &status, __WALL) == tid && WIFSTOPPED(status) && !(status >> 16) &&
	       ptrace(PTRACE_CONT, tid, NULL, GINT_TO_POINTER(WSTOPSIG(status))) == 0);
	return mx_stopped_read(stopped, tid);
}

/* Returns those that were at work, and a few of the others in turn. */
static GVariant *stop_threads(const GArray *tids, unsigned moment)
{
	GVariantBuilder threads = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" MX_THREAD_TYPE));

	for (guint i = 0; i < tids->len; i++) {
		pid_t tid = g_array_index(tids, pid_t, i);
		MxSnapshot snapshot = { 0 };
		MxStopped stopped;

		if (!stop_thread(tid, &stopped) ||
		    (mx_stopped_is_in_call(&stopped) &&
		     (i + moment * IDLE_THREADS) % tids->len >= IDLE_THREADS))
			continue;
		snapshot.thread_pointer = mx_stopped_describe(&stopped, &snapshot.registers);
		g_variant_builder_add(&threads, "(i@ayt)", tid,
				      g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE,
								&snapshot.registers,
								sizeof(MxRegisters), 1),
				      snapshot.thread_pointer);
	}
	return g_variant_builder_end(&threads);
}

static void add_moment(GVariantBuilder *moments, MxReplay *replay, pid_t pid, unsigned number)
{
	for (int64_t due = mx_proc_time(pid) + WORK_BETWEEN_MOMENTS, now;
	     (now = mx_proc_time(pid)) < due; g_usleep(1000))
		g_assert_true(now >= 0 && waitpid(pid, NULL, WNOHANG) == 0);

	g_autoptr(GArray) tids = mx_proc_threads(pid);
	GVariant *threads = stop_threads(tids, number);
	int64_t time = mx_clock_now() - replay->round.origin;

	mx_replay_round(replay, time, threads);
	g_variant_builder_add(moments, "(x**)", time, threads, copy_touched_pages(pid));
	for (guint i = 0; i < tids->len; i++)
		ptrace(PTRACE_DETACH, g_array_index(tids, pid_t, i), NULL, NULL);
}

int main(int argc, char **argv)
{
	g_assert_cmpint(argc, >=, 3);

	int64_t origin = mx_clock_now();
	pid_t pid = launch(argv + 2);
	MxMemory memory = mx_memory_of_process(pid);
	MxMappedObjects *objects = mx_replay_objects_new();
	GVariantBuilder moments = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_ARRAY);

	touched_pages = g_hash_table_new(NULL, NULL);
	memory.gather = gather_and_note;

	MxReplay *replay = mx_replay_new(memory, origin);
	GVariant *maps = read_maps(replay, objects, pid);

	mx_replay_map(replay, objects, maps);
	for (unsigned i = 0; i < MOMENTS; i++)
		add_moment(&moments, replay, pid, i);
	mx_replay_free(replay);
	mx_objects_free(objects);
	kill(pid, SIGKILL);

	g_autoptr(GVariant) image =
		g_variant_new("(x**)", origin, maps, g_variant_builder_end(&moments));
	g_autoptr(GBytes) bytes = g_variant_get_data_as_bytes(image);

	return !mx_write_file(argv[1], bytes, NULL);
}
