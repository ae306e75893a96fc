#include "collect/recorder/pseudo_process.h"

static void start(MxPseudoProcess *pseudo, MxRecording *recording, const char *name)
{
	/* With pid 0, nothing leads to a real process. */
	MxLiveProcess *process = mx_process_new(recording, 0, "attach", name, NULL);
	g_autofree MxFrames *frames = g_new0(MxFrames, 1);
	uint32_t code = mx_jitmap_add_code(
		process->target.jitmap,
		(MxCodeRecord){ .type = MX_CODE_NAMED, .size = 1, .name = name, .found = true });

	pseudo->thread = mx_thread_new(process, 0, name);
	mx_frames_add(frames, MX_FRAME_GENERATED, code, 0, 0);
	pseudo->stack = mx_stacks_intern(process->stacks, frames, pseudo->thread->last_path);
}

void mx_pseudo_process_add(MxPseudoProcess *pseudo, MxRecording *recording, const char *name,
			   const MxEvent *event, int64_t weight)
{
	if (!pseudo->thread)
		start(pseudo, recording, name);
	mx_thread_append(pseudo->thread, MX_RECORD_SAMPLE,
			 &(MxSampleRecord){ .time = recording->round.time,
					    .stack = pseudo->stack,
					    .weight = weight,
					    .cpu = event->cpu });
	recording->sampled_ns += weight;
}

void mx_pseudo_process_flush(MxPseudoProcess *pseudo)
{
	if (pseudo->thread)
		mx_thread_flush(pseudo->thread);
}

void mx_pseudo_process_clear(MxPseudoProcess *pseudo)
{
	MxLiveProcess *process = pseudo->thread ? pseudo->thread->process : NULL;

	if (!process)
		return;
	mx_process_stop(process, false);
	mx_process_unref(process);
	pseudo->thread = NULL;
}
