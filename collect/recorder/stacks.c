#include "collect/recorder/stacks.h"

#include "collect/walk/intern.h"

struct MxStacks {
	MxStream *stream;
	MxInterner *frames;
	MxInterner *stacks;
};

typedef struct {
	MxFrame frame;
	uint32_t stack;
} Step;

MxStacks *mx_stacks_new(MxStream *stream)
{
	MxStacks stacks = { stream, mx_interner_new(), mx_interner_new() };

	return g_memdup2(&stacks, sizeof(stacks));
}

void mx_stacks_free(MxStacks *stacks)
{
	mx_interner_free(stacks->frames);
	mx_interner_free(stacks->stacks);
	g_free(stacks);
}

MxTrail *mx_trail_new(void)
{
	return g_array_new(FALSE, FALSE, sizeof(Step));
}

static uint32_t intern_frame(MxStacks *stacks, const MxFrame *frame)
{
	bool is_new;
	uint64_t words[2];

	G_STATIC_ASSERT(sizeof(words) == sizeof(*frame));
	memcpy(words, frame, sizeof(words));

	uint32_t id = mx_intern(stacks->frames, words[0], words[1], &is_new);

	if (is_new)
		mx_stream_append(stacks->stream, MX_RECORD_FRAME,
				 &(MxFrameRecord){ id, frame->type, frame->owner, frame->offset,
						   frame->scope });
	return id;
}

static uint32_t intern_call(MxStacks *stacks, uint32_t caller, const MxFrame *frame)
{
	bool is_new;
	uint32_t frame_id = intern_frame(stacks, frame);
	uint32_t id = mx_intern(stacks->stacks, caller, frame_id, &is_new);

	if (is_new)
		mx_stream_append(stacks->stream, MX_RECORD_STACK,
				 &(MxStackRecord){ id, id - caller, frame_id });
	return id;
}

uint32_t mx_stacks_intern(MxStacks *stacks, const MxFrames *frames, MxTrail *trail)
{
	size_t shared = MIN(trail->len, frames->depth);
	uint32_t id = 0;

	g_array_set_size(trail, frames->depth);
	for (size_t i = 0; i < frames->depth; i++) {
		const MxFrame *frame = &frames->frames[frames->depth - 1 - i];
		Step *step = &g_array_index(trail, Step, i);

		if (i >= shared || memcmp(&step->frame, frame, sizeof(*frame)) != 0) {
			shared = 0;
			*step = (Step){ *frame, intern_call(stacks, id, frame) };
		}
		id = step->stack;
	}
	return id;
}

uint32_t mx_stacks_unsampled(MxStacks *stacks)
{
	return intern_call(stacks, 0, &(MxFrame){ .type = MX_FRAME_UNSAMPLED });
}
