#include "display/model/roles.h"

#include "common/base/pages.h"
#include "display/model/roles-python.h"

/* clang-format off */
static const struct {
	MxAction user_code, kernel_code;
} actions[MX_VIEW_MODES][MX_ROLES] = {
	[MX_VIEW_USER] = {
		[MX_ROLE_SYSTEM] = { MX_ACTION_SYSTEM, MX_ACTION_SYSTEM },
		[MX_ROLE_ENTRY] = { MX_ACTION_SHOW_ALONE, MX_ACTION_SHOW_ALONE },
		[MX_ROLE_SERVICE] = { MX_ACTION_FOLD, MX_ACTION_FOLD },
		[MX_ROLE_PYTHON_ENTRY] = { MX_ACTION_SHOW_ALONE, MX_ACTION_SHOW_ALONE },
		[MX_ROLE_EVALUATOR] = { MX_ACTION_FOLD, MX_ACTION_FOLD },
		[MX_ROLE_TRAMPOLINE] = { MX_ACTION_FOLD, MX_ACTION_FOLD },
	},
	[MX_VIEW_EXPERT] = {
		[MX_ROLE_SYSTEM] = { MX_ACTION_SHOW, MX_ACTION_FOLD },
		[MX_ROLE_SERVICE] = { MX_ACTION_SHOW_SERVICE, MX_ACTION_FOLD },
		[MX_ROLE_TRAMPOLINE] = { MX_ACTION_FOLD, MX_ACTION_FOLD },
	},
	[MX_VIEW_MACHINE] = {
		[MX_ROLE_PYTHON_ENTRY] = { MX_ACTION_FOLD, MX_ACTION_FOLD },
		[MX_ROLE_PYTHON] = { MX_ACTION_FOLD, MX_ACTION_FOLD },
	},
};
/* clang-format on */

MxAction mx_role_action(MxRole role, MxViewMode mode, bool in_kernel)
{
	return in_kernel ? actions[mode][role].kernel_code : actions[mode][role].user_code;
}

typedef enum {
	KIND_NATIVE,
	KIND_UNNAMED,
	KIND_KERNEL,
	KIND_TRUNCATED,
	KIND_RUNTIME,
	KIND_STUB,
	KIND_MANAGED,
	KIND_GATE, /* a managed frame that may be a native method */
} FrameKind;

typedef struct {
	uint8_t kind;
	int8_t tier;
} FrameClass;

static FrameClass classify_generated(const MxRecorded *recorded, const MxFrame *frame)
{
	const MxCode *code = mx_code(recorded, frame->owner);

	switch (code->type) {
	case MX_CODE_WRAPPER:
		return (FrameClass){ KIND_GATE, code->tier };
	case MX_CODE_COMPILED:
		return (FrameClass){ KIND_MANAGED, code->tier };
	case MX_CODE_NAMED:
	case MX_CODE_LISTED:
	case MX_CODE_BYTECODE:
		return (FrameClass){ KIND_NATIVE, -1 };
	case MX_CODE_INTERPRETER:
		if (!frame->scope)
			return (FrameClass){ KIND_STUB, 0 };
		/* A native method has no bytecodes, so its frame is never past the first. */
		if (mx_scope(recorded, frame->scope)->position <= 0)
			return (FrameClass){ KIND_GATE, 0 };
		return (FrameClass){ KIND_MANAGED, 0 };
	default:
		return (FrameClass){ frame->scope ? KIND_MANAGED : KIND_STUB, -1 };
	}
}

static FrameClass classify(const MxProfile *profile, const MxFrame *frame)
{
	FrameKind kind = KIND_NATIVE;

	if (frame->type == MX_FRAME_GENERATED)
		return classify_generated(profile->recorded, frame);
	if (frame->type == MX_FRAME_UNKNOWN)
		kind = KIND_UNNAMED;
	if (frame->type == MX_FRAME_KERNEL)
		kind = KIND_KERNEL;
	if (frame->type == MX_FRAME_TRUNCATED)
		kind = KIND_TRUNCATED;
	if (frame->type == MX_FRAME_FROZEN)
		kind = KIND_MANAGED;
	if (frame->type == MX_FRAME_NATIVE &&
	    mx_object(profile->catalog, frame->owner)->runtime == MX_RUNTIME_HOTSPOT)
		kind = KIND_RUNTIME;
	return (FrameClass){ kind, -1 };
}

static MxRole next_role(MxRole caller, bool after_gate, FrameKind kind)
{
	bool below_managed = caller != MX_ROLE_PLAIN && caller != MX_ROLE_SYSTEM;

	if (kind == KIND_MANAGED || kind == KIND_GATE)
		return below_managed ? MX_ROLE_MANAGED : MX_ROLE_ENTRY;
	if (kind == KIND_RUNTIME || kind == KIND_STUB)
		return below_managed ? MX_ROLE_SERVICE : MX_ROLE_SYSTEM;
	if (kind == KIND_UNNAMED && below_managed)
		return MX_ROLE_FOREIGN;
	if (caller == MX_ROLE_ENTRY || caller == MX_ROLE_MANAGED)
		return after_gate && kind == KIND_NATIVE ? MX_ROLE_FOREIGN : MX_ROLE_SERVICE;
	return caller;
}

MxStackRole *mx_roles_find(const MxProfile *profile)
{
	const MxRecorded *recorded = profile->recorded;
	g_autofree FrameClass *classes = g_new0(FrameClass, recorded->frames->len);
	MxStackRole *roles = mx_pages_make_huge(g_new(MxStackRole, recorded->stacks->len));

	for (guint i = 0; i < recorded->frames->len; i++)
		classes[i] = classify(profile, mx_frame(recorded, i));
	roles[MX_STACK_EMPTY] = (MxStackRole){ .role = MX_ROLE_PLAIN, .tier = -1 };
	for (guint i = 1; i < recorded->stacks->len; i++) {
		const MxStack *stack = mx_stack(recorded, i);
		MxStackRole caller = roles[stack->parent];
		FrameClass own = classes[stack->frame];

		/* All of a native program's stacks are so, and even its shortest slice waits for
		 * this. */
		if (caller.role == MX_ROLE_PLAIN && own.kind == KIND_NATIVE) {
			roles[i] = caller;
			continue;
		}
		bool after_gate =
			caller.role != MX_ROLE_PLAIN && own.kind == KIND_NATIVE &&
			classes[mx_stack(recorded, stack->parent)->frame].kind == KIND_GATE;

		roles[i] = (MxStackRole){
			.role = next_role(caller.role, after_gate, own.kind),
			.truncated = caller.truncated || own.kind == KIND_TRUNCATED,
			.tier = own.tier,
		};
		if (own.kind == KIND_STUB && own.tier < 0)
			roles[i].tier = caller.tier;
	}
	if (profile->catalog->python_object)
		mx_roles_add_python(profile, roles);
	return roles;
}

bool mx_function_clears_object(MxCatalog *catalog, uint32_t function)
{
	static const char *const hotspot[] = {
		"ObjAllocator::initialize",   "ObjArrayAllocator::initialize",
		"MemAllocator::initialize",   "MemAllocator::mem_clear",
		"ClassAllocator::initialize", NULL,
	};
	const MxObject *object = mx_object(catalog, mx_function(catalog, function)->object);

	return object->runtime == MX_RUNTIME_HOTSPOT &&
	       g_strv_contains(hotspot, mx_function_name(catalog, function, MX_NAME_SHORT));
}
