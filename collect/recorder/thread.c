#include "collect/recorder/thread.h"

#define MAX_REMEMBERED_TIDS 65536

/* Counts high once TIDs have been forgotten, since it only has to keep their streams apart. */
static unsigned count_reuse(MxLiveProcess *process, void *tid)
{
	if (g_hash_table_size(process->tid_uses) == MAX_REMEMBERED_TIDS) {
		g_hash_table_remove_all(process->tid_uses);
		process->least_reuse = process->most_reuse + 1;
	}
	unsigned reuse = GPOINTER_TO_UINT(g_hash_table_lookup(process->tid_uses, tid))
				 ?: process->least_reuse;

	g_hash_table_insert(process->tid_uses, tid, GUINT_TO_POINTER(reuse + 1));
	process->most_reuse = MAX(process->most_reuse, reuse);
	return reuse;
}

MxLiveThread *mx_thread_new(MxLiveProcess *process, pid_t tid, const char *name)
{
	MxLiveThread *thread = g_rc_box_new0(MxLiveThread);
	void *key = GINT_TO_POINTER(tid);
	unsigned reuse = count_reuse(process, key);

	thread->process = mx_process_ref(process);
	thread->record = (MxThreadRecord){ process->recording->round.time, ++process->thread_count,
					   tid, reuse };
	thread->last_path = mx_stack_path_new();
	g_hash_table_add(process->open_threads, thread);
	g_hash_table_insert(process->threads, key, thread);
	mx_stream_append(process->events, MX_RECORD_THREAD, &thread->record);
	mx_thread_inherit_name(thread, name);
	return thread;
}

MxLiveThread *mx_thread_ref(MxLiveThread *thread)
{
	return g_rc_box_acquire(thread);
}

static void clear_thread(void *data)
{
	MxLiveThread *thread = data;

	mx_thread_flush(thread);
	mx_stream_close(thread->samples);
	for (MxRuntime id = 0; id < MX_RUNTIMES; id++)
		if (thread->states[id].own)
			thread->states[id].free_own(thread->states[id].own);
	g_array_unref(thread->last_path);
	mx_thread_identity_clear(&thread->naming.recorded);
	g_hash_table_remove(thread->process->open_threads, thread);
	mx_process_unref(thread->process);
}

void mx_thread_unref(MxLiveThread *thread)
{
	g_rc_box_release_full(thread, clear_thread);
}

void mx_thread_append(MxLiveThread *thread, MxRecordKind kind, const void *record)
{
	MxLiveProcess *process = thread->process;

	if (!thread->samples) {
		g_autofree char *directory =
			g_build_filename(process->directory, MX_PATH_THREADS, NULL);
		g_autofree char *name = mx_thread_stream_name(&thread->record);

		thread->samples = mx_stream_new(process->recording->writer, directory, name);
	}
	mx_stream_append(thread->samples, kind, record);
	process->recording->sample_records += kind == MX_RECORD_SAMPLE;
}

uint32_t mx_thread_walk(MxLiveThread *thread, const MxSnapshot *snapshot, MxFrames *frames)
{
	mx_parallel_walk_frames(thread->process->recording->parallel, &thread->process->target,
				snapshot, thread->states, frames);
	/* A thread's own storage is at the top of its stack. */
	if (snapshot->registers.known || snapshot->thread_pointer)
		mx_thread_look_up_name(thread, snapshot->registers.value[MX_REG_SP]
						       ?: snapshot->thread_pointer);
	return mx_stacks_add(thread->process->stacks, frames, thread->last_path);
}

MxSampleRecord mx_thread_describe(MxLiveThread *thread, const MxEvent *event, int64_t weight,
				  uint32_t stack)
{
	MxLiveProcess *process = thread->process;
	MxSampleRecord sample = { .time = process->recording->round.time,
				  .stack = stack,
				  .weight = weight,
				  .cpu = event->cpu };

	thread->last_stack = stack;
	thread->naming.sampled_ns += weight;
	for (MxRuntime id = 0; id < MX_RUNTIMES; id++) {
		MxRuntimeWalker *runtime = process->target.runtimes[id];

		if (thread->states[id].role && !event->snapshot->gap)
			sample.subject =
				runtime->type->compiled_method(runtime, &thread->states[id]);
		sample.gil |= thread->states[id].has_gil;
	}
	return sample;
}

void mx_thread_add_time(MxLiveThread *thread, const MxSampleRecord *sample, bool is_unseen)
{
	MxRecording *recording = thread->process->recording;

	mx_thread_append(thread, MX_RECORD_SAMPLE, sample);
	*(is_unseen ? &recording->unsampled_ns : &recording->sampled_ns) += (int64_t)sample->weight;
}

void mx_thread_charge(MxLiveThread *thread, int64_t time, int64_t weight, MxUnsampledCause cause)
{
	mx_thread_add_time(
		thread,
		&(MxSampleRecord){ .time = time,
				   .stack = mx_stacks_unsampled(thread->process->stacks, cause),
				   .weight = weight,
				   .cpu = -1 },
		true);
}

void mx_thread_flush(MxLiveThread *thread)
{
	mx_process_flush(thread->process);
	if (thread->samples)
		mx_stream_flush(thread->samples);
}

void mx_thread_end(MxLiveThread *thread)
{
	MxLiveProcess *process = thread->process;

	mx_stream_append(process->events, MX_RECORD_THREAD_END,
			 &(MxThreadEndRecord){ process->recording->round.time, thread->record.id });
	g_hash_table_remove(process->threads, GSIZE_TO_POINTER(thread->record.tid));
}
