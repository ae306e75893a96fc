#include "collect/recorder/cut_point.h"

#include "collect/recorder/thread.h"

static void note_thread(void *key, G_GNUC_UNUSED void *value, void *context)
{
	const MxLiveThread *thread = key;
	MxCutProcess *noted = context;

	g_hash_table_add(noted->threads, GSIZE_TO_POINTER(thread->record.id));
	noted->stacks = g_list_prepend(noted->stacks, GUINT_TO_POINTER(thread->last_stack));
	noted->stacks = g_list_prepend(noted->stacks, GUINT_TO_POINTER(thread->blocked_stack));
}

static void note_process(void *key, G_GNUC_UNUSED void *value, void *context)
{
	MxLiveProcess *process = key;
	MxCutPoint *cut_point = context;
	MxJitMapCounts counts =
		process->running ? mx_jitmap_counts(process->target.jitmap) : (MxJitMapCounts){ 0 };
	MxCutProcess noted = {
		.last_ids = { [MX_RECORD_STACK] = mx_stacks_count(process->stacks),
			      [MX_RECORD_FRAME] = mx_stacks_frame_count(process->stacks),
			      [MX_RECORD_METHOD] = counts.methods,
			      [MX_RECORD_SCOPE] = counts.scopes,
			      [MX_RECORD_CODE] = counts.codes,
			      [MX_RECORD_THREAD] = process->thread_count },
		.stacks = mx_stacks_pinned(process->stacks),
		.threads = g_hash_table_new(NULL, NULL),
	};

	g_hash_table_foreach(process->open_threads, note_thread, &noted);
	g_hash_table_insert(cut_point->processes, GUINT_TO_POINTER(process->target.process),
			    g_memdup2(&noted, sizeof(noted)));
	mx_process_forget(process);
}

MxCutPoint *mx_recording_cut_point(MxRecording *recording)
{
	MxCutPoint *cut_point = mx_cut_point_new(recording->round.time, recording->process_count);

	g_hash_table_foreach(recording->open_processes, note_process, cut_point);
	return cut_point;
}
