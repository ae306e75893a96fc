#include "testsuite/fuzz/replay.h"

#include <unistd.h>

static void ignore_object(G_GNUC_UNUSED const MxMappedObject *object, G_GNUC_UNUSED void *context)
{
}

MxMappedObjects *mx_replay_objects_new(void)
{
	return mx_objects_new(ignore_object, NULL);
}

static void free_notes(void *data)
{
	MxRuntimeThread *runtime_states = data;

	for (MxRuntime id = 0; id < MX_RUNTIMES; id++)
		if (runtime_states[id].own)
			runtime_states[id].free_own(runtime_states[id].own);
	g_free(runtime_states);
}

static bool pretend_to_write(G_GNUC_UNUSED MxMemory *memory, G_GNUC_UNUSED uint64_t address,
			     G_GNUC_UNUSED const void *bytes, G_GNUC_UNUSED size_t size)
{
	return true;
}

MxReplay *mx_replay_new(MxMemory memory, int64_t origin)
{
	MxReplay *self = g_new0(MxReplay, 1);
	char directory[] = "gone.XXXXXX";

	/* A writer that has failed writes nothing. */
	self->writer = mx_writer_new(g_mkdtemp(directory), NULL);
	rmdir(directory);
	self->stream = mx_stream_new(self->writer, "", "records");
	self->runtime_states = g_hash_table_new_full(NULL, NULL, NULL, free_notes);
	self->round = (MxRound){ .number = 1, .origin = origin };
	mx_log_init(&self->log, self->writer);
	memory.write = pretend_to_write;
	self->target = (MxTarget){ .round = &self->round,
				   .log = &self->log,
				   .events = self->stream,
				   .process = 1,
				   .memory = memory,
				   .born = origin,
				   .jit_switch = &self->jit_switch };
	mx_target_init(&self->target, self->stream, self->stream);
	return self;
}

void mx_replay_map(MxReplay *replay, MxMappedObjects *objects, GVariant *maps)
{
	GVariantIter each;
	MxMapEvent map;

	g_variant_iter_init(&each, maps);
	while (g_variant_iter_next(&each, MX_MAP_TYPE, &map.start, &map.size, &map.offset,
				   &map.inode, &map.path, &map.build_id))
		mx_target_map(&replay->target, objects,
			      &(MxMapEvent){ map.start, map.size, map.offset, map.path,
					     *map.build_id ? map.build_id : NULL, map.inode });
}

static void ask_about_thread(MxReplay *self, MxRuntimeWalker *runtime, const MxSnapshot *snapshot,
			     MxRuntimeThread *runtime_states)
{
	MxThreadIdentity identity = { 0 };

	self->named_threads += runtime->type->identify(
		runtime, snapshot->registers.value[MX_REG_SP], runtime_states, &identity);
	g_free(identity.name);
	g_free(identity.group);
	g_free(identity.parent);
	if (runtime_states->role)
		runtime->type->compiled_method(runtime, runtime_states);
}

static void take_sample(MxReplay *self, pid_t tid, MxSnapshot snapshot,
			MxRuntimeThread *runtime_states)
{
	MxTarget *target = &self->target;
	MxHeapReader *heap = mx_target_heap_reader(target);
	uint8_t copy[MX_SAMPLE_STACK_BYTES];

	snapshot.stack = copy;
	snapshot.stack_size = mx_memory_read_some(
		&target->memory, snapshot.registers.value[MX_REG_SP], copy, sizeof(copy));
	snapshot.heap = heap ? heap->read(heap, tid, &snapshot) : NULL;
	self->frames.depth = 0;
	mx_target_walk(target, &snapshot, runtime_states, &self->frames);
	mx_snapshot_drop_heap(&snapshot);
	g_assert_cmpuint(self->frames.depth, <=, MX_MAX_STACK_DEPTH);
	for (size_t i = 0; i < self->frames.depth; i++)
		self->runtime_frames += self->frames.frames[i].scope != 0;
	for (MxRuntime id = 0; id < MX_RUNTIMES; id++)
		if (target->runtimes[id])
			ask_about_thread(self, target->runtimes[id], &snapshot,
					 &runtime_states[id]);
}

void mx_replay_round(MxReplay *replay, int64_t time, GVariant *threads)
{
	MxRuntimeWalker **runtimes = replay->target.runtimes;
	MxSnapshot snapshot = { 0 };
	GVariantIter each;
	GVariant *registers;
	int tid;

	replay->round.number++;
	replay->round.time = time;
	g_variant_iter_init(&each, threads);
	while (g_variant_iter_loop(&each, "(i@ayt)", &tid, &registers, &snapshot.thread_pointer)) {
		void *key = GINT_TO_POINTER(tid);

		if (!g_hash_table_contains(replay->runtime_states, key))
			g_hash_table_insert(replay->runtime_states, key,
					    g_new0(MxRuntimeThread, MX_RUNTIMES));
		memcpy(&snapshot.registers, g_variant_get_data(registers), sizeof(MxRegisters));
		take_sample(replay, tid, snapshot,
			    g_hash_table_lookup(replay->runtime_states, key));
	}
	for (MxRuntime id = 0; id < MX_RUNTIMES; id++)
		if (runtimes[id] && runtimes[id]->type->poll)
			runtimes[id]->type->poll(runtimes[id]);
}

void mx_replay_free(MxReplay *replay)
{
	mx_target_clear(&replay->target);
	g_hash_table_unref(replay->runtime_states);
	mx_stream_close(replay->stream);
	mx_log_clear(&replay->log);
	mx_writer_finish(replay->writer, NULL);
	g_free(replay);
}
