#include "display/analysis/group/sets.h"
#include "display/commands/command.h"
#include "display/query/align.h"
#include "display/table/listing.h"

/* The object whose row each function counts in. That of a set is its first. */
static uint32_t *find_owners(MxAnalysis *analysis, const char **sets)
{
	const MxCatalog *catalog = analysis->profile->catalog;
	g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
	uint32_t *owners = g_new(uint32_t, catalog->functions->len);

	for (guint i = catalog->objects->len; i--;)
		g_hash_table_insert(firsts, (void *)sets[i], GUINT_TO_POINTER(i));
	for (guint i = 0; i < catalog->functions->len; i++) {
		uint32_t object = mx_align_object(analysis, mx_function(catalog, i)->object);

		owners[i] = sets[object]
				    ? GPOINTER_TO_UINT(g_hash_table_lookup(firsts, sets[object]))
				    : object;
	}
	return owners;
}

static MxTable *report_objects(MxCall *call, GError **error)
{
	g_autoptr(MxTally) tally = mx_query_stacks(call->analysis, error);
	g_autofree const char **sets = tally ? mx_sets_of_objects(call->analysis, error) : NULL;

	if (!sets)
		return NULL;

	const MxCatalog *catalog = call->analysis->profile->catalog;
	g_autofree uint32_t *owners = find_owners(call->analysis, sets);
	g_autoptr(MxFlat) flat = mx_tally_flatten(tally, owners, catalog->objects->len);
	MxListing listing = mx_listing_start(call->analysis, MX_LISTING_OBJECTS,
					     "Load objects sorted by metric", tally);
	g_autoptr(GArray) entries = mx_listing_sorted_classes(&listing, flat);
	MxEntry total = mx_entry_of_node(tally, 0);

	mx_listing_add(&listing, &total, "<Total>", NULL);
	for (guint i = 0; i < entries->len && mx_listing_has_room(&listing); i++) {
		const MxEntry *entry = &g_array_index(entries, MxEntry, i);
		const MxObject *object = mx_object(catalog, entry->item);
		g_autofree char *name =
			object->module ? g_strdup_printf("<%s> (%s)", object->name, object->path)
				       : g_strdup(object->name);

		mx_listing_add(&listing, entry, sets[entry->item] ?: name, NULL);
	}
	return mx_listing_finish(&listing);
}

const MxCommand mx_command_objects = {
	.name = "objects",
	.help = "Show load objects by the sort metric",
	.report = report_objects,
};
