#include "display/model/roles-python.h"

typedef enum {
	KIND_HOST,      /* any other code */
	KIND_STARTER,   /* what starts a process or a thread, or stands for missing callers */
	KIND_EVALUATOR, /* the interpreter's own machine code */
	KIND_TRAMPOLINE,
	KIND_PYTHON,
} PythonFrameKind;

/* Of a recorded stack. */
typedef struct {
	bool has_python : 1;
	bool has_jit : 1;
	bool has_host : 1;
	bool is_truncated : 1;
	bool leads_to_python : 1;
} Traits;

static PythonFrameKind classify_object(const MxObject *object)
{
	static const char *const starters[] = { "libc.so", "libc-", "libpthread", "ld-", "python" };

	if (object->runtime == MX_RUNTIME_CPYTHON)
		return KIND_EVALUATOR;
	for (size_t i = 0; i < G_N_ELEMENTS(starters); i++)
		if (g_str_has_prefix(object->name, starters[i]))
			return KIND_STARTER;
	return KIND_HOST;
}

static PythonFrameKind classify(const MxProfile *profile, const MxFrame *frame)
{
	if (frame->type == MX_FRAME_NATIVE)
		return classify_object(mx_object(profile->catalog, frame->owner));
	if (frame->type == MX_FRAME_UNSEEN && frame->offset == MX_UNSEEN_INTERPRETER)
		return KIND_EVALUATOR;
	if (frame->type != MX_FRAME_GENERATED)
		return frame->type == MX_FRAME_FROZEN ? KIND_HOST : KIND_STARTER;

	const MxCode *code = mx_code(profile->recorded, frame->owner);

	if (code->type == MX_CODE_BYTECODE)
		return KIND_PYTHON;
	/* With -X perf, each call of the evaluator goes through a copy of one stub. */
	return g_str_has_prefix(code->name, "py::") ? KIND_TRAMPOLINE : KIND_HOST;
}

static MxRole refine(MxRole role, PythonFrameKind kind, Traits caller, Traits own)
{
	if (kind == KIND_PYTHON)
		return caller.has_python || caller.has_host ? MX_ROLE_PYTHON : MX_ROLE_PYTHON_ENTRY;
	if (kind == KIND_TRAMPOLINE && (own.has_python || own.leads_to_python))
		return MX_ROLE_TRAMPOLINE;
	if (kind != KIND_EVALUATOR || (role != MX_ROLE_PLAIN && role != MX_ROLE_FOREIGN))
		return role;
	/* A stack that has no Python frame has nothing better to show than the interpreter. */
	if (own.has_python || (own.leads_to_python && (own.has_host || own.is_truncated)))
		return MX_ROLE_EVALUATOR;
	return role;
}

static bool has_jit(const MxRecorded *recorded, const MxFrame *python)
{
	return g_str_equal(mx_code(recorded, python->owner)->name, MX_BYTECODE_WITH_JIT);
}

void mx_roles_add_python(const MxProfile *profile, MxStackRole *roles)
{
	const MxRecorded *recorded = profile->recorded;
	g_autofree uint8_t *kinds = g_new0(uint8_t, recorded->frames->len);
	g_autofree Traits *traits = g_new0(Traits, recorded->stacks->len);

	for (guint i = 0; i < recorded->frames->len; i++)
		kinds[i] = classify(profile, mx_frame(recorded, i));
	for (guint i = recorded->stacks->len; --i;) {
		const MxStack *stack = mx_stack(recorded, i);

		traits[stack->parent].leads_to_python |=
			traits[i].leads_to_python || kinds[stack->frame] == KIND_PYTHON;
	}
	for (guint i = 1; i < recorded->stacks->len; i++) {
		const MxStack *stack = mx_stack(recorded, i);
		Traits caller = traits[stack->parent];
		PythonFrameKind kind = kinds[stack->frame];

		traits[i].has_python = caller.has_python || kind == KIND_PYTHON;
		traits[i].has_jit = caller.has_python || kind != KIND_PYTHON
					    ? caller.has_jit
					    : has_jit(recorded, mx_frame(recorded, stack->frame));
		traits[i].has_host = caller.has_host || kind == KIND_HOST;
		traits[i].is_truncated = roles[i].truncated;
		/* Code without a file that the evaluator calls is what its JIT has made, if that is
		 * on. */
		if (mx_frame(recorded, stack->frame)->type == MX_FRAME_UNKNOWN && caller.has_jit &&
		    (roles[stack->parent].role == MX_ROLE_EVALUATOR ||
		     kinds[mx_stack(recorded, stack->parent)->frame] == KIND_PYTHON))
			kind = KIND_EVALUATOR;
		roles[i].role = refine(roles[i].role, kind, caller, traits[i]);
	}
}
