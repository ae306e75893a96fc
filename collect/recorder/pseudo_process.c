#include "collect/recorder/pseudo_process.h"

static void start(MxBulk *bulk, MxRecording *recording, const char *name)
{
	/* With pid 0, nothing leads to a real process. */
	MxProcess *process = mx_process_new(recording, 0, "attach", name, NULL);
	g_autofree MxFrames *frames = g_new0(MxFrames, 1);
	uint32_t code = mx_jitmap_add_code(
		process->target.jitmap,
		(MxCodeRecord){ .type = MX_CODE_NAMED, .size = 1, .name = name, .found = true });

	bulk->thread = mx_thread_new(process, 0, name);
	mx_frames_add(frames, MX_FRAME_GENERATED, code, 0, 0);
	bulk->stack = mx_stacks_intern(process->stacks, frames, bulk->thread->trail);
}

void mx_bulk_add(MxBulk *bulk, MxRecording *recording, const char *name, const MxEvent *event,
		 int64_t weight)
{
	if (!bulk->thread)
		start(bulk, recording, name);
	mx_thread_append(bulk->thread, MX_RECORD_SAMPLE,
			 &(MxSampleRecord){ .time = recording->round.time,
					    .stack = bulk->stack,
					    .weight = weight,
					    .cpu = event->cpu });
	recording->sampled_ns += weight;
}

void mx_bulk_flush(MxBulk *bulk)
{
	if (bulk->thread)
		mx_thread_flush(bulk->thread);
}

void mx_bulk_clear(MxBulk *bulk)
{
	MxProcess *process = bulk->thread ? bulk->thread->process : NULL;

	if (!process)
		return;
	mx_process_stop(process, false);
	mx_process_unref(process);
	bulk->thread = NULL;
}
