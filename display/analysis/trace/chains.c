#include "display/analysis/trace/chains.h"

#include "display/query/align.h"
#include "display/query/place.h"
#include "display/query/sides.h"

typedef struct {
	const MxChains *chains;
	MxView *view;
	MxChainClassifier classify;
	void *context;
	GHashTable *paths; /* by class and node of the view */
	GArray *pending;   /* uint32_t: nodes of the view */
} Query;

static void *key_of(uint32_t class, uint32_t node)
{
	return GSIZE_TO_POINTER((uint64_t) class << 32 | node);
}

static guint hash_key(const void *key)
{
	return (guint)(GPOINTER_TO_SIZE(key) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

static uint32_t copy_path(Query *query, MxTree *paths, uint32_t class, uint32_t node)
{
	const MxTree *shown = mx_view_tree(query->view);
	uint32_t path = 0;

	g_array_set_size(query->pending, 0);
	for (; node; node = shown->nodes[node].parent) {
		path = GPOINTER_TO_UINT(g_hash_table_lookup(query->paths, key_of(class, node)));
		if (path)
			break;
		g_array_append_val(query->pending, node);
	}
	path = path ?: mx_tree_child(paths, 0, class);
	for (guint i = query->pending->len; i--;) {
		node = g_array_index(query->pending, uint32_t, i);
		path = mx_tree_child(paths, path,
				     mx_align_item(query->chains->analysis, query->view,
						   shown->nodes[node].item));
		g_hash_table_insert(query->paths, key_of(class, node), GUINT_TO_POINTER(path));
	}
	return path;
}

static uint32_t function_of(const MxChains *chains, uint32_t item)
{
	return chains->has_lines ? mx_place(mx_places(chains->analysis), item).function : item;
}

bool mx_object_is_libc(const MxCatalog *catalog, uint32_t object)
{
	const char *name = mx_object(catalog, object)->name;

	return g_str_has_prefix(name, "libc.so") || g_str_has_prefix(name, "libpthread") ||
	       g_str_has_prefix(name, "ld-musl") || g_str_equal(name, "libmxtrace.so");
}

static bool is_in_libc(const MxChains *chains, uint32_t item)
{
	const MxCatalog *catalog = chains->analysis->profile->catalog;
	uint32_t object = mx_function(catalog, function_of(chains, item))->object;

	return object == MX_OBJECT_KERNEL || mx_object_is_libc(catalog, object);
}

static uint32_t path_of(const MxThread *thread, const MxSample *sample, MxTree *paths,
			void *context, GError **error)
{
	Query *query = context;
	uint32_t class = query->classify(thread, sample, query->context);

	/* The lines of the stacks that are left out would cost reading their DWARF. */
	if (!class)
		return mx_tree_child(paths, 0, 0);

	uint32_t node = mx_view_map(query->view, sample->stack, error);
	const MxNode *nodes = mx_view_tree(query->view)->nodes;

	while (query->chains->trims_libc && nodes[node].parent &&
	       is_in_libc(query->chains, nodes[node].item))
		node = nodes[node].parent;
	return node ? copy_path(query, paths, class, node) : 0;
}

bool mx_chains_query(MxChains *chains, MxAnalysis *analysis, MxChainClassifier classify,
		     void *context, GError **error)
{
	g_autoptr(GHashTable) paths = g_hash_table_new(hash_key, NULL);
	g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(uint32_t));

	chains->analysis = analysis;
	chains->has_lines = !mx_sides_are_groups(analysis);

	MxView *view = chains->has_lines ? mx_places_view(mx_places(analysis))
					 : mx_analysis_view(analysis, analysis->mode);

	chains->tally =
		mx_query_paths(analysis, path_of,
			       &(Query){ chains, view, classify, context, paths, pending }, error);
	return chains->tally;
}

void mx_chains_list(const MxChains *chains, uint32_t node, MxEventSet events, GArray *entries)
{
	const MxTally *tally = chains->tally;

	for (uint32_t at = node; at < node + tally->nodes[node].size; at++) {
		const int64_t *own = mx_tally_own(tally, at);

		if (tally->nodes[at].depth > 1 && mx_trace_any(tally, own, events))
			g_array_append_vals(entries,
					    &(MxEntry){ tally->nodes[at].item, at, own, own }, 1);
	}
}

static char *frame_name(const MxChains *chains, uint32_t item)
{
	const MxPlaces *places = mx_places(chains->analysis);

	return chains->has_lines && mx_place(places, item).line
		       ? mx_place_name(places, item)
		       : mx_analysis_function_name(chains->analysis, function_of(chains, item));
}

GPtrArray *mx_chains_frames(const MxChains *chains, uint32_t node)
{
	const MxTallyNode *nodes = chains->tally->nodes;
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

	for (; nodes[node].depth > 1; node = nodes[node].parent)
		g_ptr_array_add(names, frame_name(chains, nodes[node].item));
	return names;
}

void mx_chains_clear(MxChains *chains)
{
	g_clear_pointer(&chains->tally, mx_tally_free);
}
