#include "display/table/extra.h"

#include "display/query/sides.h"

static void clear_extra(void *extra)
{
	g_free(((MxExtra *)extra)->values);
}

GArray *mx_extras_new(void)
{
	GArray *extras = g_array_new(FALSE, FALSE, sizeof(MxExtra));

	g_array_set_clear_func(extras, clear_extra);
	return extras;
}

MxExtra mx_extra_append(GArray *extras, const MxLevel *level, MxColumn column)
{
	MxExtra extra = { column, mx_side_count(level->analysis), .groups = level->groups->len };

	extra.values = g_new0(int64_t, (extra.groups + 1) * extra.sides);
	g_array_append_val(extras, extra);
	return extra;
}

void mx_extra_add(const MxExtra *extra, uint32_t item, unsigned side, int64_t amount)
{
	extra->values[side] += amount;
	if (item < extra->groups)
		extra->values[((size_t)item + 1) * extra->sides + side] += amount;
}

void mx_extras_add_columns(MxListing *listing, const GArray *extras)
{
	const GPtrArray *sides = listing->table->sides;

	for (guint i = 0; i < extras->len; i++) {
		const MxExtra *extra = &g_array_index(extras, MxExtra, i);

		for (unsigned side = 0; side < extra->sides; side++) {
			MxColumn column = extra->column;
			g_autofree char *key = g_strdup_printf("%s.%u", column.key, side + 1);

			column.total = extra->values[side];
			if (sides->len) {
				column.key = key;
				column.side = sides->pdata[side];
			}
			mx_listing_insert_column(listing, &column);
		}
	}
}

void mx_extras_add_cells(MxListing *listing, const GArray *extras, const MxGroup *group)
{
	for (guint i = 0; i < extras->len; i++) {
		const MxExtra *extra = &g_array_index(extras, MxExtra, i);

		for (size_t side = 0; side < extra->sides; side++)
			mx_table_add_number(
				listing->table,
				extra->values[(size_t)(group ? group->item + 1 : 0) * extra->sides +
					      side]);
	}
}
