/*
 * The shown stacks, for page/trees.js. An item is a function and the tier that it ran in. The page
 * joins the nodes of one function, which also lines up the sides of a comparison.
 */
#include <string.h>

#include "display/query/align.h"
#include "display/query/tally.h"
#include "display/table/export/metadata.h"
#include "display/table/json.h"
#include "display/table/summary/sections.h"
#include "display/web/classes.h"
#include "display/web/column.h"
#include "display/web/request.h"

#define MAX_FILE_NODES 4000000
#define TIER_BITS 3
/* How many nodes ahead a rank is fetched. */
#define LOOKAHEAD 16
/* From so many on, stacks are mapped sooner in the order of their numbers. */
#define MANY_STACKS 16384

static void add_tiers(const MxFrame *frame, uint32_t *items, uint32_t count, void *context)
{
	const MxProfile *profile = context;
	const MxCode *code = frame && frame->type == MX_FRAME_GENERATED
				     ? mx_code(profile->recorded, frame->owner)
				     : NULL;

	for (uint32_t i = 0; i < count; i++)
		items[i] = items[i] << TIER_BITS |
			   (code ? mx_shown_tier(profile, code, i > 0) : MX_SHOWN_OTHER);
}

static MxView *tiered_view(const MxRequest *request)
{
	MxAnalysis *analysis = request->analysis;

	return mx_view_refine(&request->web->tiered[analysis->mode],
			      mx_analysis_view(analysis, analysis->mode), add_tiers,
			      analysis->profile);
}

/* The item that the page is given for @item. */
static uint32_t send_item(const MxRequest *request, uint32_t item)
{
	MxWeb *web = request->web;
	uint32_t function = mx_align_function(request->analysis, item >> TIER_BITS);

	if (function >= web->is_sent->len)
		g_array_set_size(web->is_sent, function + 1);
	if (!g_array_index(web->is_sent, bool, function))
		g_array_append_val(web->sent, function);
	g_array_index(web->is_sent, bool, function) = true;
	return function << TIER_BITS | (item & ((1 << TIER_BITS) - 1));
}

/*
 * Each node after the root is the number of levels by which it is above the first child of the
 * last node, and the rank of its item among those seen below its parent's item. Rank 0 brings in
 * a new item. Most items have few callees, so this compresses far better than the items would.
 */
static json_t *pack_nodes(const MxRequest *request, const MxTally *tally)
{
	g_autoptr(GString) rises = g_string_new(NULL);
	g_autoptr(GString) ranks = g_string_new(NULL);
	g_autoptr(GString) items = g_string_new(NULL);
	g_autoptr(MxTree) calls = mx_tree_new();
	/* For a caller in @calls, the count of its callees; for a callee, its rank. */
	g_autofree uint32_t *numbers = g_new0(uint32_t, 2 * (size_t)tally->count);
	g_autofree uint32_t *callers = g_new(uint32_t, tally->count); /* by node, in @calls */

	for (uint32_t i = 1; i < tally->count; i++)
		callers[i] = mx_tree_child(calls, 0, tally->nodes[tally->nodes[i].parent].item);
	send_item(request, 0);
	for (uint32_t i = 1; i < tally->count; i++) {
		const MxTallyNode *node = &tally->nodes[i];
		uint32_t caller = callers[i], callee = mx_tree_child(calls, caller, node->item);

		if (i + LOOKAHEAD < tally->count)
			mx_tree_prefetch(calls, callers[i + LOOKAHEAD], node[LOOKAHEAD].item);
		mx_column_add(rises, tally->nodes[i - 1].depth + 1 - node->depth);
		mx_column_add(ranks, numbers[callee]);
		if (numbers[callee])
			continue;
		numbers[callee] = ++numbers[caller];
		mx_column_add(items, node->item);
		mx_column_add(items, send_item(request, node->item) ^ node->item);
	}
	return json_pack("{sososo}", "rises", mx_column_pack(rises, request->for_file), "ranks",
			 mx_column_pack(ranks, request->for_file), "items",
			 mx_column_pack(items, request->for_file));
}

/* A Java method's package, or a Python function's file, says more than their one load object. */
static json_t *describe_module(const MxMethodRecord *method)
{
	g_autofree char *module = NULL;

	if (method && method->runtime == MX_RUNTIME_CPYTHON) {
		module = g_path_get_basename(method->file);
	} else if (method) {
		/* The name of a lambda's class may have a slash of its own. */
		const char *end = memrchr(method->holder, '/', strcspn(method->holder, "$"));

		module = end ? g_strdelimit(g_strndup(method->holder, end - method->holder), "/",
					    '.')
			     : NULL;
	}
	return mx_json_text(module ?: "");
}

/* The functions of all trees so far. */
json_t *mx_answer_names(const MxRequest *request, G_GNUC_UNUSED GError **error)
{
	const GArray *sent = request->web->sent;
	MxCatalog *catalog = request->analysis->profile->catalog;
	json_t *rows = json_array();

	for (guint i = 0; i < sent->len; i++) {
		uint32_t function = g_array_index(sent, uint32_t, i);
		g_autofree char *name = mx_export_function_name(request->analysis, function);
		const char *brief = mx_function_name(catalog, function, MX_NAME_SHORT);
		uint32_t object = mx_function(catalog, function)->object;
		/* The length of the name's start, if that is the brief one. */
		json_t *shorter = g_str_has_prefix(name, brief) && g_str_is_ascii(brief)
					  ? json_integer((json_int_t)strlen(brief))
					  : mx_json_text(brief);

		json_array_append_new(
			rows,
			json_pack("[isooioi]", function, name, shorter,
				  mx_json_text(object ? mx_object(catalog, object)->name : ""),
				  mx_function_category(catalog, function),
				  describe_module(mx_function(catalog, function)->method),
				  mx_function_is_unnamed(catalog, function)));
	}
	return json_pack("{so}", "rows", rows);
}

/* The tree of all stacks, in which a node's own weight is its number in @view. */
static MxTally *tally_numbers(const MxView *view, const uint32_t *nodes, guint count)
{
	g_autoptr(GArray) weights = g_array_new(FALSE, FALSE, sizeof(MxWeight));
	g_autofree bool *seen = g_new0(bool, mx_view_tree(view)->count);

	for (guint i = 0; i < count; i++) {
		if (!seen[nodes[i]])
			g_array_append_vals(weights, &(MxWeight){ nodes[i], 0, nodes[i] }, 1);
		seen[nodes[i]] = true;
	}
	return mx_tally_new(mx_view_tree(view), weights, 1);
}

static bool map_many(const MxRequest *request, MxView *view, GError **error)
{
	const GArray *stacks = request->stacks->stacks;
	g_autofree MxBits *bits = mx_bits_new(request->analysis->profile->recorded->stacks->len);

	for (guint i = 0; i < stacks->len; i++)
		mx_bits_add(bits, g_array_index(stacks, uint32_t, i));
	return mx_view_map_all(view, bits, NULL, error);
}

/* The tree of the request's stacks, and the step from each one's node to the next one's. */
json_t *mx_answer_tree(const MxRequest *request, GError **error)
{
	const GArray *stacks = request->stacks->stacks;
	MxView *view = tiered_view(request);
	g_autofree uint32_t *nodes = g_memdup2(stacks->data, stacks->len * sizeof(*nodes));

	if ((stacks->len >= MANY_STACKS && !map_many(request, view, error)) ||
	    !mx_view_map_each(view, nodes, 1, stacks->len, NULL, error))
		return NULL;
	if (request->for_file && mx_view_tree(view)->count > MAX_FILE_NODES) {
		mx_fail(error, MX_ERROR_USAGE,
			"a page holds call trees of at most %d nodes; select less, or use 'mx "
			"serve'",
			MAX_FILE_NODES);
		return NULL;
	}
	g_autoptr(MxTally) tally = tally_numbers(view, nodes, stacks->len);
	g_autofree uint32_t *places = g_new0(uint32_t, mx_view_tree(view)->count);
	g_autoptr(GString) steps = g_string_new(NULL);
	json_t *answer = pack_nodes(request, tally);
	uint32_t last = 0;

	for (uint32_t i = 1; i < tally->count; i++)
		places[*mx_tally_own(tally, i)] = i;
	for (guint i = 0; i < stacks->len; i++) {
		uint64_t place = places[nodes[i]];

		mx_column_add(steps, place < last ? 2 * (last - place) - 1 : 2 * (place - last));
		last = place;
	}
	json_object_set_new(answer, "steps", mx_column_pack(steps, request->for_file));
	if (!request->for_file)
		json_object_set_new(answer, "names", mx_answer_names(request, NULL));
	return answer;
}
