#include "display/compare/align.h"
#include "display/report/listing.h"

static MxTable *report_objects(MxCall *call, GError **error)
{
	g_autoptr(MxTally) tally = mx_query_stacks(call->analysis, error);

	if (!tally)
		return NULL;

	const MxCatalog *catalog = call->analysis->profile->catalog;
	g_autofree uint32_t *owners = g_new(uint32_t, catalog->functions->len);

	for (guint i = 0; i < catalog->functions->len; i++)
		owners[i] = mx_align_object(call->analysis, mx_function(catalog, i)->object);

	g_autoptr(MxFlat) flat = mx_tally_flatten(tally, owners, catalog->objects->len);
	MxListing listing =
		mx_listing_start(call, MX_LISTING_OBJECTS, "Load objects sorted by metric", tally);
	g_autoptr(GArray) entries = mx_listing_sorted_classes(&listing, flat);
	MxEntry total = mx_entry_of_node(tally, 0);

	mx_listing_add(&listing, &total, "<Total>", NULL);
	for (guint i = 0; i < entries->len && mx_listing_has_room(&listing); i++) {
		const MxEntry *entry = &g_array_index(entries, MxEntry, i);
		const MxObject *object = mx_object(catalog, entry->item);
		g_autofree char *name =
			object->module ? g_strdup_printf("<%s> (%s)", object->name, object->path)
				       : g_strdup(object->name);

		mx_listing_add(&listing, entry, name, NULL);
	}
	return mx_listing_finish(&listing);
}

const MxCommand mx_command_objects = {
	.name = "objects",
	.help = "Show load objects by the sort metric",
	.report = report_objects,
};
