#include "collect/recorder/stacks.h"

#include "common/base/intern.h"

typedef struct {
	uint32_t caller, frame;
} StackNode;

/*
 * A new stack mostly brings a run of new nodes, each called by the one before. So a node's first
 * callee is looked for right after it, and only the others are in a hash table.
 */
struct MxStacks {
	MxStream *stream;
	MxInterner frames;
	uint32_t forgotten; /* the stacks up to this id */
	GArray *nodes;      /* the others */
	MxInterner branches;
	GArray *branch_ids; /* the stack of each */
	GHashTable *pinned;
};

typedef struct {
	MxRawFrame frame;
	uint32_t stack;
} PathStep;

MxStacks *mx_stacks_new(MxStream *stream)
{
	MxStacks stacks = { .stream = stream,
			    .nodes = g_array_new(FALSE, FALSE, sizeof(StackNode)),
			    .branch_ids = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
			    .pinned = g_hash_table_new(NULL, NULL) };

	return g_memdup2(&stacks, sizeof(stacks));
}

void mx_stacks_free(MxStacks *stacks)
{
	mx_stacks_forget(stacks);
	g_array_unref(stacks->nodes);
	g_array_unref(stacks->branch_ids);
	g_hash_table_unref(stacks->pinned);
	g_free(stacks);
}

MxStackPath *mx_stack_path_new(void)
{
	return g_array_new(FALSE, FALSE, sizeof(PathStep));
}

static uint32_t intern_frame(MxStacks *stacks, const MxRawFrame *frame)
{
	bool is_new;
	MxPair pair;

	G_STATIC_ASSERT(sizeof(pair) == sizeof(*frame));
	memcpy(&pair, frame, sizeof(pair));

	uint32_t id = mx_intern(&stacks->frames, pair, &is_new);

	if (is_new)
		mx_stream_append(stacks->stream, MX_RECORD_FRAME,
				 &(MxFrameRecord){ id, frame->type, frame->owner, frame->offset,
						   frame->scope });
	return id;
}

static bool is_first_callee(const MxStacks *stacks, uint32_t caller, const MxRawFrame *frame)
{
	const StackNode *next =
		&g_array_index(stacks->nodes, StackNode, caller - stacks->forgotten);

	return next->caller == caller &&
	       !memcmp(mx_interner_pair(&stacks->frames, next->frame), frame, sizeof(*frame));
}

static uint32_t intern_call(MxStacks *stacks, uint32_t caller, const MxRawFrame *frame)
{
	uint32_t id = mx_stacks_count(stacks) + 1;
	bool is_branch = !caller || caller + 1 != id, is_new = true;

	if (caller && is_branch && is_first_callee(stacks, caller, frame))
		return caller + 1;

	StackNode node = { caller, intern_frame(stacks, frame) };
	uint32_t branch =
		is_branch ? mx_intern(&stacks->branches, (MxPair){ caller, node.frame }, &is_new)
			  : 0;

	if (!is_new)
		return g_array_index(stacks->branch_ids, uint32_t, branch - 1);
	if (branch)
		g_array_append_val(stacks->branch_ids, id);
	g_array_append_val(stacks->nodes, node);
	mx_stream_append(stacks->stream, MX_RECORD_STACK,
			 &(MxStackRecord){ id, id - caller, node.frame });
	return id;
}

uint32_t mx_stacks_add(MxStacks *stacks, const MxFrames *frames, MxStackPath *last_path)
{
	size_t shared = MIN(last_path->len, frames->depth);
	uint32_t id = 0;

	if (shared && g_array_index(last_path, PathStep, 0).stack <= stacks->forgotten)
		shared = 0;
	g_array_set_size(last_path, frames->depth);
	for (size_t i = 0; i < frames->depth; i++) {
		const MxRawFrame *frame = &frames->frames[frames->depth - 1 - i];
		PathStep *step = &g_array_index(last_path, PathStep, i);

		if (i >= shared || memcmp(&step->frame, frame, sizeof(*frame)) != 0) {
			shared = 0;
			*step = (PathStep){ *frame, intern_call(stacks, id, frame) };
		}
		id = step->stack;
	}
	return id;
}

uint32_t mx_stacks_intern(MxStacks *stacks, const MxFrames *frames, MxStackPath *last_path)
{
	uint32_t id = mx_stacks_add(stacks, frames, last_path);

	g_hash_table_add(stacks->pinned, GUINT_TO_POINTER(id));
	return id;
}

uint32_t mx_stacks_unsampled(MxStacks *stacks, MxUnsampledCause cause)
{
	return intern_call(stacks, 0, &(MxRawFrame){ .type = MX_FRAME_UNSAMPLED, .offset = cause });
}

uint32_t mx_stacks_count(const MxStacks *stacks)
{
	return stacks->forgotten + stacks->nodes->len;
}

GList *mx_stacks_pinned(const MxStacks *stacks)
{
	return g_hash_table_get_keys(stacks->pinned);
}

size_t mx_stacks_bytes(const MxStacks *stacks)
{
	return mx_interner_bytes(&stacks->frames) + mx_interner_bytes(&stacks->branches) +
	       stacks->nodes->len * sizeof(StackNode) + stacks->branch_ids->len * sizeof(uint32_t);
}

void mx_stacks_forget(MxStacks *stacks)
{
	stacks->forgotten = mx_stacks_count(stacks);
	g_free(g_array_steal(stacks->nodes, NULL));
	g_free(g_array_steal(stacks->branch_ids, NULL));
	mx_interner_forget(&stacks->frames);
	mx_interner_forget(&stacks->branches);
	stacks->branches.forgotten = 0;
}

uint32_t mx_stacks_frame_count(const MxStacks *stacks)
{
	return stacks->frames.forgotten + stacks->frames.count;
}
