#include "display/table/columns.h"

void mx_side_add_columns(MxTable *table, MxColumn column, unsigned side, MxCompareMode mode)
{
	g_autofree char *key = g_strdup_printf("%s.%u", column.key, side + 1);
	g_autofree char *delta = g_strconcat(key, ".delta", NULL);
	g_autofree char *ratio = g_strconcat(key, ".ratio", NULL);
	g_autofree char *mark = g_strconcat(key, ".significant", NULL);

	column.key = key;
	column.side = table->sides->pdata[side];
	column.compared = side > 0;
	if (side > 0 && mode != MX_COMPARE_ON) {
		column.shown = mode == MX_COMPARE_DELTA ? MX_PART_DELTA : MX_PART_RATIO;
		column.only_percent = false;
	}
	MxColumn parts[] = {
		[MX_PART_VALUE] = column,
		[MX_PART_DELTA] = { .key = delta, .type = column.type },
		[MX_PART_RATIO] = { .key = ratio, .type = MX_COLUMN_REAL },
		[MX_PART_MARK] = { .key = mark, .type = MX_COLUMN_FLAG },
	};

	mx_table_add_columns(table, parts, side ? G_N_ELEMENTS(parts) : 1);
}
