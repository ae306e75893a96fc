#include "display/model/view.h"

#include "common/base/error.h"
#include "display/model/frames.h"

/* Marks the node of a stack whose further frames are folded too, up to the next managed one. */
#define SEALED (UINT32_C(1) << 31)

const char *const mx_view_mode_names[MX_VIEW_MODES + 1] = { "user", "expert", "machine" };

/* The functions of a frame, as a range of the view's @functions. */
typedef struct {
	uint32_t start;
	uint32_t count : 30;
	bool in_kernel : 1;
	bool clears_object : 1;
} Span;

struct MxView {
	MxProfile *profile;
	const MxStackRole *roles;
	MxViewMode mode;
	MxRefineFunc refine; /* or NULL */
	void *context;
	MxTree *tree;
	uint32_t *nodes; /* by recorded stack; 0 until it is mapped */
	Span *spans;     /* by frame; without functions until it is shown */
	GArray *functions;
	GArray *pending;
};

MxView *mx_view_new(MxProfile *profile, const MxStackRole *roles, MxViewMode mode)
{
	const MxRecorded *recorded = profile->recorded;
	MxView *view = g_new(MxView, 1);

	*view = (MxView){
		.profile = profile,
		.roles = roles,
		.mode = mode,
		.tree = mx_tree_new(),
		.nodes = g_new0(uint32_t, recorded->stacks->len),
		.spans = g_new0(Span, recorded->frames->len),
		.functions = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
		.pending = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
	};
	for (guint i = 0; i < recorded->frames->len; i++)
		view->spans[i].in_kernel = mx_frame(recorded, i)->type == MX_FRAME_KERNEL;
	return view;
}

MxView *mx_view_new_refined(const MxView *model, MxRefineFunc refine, void *context)
{
	MxView *view = mx_view_new(model->profile, model->roles, model->mode);

	view->refine = refine;
	view->context = context;
	return view;
}

void mx_view_free(MxView *view)
{
	g_array_unref(view->pending);
	g_array_unref(view->functions);
	g_free(view->spans);
	g_free(view->nodes);
	mx_tree_free(view->tree);
	g_free(view);
}

const MxTree *mx_view_tree(const MxView *view)
{
	return view->tree;
}

GArray *mx_view_functions(const MxView *view)
{
	g_autofree bool *seen = g_new0(bool, view->profile->catalog->functions->len);
	GArray *functions = g_array_new(FALSE, FALSE, sizeof(uint32_t));

	for (uint32_t i = 1; i < view->tree->count; i++) {
		uint32_t function = view->tree->nodes[i].item;

		if (!seen[function])
			g_array_append_val(functions, function);
		seen[function] = true;
	}
	return functions;
}

static const Span *name_frame(MxView *view, uint32_t index)
{
	const MxFrame *frame = mx_frame(view->profile->recorded, index);
	Span *span = &view->spans[index];

	if (span->count)
		return span;
	span->start = view->functions->len;
	if (view->mode == MX_VIEW_MACHINE)
		g_array_append_vals(view->functions,
				    &(uint32_t){ mx_frame_physical_function(view->profile, frame) },
				    1);
	else
		mx_frame_source_functions(view->profile, frame, view->functions);
	span->count = view->functions->len - span->start;
	for (guint i = span->start; frame->type == MX_FRAME_NATIVE && i < view->functions->len; i++)
		span->clears_object |= mx_function_clears_object(
			view->profile->catalog, g_array_index(view->functions, uint32_t, i));
	if (view->refine)
		view->refine(frame, &g_array_index(view->functions, uint32_t, span->start),
			     span->count, view->context);
	return span;
}

/* The path of @node and then @function, which stands in for frames. */
static uint32_t add_stand_in(MxView *view, uint32_t node, uint32_t function)
{
	if (view->refine)
		view->refine(NULL, &function, 1, view->context);
	return mx_tree_child(view->tree, node, function);
}

static uint32_t extend(MxView *view, uint32_t node, uint32_t frame)
{
	const Span *span = name_frame(view, frame);
	const uint32_t *functions = &g_array_index(view->functions, uint32_t, span->start);

	node &= ~SEALED;
	for (uint32_t i = 0; i < span->count; i++)
		node = mx_tree_child(view->tree, node, functions[i]);
	return node;
}

static MxAction action_for(const MxView *view, uint32_t stack)
{
	uint32_t frame = mx_stack(view->profile->recorded, stack)->frame;

	return mx_role_action(view->roles[stack].role, view->mode, view->spans[frame].in_kernel);
}

/* The node of the code that asked the runtime for the service that @stack is in. */
static uint32_t client_node(const MxView *view, uint32_t stack)
{
	while (view->roles[stack].role == MX_ROLE_SERVICE)
		stack = mx_stack(view->profile->recorded, stack)->parent;
	return view->nodes[stack];
}

static uint32_t map_last_frame(MxView *view, uint32_t stack)
{
	const MxStack *last = mx_stack(view->profile->recorded, stack);
	uint32_t node = view->nodes[last->parent];

	switch (action_for(view, stack)) {
	case MX_ACTION_FOLD:
		return node;
	case MX_ACTION_SYSTEM:
		return add_stand_in(view, 0, MX_FUNCTION_JVM_SYSTEM);
	case MX_ACTION_SHOW_ALONE:
		node = view->roles[stack].truncated ? add_stand_in(view, 0, MX_FUNCTION_TRUNCATED)
						    : 0;
		break;
	case MX_ACTION_SHOW_SERVICE:
		if (node & SEALED)
			return node;
		if (name_frame(view, last->frame)->clears_object)
			return client_node(view, stack) | SEALED;
		break;
	case MX_ACTION_SHOW:
		break;
	}
	return extend(view, node, last->frame);
}

uint32_t mx_view_map(MxView *view, uint32_t stack, GError **error)
{
	GArray *pending = view->pending;
	guint count = 0;

	/* Callers that the view drops are not visited, so their symbols are never read. */
	for (uint32_t at = stack; at && !view->nodes[at];
	     at = mx_stack(view->profile->recorded, at)->parent) {
		MxAction action = action_for(view, at);

		if (count == pending->len)
			g_array_set_size(pending, 2 * count + 1);
		g_array_index(pending, uint32_t, count++) = at;
		if (action == MX_ACTION_SYSTEM || action == MX_ACTION_SHOW_ALONE)
			break;
	}
	while (count) {
		uint32_t at = g_array_index(pending, uint32_t, --count);

		if (view->tree->count > MX_MAX_SHOWN_STACKS ||
		    view->functions->len > MX_MAX_SHOWN_STACKS)
			return mx_fail(error, MX_ERROR_CORRUPT,
				       "the %s view has more than %d distinct stacks",
				       mx_view_mode_names[view->mode], MX_MAX_SHOWN_STACKS);
		view->nodes[at] = map_last_frame(view, at);
	}
	return view->nodes[stack] & ~SEALED;
}
