#include "collect/walk/cpython/interleave.h"

#include "collect/system/proc.h"
#include "collect/walk/cpython/code.h"

/* A Python frame's host is the index of its evaluator's native frame. */
#define NO_HOST UINT32_MAX

static const MxFramePlace *place_at(const MxPython *python, size_t index)
{
	return &g_array_index(python->target->places, MxFramePlace, index);
}

static bool is_evaluator(const MxPython *python, size_t index)
{
	return mx_py_is_evaluator(python, place_at(python, index)->address);
}

bool mx_py_is_evaluating(const MxPython *python)
{
	for (guint i = 1; i < python->target->places->len; i++)
		if (is_evaluator(python, i))
			return true;
	return false;
}

static uint64_t frame_size(const MxPython *python, size_t index)
{
	return index + 1 < python->target->places->len
		       ? place_at(python, index + 1)->sp - place_at(python, index)->sp
		       : 0;
}

/* The evaluator may have any name, or none, but its native frame holds the anchor. */
static void place_by_anchor(const MxPython *python, const MxPyThread *thread, uint32_t *hosts,
			    bool whole)
{
	guint count = python->target->places->len, next = 0, placed = 0;

	for (guint i = 0; i < thread->frames->len; i++) {
		uint64_t anchor = mx_py_frame(thread, i)->anchor;
		guint host = next;

		if (!anchor)
			continue;
		while (host < count &&
		       anchor - place_at(python, host)->sp >= frame_size(python, host))
			host++;
		/* A subinterpreter's state can be lent to another thread, whose frames these are.
		 */
		if (host < count || !whole)
			next = host;
		while (placed <= i)
			hosts[placed++] = host < count || !whole ? host : NO_HOST;
	}
	/* The chain broke inside this run. */
	next += placed > 0;
	while (next < count && !is_evaluator(python, next))
		next++;
	while (placed < thread->frames->len)
		hosts[placed++] = MIN(next, count);
}

static bool is_in_interpreter(const MxPython *python, size_t index)
{
	MxSpace *space = python->target->space;

	return mx_space_find(space, place_at(python, index)->address) ==
	       mx_space_find(space, python->build.evaluator);
}

/* Compilers move the evaluator's rare paths away from its symbol, but they share its frame. */
static bool is_like_evaluator(const MxPython *python, size_t index)
{
	return python->evaluator_frame && frame_size(python, index) == python->evaluator_frame &&
	       is_in_interpreter(python, index);
}

static guint count_evaluators(MxPython *python)
{
	guint count = 0;

	for (guint i = 0; i < python->target->places->len; i++) {
		uint64_t size = is_evaluator(python, i) && i ? frame_size(python, i) : 0;

		count += is_evaluator(python, i);
		/* Some calls push arguments. */
		if (size && (!python->evaluator_frame || size < python->evaluator_frame))
			python->evaluator_frame = size;
	}
	return count;
}

/* Each evaluator has one frame, but for the innermost while it starts or ends. */
static void place_in_order(MxPython *python, MxPyThread *thread, uint32_t *hosts, bool whole)
{
	guint count = python->target->places->len, wanted = 0, placed = 0;

	for (guint i = 0; i < thread->frames->len; i++)
		wanted += !mx_py_frame(thread, i)->is_passed;

	int64_t spare = (int64_t)count_evaluators(python) - wanted;

	thread->broken |= spare > 1;
	if (!whole || thread->broken)
		spare = MIN(spare, 0);
	for (guint i = 0; i < count && placed < wanted; i++) {
		bool is_sure = is_evaluator(python, i);

		if (is_sure && spare > 0) {
			spare--;
		} else if (is_sure || (spare < 0 && is_like_evaluator(python, i))) {
			spare += !is_sure;
			hosts[placed++] = i;
		}
	}
	for (uint32_t last = whole && placed ? hosts[placed - 1] : count; placed < wanted;)
		hosts[placed++] = last;
	for (guint i = thread->frames->len; i--;)
		hosts[i] = mx_py_frame(thread, i)->is_passed ? count : hosts[--placed];
}

/* They go with the frame that the exception was thrown into, or with the code that throws it. */
static void place_passed(const MxPython *python, const MxPyThread *thread, uint32_t *hosts)
{
	for (guint i = 0; i < thread->frames->len; i++) {
		guint host = i ? hosts[i - 1] : 0;

		if (!mx_py_frame(thread, i)->is_passed || hosts[i] == NO_HOST)
			continue;
		while (!i && host < hosts[i] && !is_in_interpreter(python, host))
			host++;
		hosts[i] = host;
	}
}

static bool is_in_greenlet_module(const MxPython *python, size_t index)
{
	const MxMapping *mapping =
		mx_space_find(python->target->space, place_at(python, index)->address);

	return mapping && mapping->object && strstr(mapping->object->path, "/_greenlet.");
}

/* Whether the native frames before @index, with that many @evaluators, run all of @thread's. */
static bool runs_all(const MxPython *python, const MxPyThread *thread, guint index,
		     guint evaluators)
{
	guint running = 0;

	for (guint i = 0; i < thread->frames->len; i++) {
		const MxPyFrame *frame = mx_py_frame(thread, i);

		running += !frame->is_passed;
		if (frame->anchor >= place_at(python, index)->sp)
			return false;
	}
	return python->build.layout.runs != MX_PY_RUNS_SINGLE || evaluators >= running;
}

bool mx_py_cut_at_greenlet(MxPython *python, const MxPyThread *thread, MxFrames *frames)
{
	GArray *places = python->target->places;
	guint evaluators = 0;

	for (guint i = 1; i < places->len && !thread->broken; i++) {
		evaluators += is_evaluator(python, i - 1) || is_like_evaluator(python, i - 1);
		if (is_in_greenlet_module(python, i) && !is_in_greenlet_module(python, i - 1) &&
		    runs_all(python, thread, i, evaluators)) {
			frames->depth -= places->len - (i + 1);
			g_array_set_size(places, i + 1);
			return true;
		}
	}
	return false;
}

bool mx_py_cut_at_switch(MxPython *python, MxFrames *frames)
{
	GArray *places = python->target->places;
	guint end = 0;

	while (end < places->len && !is_in_greenlet_module(python, end) &&
	       !is_evaluator(python, end) && !is_like_evaluator(python, end))
		end++;
	if (end == places->len || !is_in_greenlet_module(python, end))
		return false;
	frames->depth -= places->len - (end + 1);
	g_array_set_size(places, end + 1);
	return true;
}

static bool has_jit(const MxPython *python)
{
	static const char setting[] = "PYTHON_JIT=1";
	size_t size = 0;
	g_autofree char *environment = mx_proc_read(python->target->memory.pid, "environ", &size);

	return size && memmem(environment, size, setting, sizeof(setting));
}

static MxRawFrame recorded_frame(MxPython *python, const MxPyFrame *frame)
{
	if (!python->code_id)
		python->code_id = mx_jitmap_add_code(
			python->target->jitmap,
			(MxCodeRecord){ .time = python->target->round->time,
					.type = MX_CODE_BYTECODE,
					.name = has_jit(python) ? MX_BYTECODE_WITH_JIT : "" });
	return (MxRawFrame){ MX_FRAME_GENERATED, python->code_id,
			     frame->code ? mx_py_code_scope(python, frame) : 0, 0 };
}

void mx_py_interleave(MxPython *python, MxPyThread *thread, MxFrames *frames, bool whole)
{
	guint count = python->target->places->len, next = 0;
	size_t room = MX_MAX_STACK_DEPTH - 1 - frames->depth;
	g_autofree uint32_t *hosts = g_new0(uint32_t, thread->frames->len);

	if (python->build.layout.runs == MX_PY_RUNS_SINGLE)
		place_in_order(python, thread, hosts, whole);
	else
		place_by_anchor(python, thread, hosts, whole);
	place_passed(python, thread, hosts);
	frames->depth -= count;

	g_autofree MxRawFrame *native =
		g_memdup2(frames->frames + frames->depth, count * sizeof(MxRawFrame));

	for (guint i = 0; i <= count; i++) {
		if (i < count)
			frames->frames[frames->depth++] = native[i];
		for (; next < thread->frames->len && (hosts[next] <= i || hosts[next] == NO_HOST);
		     next++) {
			const MxPyFrame *frame = mx_py_frame(thread, next);

			if (hosts[next] == NO_HOST || !room ||
			    (frame->code && mx_py_code_is_hidden(frame->code)))
				continue;
			frames->frames[frames->depth++] = recorded_frame(python, frame);
			room--;
		}
	}
}
