/* Source and instructions: of any function from a server, and of the hottest in a single file. */
#include "display/query/query.h"
#include "display/web/column.h"
#include "display/web/listing.h"
#include "display/web/request.h"

/* How much a share of a function's own outweighs the same share with its callees. */
#define EXCLUSIVE_FACTOR 20
/* Rows that one view may make, since listings that turn out too large take time too. */
#define MAX_EFFORT 60000
/* Hardly a listing takes fewer bytes. */
#define SMALL_LISTING 100

/* The budgets, as bytes of the file, add up to 600 kB over all views. */
static const struct {
	const char *name;
	guint functions;
	size_t first_budget, later_budget;
} kinds[] = {
	{ "source", 300, 270000, 20000 },
	{ "asm", 60, 130000, 20000 },
};

static json_t *describe_store(const MxListingStore *store)
{
	return json_pack("{sOsO}", "rows", store->rows.values, "sets", store->sets.values);
}

json_t *mx_answer_listing(const MxRequest *request, GError **error)
{
	bool of_instructions = !g_strcmp0(mx_request_text(request, "kind"), "asm");
	int64_t function;

	if (!mx_request_number(request, "function",
			       request->analysis->profile->catalog->functions->len - 1, &function,
			       error))
		return NULL;

	MxListingStore store = { mx_json_set_new(), mx_json_set_new() };
	g_autoptr(MxListingBuilder) builder =
		mx_listing_builder_new(request, of_instructions, &store, error);
	json_t *answer = NULL;

	if (builder) {
		answer = json_pack("{soso}", "listing", mx_listing_build(builder, function),
				   "store", describe_store(&store));
		mx_listing_builder_finish(builder);
	}
	mx_json_set_clear(&store.rows);
	mx_json_set_clear(&store.sets);
	return answer;
}

typedef struct {
	uint32_t function;
	double heat;
} HotFunction;

static int compare_heat(const void *a, const void *b)
{
	const HotFunction *first = a, *second = b;

	return (first->heat < second->heat) - (first->heat > second->heat);
}

/* By the metric and the side in which each has the largest share. */
static GArray *rank_functions(MxAnalysis *analysis, GError **error)
{
	const MxCatalog *catalog = analysis->profile->catalog;
	g_autoptr(MxTally) tally = mx_query_stacks(analysis, error);

	if (!tally)
		return NULL;

	g_autoptr(MxFlat) flat = mx_tally_flatten(tally, NULL, catalog->functions->len);
	GArray *ranked = g_array_new(FALSE, FALSE, sizeof(HotFunction));

	for (guint i = 0; i < flat->classes->len; i++) {
		HotFunction candidate = { .function = g_array_index(flat->classes, uint32_t, i) };

		for (unsigned j = 0; j < mx_sides_sampled(&tally->sides); j++) {
			size_t at = (size_t)candidate.function * flat->events + j;
			double weight = EXCLUSIVE_FACTOR * (double)flat->exclusive[at] +
					(double)flat->inclusive[at];

			if (weight > 0)
				candidate.heat = MAX(candidate.heat,
						     weight / (double)mx_tally_total(tally, 0)[j]);
		}
		if (mx_function(catalog, candidate.function)->object != MX_OBJECT_NONE)
			g_array_append_val(ranked, candidate);
	}
	g_array_sort(ranked, compare_heat);
	return ranked;
}

/* The listing of @function, unless it needs more than *@budget, from which it is then taken. */
static json_t *list_within(MxListingBuilder *builder, MxListingStore *store, uint32_t function,
			   size_t *budget)
{
	guint rows = store->rows.texts->len, sets = store->sets.texts->len;
	json_auto_t *listing = mx_listing_build(builder, function);
	char *steps = json_dumps(json_object_get(listing, "steps"), JSON_COMPACT);
	g_autoptr(GString) added = g_string_new(steps);

	free(steps);
	mx_json_set_print(&store->rows, rows, added);
	mx_json_set_print(&store->sets, sets, added);

	json_auto_t *packed = mx_column_pack(added, false);

	if (json_string_length(packed) <= *budget) {
		*budget -= json_string_length(packed);
		return json_incref(listing);
	}
	mx_json_set_truncate(&store->rows, rows);
	mx_json_set_truncate(&store->sets, sets);
	return NULL;
}

static json_t *list_hottest(const MxRequest *request, const GArray *ranked, size_t kind,
			    size_t budget, GError **error)
{
	g_autoptr(MxListingBuilder) builder =
		mx_listing_builder_new(request, kind, &request->web->listings, error);
	json_t *listings = builder ? json_object() : NULL;

	for (guint i = 0;
	     builder && i < MIN(ranked->len, kinds[kind].functions) && budget >= SMALL_LISTING &&
	     mx_listing_builder_effort(builder) < MAX_EFFORT;
	     i++) {
		uint32_t function = g_array_index(ranked, HotFunction, i).function;
		json_t *listing = list_within(builder, &request->web->listings, function, &budget);
		g_autofree char *key = g_strdup_printf("%u", function);

		if (!listing)
			continue;
		json_object_set_new(listings, key, listing);
		mx_listing_builder_add_sources(builder, request->web->sources);
	}
	if (builder)
		mx_listing_builder_finish(builder);
	return listings;
}

json_t *mx_answer_listings(const MxRequest *request, GError **error)
{
	if (!request->for_file) {
		mx_fail(error, MX_ERROR_USAGE, "only a single file has 'listings'");
		return NULL;
	}
	bool is_first = !request->web->listings.rows.texts->len;
	g_autoptr(GArray) ranked = rank_functions(request->analysis, error);
	json_auto_t *answer = json_object();

	for (size_t i = 0; ranked && i < G_N_ELEMENTS(kinds); i++) {
		json_t *listings = list_hottest(
			request, ranked, i,
			is_first ? kinds[i].first_budget : kinds[i].later_budget, error);

		if (!listings)
			return NULL;
		json_object_set_new(answer, kinds[i].name, listings);
	}
	return ranked ? json_incref(answer) : NULL;
}

json_t *mx_answer_listing_store(const MxRequest *request, G_GNUC_UNUSED GError **error)
{
	return describe_store(&request->web->listings);
}
