#include "display/query/view.h"

#include "common/base/error.h"
#include "common/base/pages.h"
#include "display/model/frames.h"

/* Marks the node of a stack whose further frames are folded too, up to the next managed one. */
#define FOLDS_REST (UINT32_C(1) << 31)
/* Tells a stack of which nothing is shown from one that is not mapped yet. */
#define MAPPED (UINT32_C(1) << 30)
#define NODE_BITS (MAPPED - 1)
/* The stacks whose memory is fetched together. */
#define BATCH 64

const char *const mx_view_mode_names[MX_VIEW_MODES + 1] = { "user", "expert", "machine" };

/* What is shown of a frame, as a range of the view's @items. */
typedef struct {
	uint32_t start;
	uint32_t first;  /* a copy of the item there */
	uint32_t object; /* of its functions */
	uint32_t count : 28;
	bool is_named : 1;
	bool in_kernel : 1;
	bool clears_object : 1;
	bool only_as_entry : 1; /* to its object */
} ShownFrame;

struct MxView {
	MxProfile *profile;
	const MxStackRole *roles;
	MxViewMode mode;
	MxRefineFunc refine; /* or NULL */
	void *refine_context;
	MxVisibilityFunc visibility; /* or NULL */
	void *visibility_context;
	unsigned version;
	bool is_full;

	MxTree *tree;
	GArray *objects;    /* uint32_t by node, with a @visibility: that of its last function */
	uint32_t *nodes;    /* by recorded stack; 0 until it is mapped */
	ShownFrame *frames; /* by frame */
	GArray *items;
	GArray *pending;
};

static void start_mapping(MxView *view)
{
	const MxRecorded *recorded = view->profile->recorded;

	view->is_full = false;
	view->tree = mx_tree_new();
	view->objects = g_array_new(FALSE, TRUE, sizeof(uint32_t));
	view->nodes = g_new0(uint32_t, recorded->stacks->len);
	view->frames = g_new0(ShownFrame, recorded->frames->len);
	view->items = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	view->pending = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	/* Pages that are not written cost nothing, and a slice needs few. */
	for (guint i = 0; i < recorded->frames->len; i++)
		if (mx_frame(recorded, i)->type == MX_FRAME_KERNEL)
			view->frames[i].in_kernel = true;
}

static void free_mapping(MxView *view)
{
	g_array_unref(view->pending);
	g_array_unref(view->items);
	g_free(view->frames);
	g_free(view->nodes);
	g_array_unref(view->objects);
	mx_tree_free(view->tree);
}

MxView *mx_view_new(MxProfile *profile, const MxStackRole *roles, MxViewMode mode)
{
	MxView *view = g_new(MxView, 1);

	*view = (MxView){ .profile = profile, .roles = roles, .mode = mode };
	start_mapping(view);
	return view;
}

MxView *mx_view_refine(MxView **kept, const MxView *model, MxRefineFunc refine, void *context)
{
	if (*kept && (*kept)->version == model->version)
		return *kept;
	g_clear_pointer(kept, mx_view_free);

	MxView *view = g_memdup2(model, sizeof(*model));

	view->refine = refine;
	view->refine_context = context;
	start_mapping(view);
	return *kept = view;
}

void mx_view_free(MxView *view)
{
	free_mapping(view);
	g_free(view);
}

void mx_view_set_visibility(MxView *view, MxVisibilityFunc visibility, void *context)
{
	free_mapping(view);
	view->visibility = visibility;
	view->visibility_context = context;
	view->version++;
	start_mapping(view);
}

unsigned mx_view_version(const MxView *view)
{
	return view->version;
}

bool mx_view_is_full(const MxView *view)
{
	return view->is_full;
}

void mx_view_set_full(MxView *view)
{
	view->is_full = true;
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

static uint32_t stand_in(const MxView *view, uint32_t function)
{
	if (view->refine)
		view->refine(NULL, &function, 1, view->refine_context);
	return function;
}

static uint32_t whole_object(MxCatalog *catalog, uint32_t index)
{
	const MxObject *object = mx_object(catalog, index);

	return object->module
		       ? mx_function_of_symbol(catalog, index, mx_module_whole(object->module))
		       : mx_function_of_name(catalog, index, object->name);
}

/* Leaves in @shown those of its items, which are for @functions, that are to be shown. */
static void apply_visibility(MxView *view, ShownFrame *shown, const MxFrame *frame,
			     const uint32_t *functions)
{
	MxCatalog *catalog = view->profile->catalog;
	uint32_t *items = &g_array_index(view->items, uint32_t, shown->start);
	uint32_t kept = 0;

	for (uint32_t i = 0; i < shown->count && !shown->only_as_entry; i++) {
		MxVisibility visibility =
			view->visibility(frame, functions[i], view->visibility_context);

		if (visibility == MX_VISIBILITY_FOLD)
			continue;
		shown->object = mx_function(catalog, functions[i])->object;
		shown->only_as_entry = visibility != MX_VISIBILITY_SHOW;
		items[kept++] = visibility == MX_VISIBILITY_HIDE
					? stand_in(view, whole_object(catalog, shown->object))
					: items[i];
	}
	shown->count = kept;
}

static const ShownFrame *name_frame(MxView *view, uint32_t index)
{
	const MxFrame *frame = mx_frame(view->profile->recorded, index);
	ShownFrame *shown = &view->frames[index];

	if (shown->is_named)
		return shown;
	shown->is_named = true;
	shown->start = view->items->len;
	if (view->mode == MX_VIEW_MACHINE)
		g_array_append_vals(view->items,
				    &(uint32_t){ mx_frame_physical_function(view->profile, frame) },
				    1);
	else
		mx_frame_source_functions(view->profile, frame, view->items);
	shown->count = view->items->len - shown->start;

	uint32_t *items = &g_array_index(view->items, uint32_t, shown->start);
	g_autofree uint32_t *functions =
		view->visibility ? g_memdup2(items, shown->count * sizeof(*items)) : NULL;

	for (uint32_t i = 0; frame->type == MX_FRAME_NATIVE && i < shown->count; i++)
		shown->clears_object |= mx_function_clears_object(view->profile->catalog, items[i]);
	if (view->refine)
		view->refine(frame, items, shown->count, view->refine_context);
	if (functions)
		apply_visibility(view, shown, frame, functions);
	shown->first = shown->count ? items[0] : 0;
	return shown;
}

static uint32_t add_stand_in(MxView *view, uint32_t function)
{
	return mx_tree_child(view->tree, 0, stand_in(view, function));
}

static uint32_t *object_at(MxView *view, uint32_t node)
{
	if (node >= view->objects->len)
		g_array_set_size(view->objects, node + 1);
	return &g_array_index(view->objects, uint32_t, node);
}

static uint32_t extend(MxView *view, uint32_t node, uint32_t frame)
{
	const ShownFrame *shown = name_frame(view, frame);
	const uint32_t *items = &g_array_index(view->items, uint32_t, shown->start);

	node &= NODE_BITS;
	if (shown->only_as_entry && *object_at(view, node) == shown->object)
		return node;
	for (uint32_t i = 0; i < shown->count; i++)
		node = mx_tree_child(view->tree, node, i ? items[i] : shown->first);
	if (view->visibility && shown->count)
		*object_at(view, node) = shown->object;
	return node;
}

static MxAction action_for(const MxView *view, uint32_t stack)
{
	uint32_t frame = mx_stack(view->profile->recorded, stack)->frame;

	return mx_role_action(view->roles[stack].role, view->mode, view->frames[frame].in_kernel);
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
		return add_stand_in(view, MX_FUNCTION_JVM_SYSTEM);
	case MX_ACTION_SHOW_ALONE:
		node = view->roles[stack].truncated ? add_stand_in(view, MX_FUNCTION_TRUNCATED) : 0;
		break;
	case MX_ACTION_SHOW_SERVICE:
		if (node & FOLDS_REST)
			return node;
		if (name_frame(view, last->frame)->clears_object)
			return client_node(view, stack) | FOLDS_REST;
		break;
	case MX_ACTION_SHOW:
		break;
	}
	return extend(view, node, last->frame);
}

/* Callers that the view drops are not visited, so their symbols are never read. */
static bool needs_caller(const MxView *view, uint32_t stack)
{
	MxAction action = mx_role_action(view->roles[stack].role, view->mode, false);

	return action != MX_ACTION_SYSTEM && action != MX_ACTION_SHOW_ALONE;
}

static bool map_after_caller(MxView *view, uint32_t stack, GError **error)
{
	if (view->tree->count > MX_MAX_SHOWN_STACKS || view->items->len > MX_MAX_SHOWN_STACKS)
		return mx_fail(error, MX_ERROR_CORRUPT,
			       "the %s view has more than %d distinct stacks",
			       mx_view_mode_names[view->mode], MX_MAX_SHOWN_STACKS);
	view->nodes[stack] = map_last_frame(view, stack) | MAPPED;
	return true;
}

uint32_t mx_view_map(MxView *view, uint32_t stack, GError **error)
{
	GArray *pending = view->pending;
	guint count = 0;

	if (view->nodes[stack] & NODE_BITS)
		return view->nodes[stack] & NODE_BITS;
	for (uint32_t at = stack; at && !view->nodes[at];
	     at = needs_caller(view, at) ? mx_stack(view->profile->recorded, at)->parent : 0) {
		if (count == pending->len)
			g_array_set_size(pending, 2 * count + 1);
		g_array_index(pending, uint32_t, count++) = at;
	}
	while (count)
		if (!map_after_caller(view, g_array_index(pending, uint32_t, --count), error))
			return 0;
	return view->nodes[stack] & NODE_BITS
		       ?: add_stand_in(view, mx_function_of_name(view->profile->catalog,
								 MX_OBJECT_NONE, "<Folded-code>"));
}

/* Climbs from all of them in step, so that their cache misses overlap. */
static void prefetch_callers(const MxView *view, const uint32_t *stacks, unsigned count)
{
	const MxRecorded *recorded = view->profile->recorded;
	uint32_t climbers[BATCH];

	memcpy(climbers, stacks, count * sizeof(*stacks));
	while (count) {
		unsigned kept = 0;

		for (unsigned i = 0; i < count; i++) {
			climbers[kept] = climbers[i];
			kept += climbers[i] && !view->nodes[climbers[i]];
		}
		count = kept;
		for (unsigned i = 0; i < count; i++) {
			const MxStack *last = mx_stack(recorded, climbers[i]);

			__builtin_prefetch(&view->roles[climbers[i]]);
			__builtin_prefetch(&view->frames[last->frame]);
			__builtin_prefetch(
				&view->tree->nodes[view->nodes[last->parent] & NODE_BITS]);
			climbers[i] = last->parent;
		}
	}
}

bool mx_view_map_each(MxView *view, uint32_t *stacks, size_t stride, size_t count,
		      const MxInterrupt *interrupt, GError **error)
{
	for (size_t done = 0; done < count; done += BATCH) {
		uint32_t batch[BATCH], *first = stacks + done * stride;
		unsigned size = MIN(count - done, BATCH);

		for (unsigned i = 0; i < size; i++)
			batch[i] = first[i * stride];
		prefetch_callers(view, batch, size);
		for (unsigned i = 0; i < size; i++)
			if (!(first[i * stride] = mx_view_map(view, batch[i], error)))
				return false;
		if (!mx_may_continue(interrupt, error))
			return false;
	}
	return true;
}

static bool map_batch(MxView *view, const uint32_t *stacks, unsigned count, GError **error)
{
	const MxRecorded *recorded = view->profile->recorded;

	for (unsigned i = 0; i < count; i++) {
		__builtin_prefetch(&view->nodes[mx_stack(recorded, stacks[i])->parent]);
		__builtin_prefetch(&view->frames[mx_stack(recorded, stacks[i])->frame]);
	}
	for (unsigned i = 0; i < count; i++) {
		const MxStack *last = mx_stack(recorded, stacks[i]);
		uint32_t caller = view->nodes[last->parent] & NODE_BITS;

		mx_tree_prefetch(view->tree, caller, caller ? view->frames[last->frame].first : 0);
	}
	for (unsigned i = 0; i < count; i++)
		if (!map_after_caller(view, stacks[i], error))
			return false;
	return true;
}

bool mx_view_map_all(MxView *view, MxBits *stacks, const MxInterrupt *interrupt, GError **error)
{
	const MxRecorded *recorded = view->profile->recorded;
	uint32_t batch[BATCH] = { 0 };
	unsigned count = 0;

	if (view->is_full)
		return true;
	mx_pages_make_huge(view->nodes);
	for (uint32_t at = recorded->stacks->len; (at = mx_bits_below(stacks, at));)
		if (!view->nodes[at] && needs_caller(view, at))
			mx_bits_add(stacks, mx_stack(recorded, at)->parent);
	for (uint32_t at = 0; (at = mx_bits_above(stacks, at));) {
		batch[count] = at;
		count += !view->nodes[at];
		if (count < BATCH)
			continue;
		if (!map_batch(view, batch, count, error) || !mx_may_continue(interrupt, error))
			return false;
		count = 0;
	}
	return map_batch(view, batch, count, error);
}
