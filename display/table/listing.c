#include "display/table/listing.h"

#include <inttypes.h>

#include "display/analysis/noise.h"
#include "display/query/sides.h"

/* Whether the listing can tell exclusive from inclusive weights. */
static bool has_flavours(const MxListing *listing)
{
	return listing->kind == MX_LISTING_FUNCTIONS || listing->kind == MX_LISTING_OBJECTS;
}

static bool lacks_operands(const MxListing *listing, const MxMetric *metric)
{
	return metric->formula && !has_flavours(listing) &&
	       (mx_formula_uses(metric->formula, MX_OPERAND_EXCLUSIVE) ||
		mx_formula_uses(metric->formula, MX_OPERAND_INCLUSIVE));
}

MxMetric mx_listing_adapt(const MxListing *listing, MxMetric metric)
{
	if (lacks_operands(listing, &metric)) {
		metric.kind = MX_METRIC_EVENT;
		metric.formula = NULL;
	}
	if (!mx_metric_is_measured(&metric) &&
	    (listing->kind == MX_LISTING_OBJECTS || listing->kind == MX_LISTING_GROUPS))
		metric.kind = MX_METRIC_NAME;
	if (listing->kind == MX_LISTING_CALLS)
		metric.flavour = MX_FLAVOUR_ATTRIBUTED;
	if (listing->kind == MX_LISTING_GROUPS)
		metric.flavour = MX_FLAVOUR_EXCLUSIVE;
	return metric;
}

static MxColumn column_of(MxTable *table, const MxProfile *profile, const MxMetric *metric,
			  const MxTally *tally)
{
	g_autofree char *key = mx_metric_key(profile, metric);
	g_autofree char *heading = table->layout == MX_LAYOUT_METRICS
					   ? mx_metric_heading(profile, metric)
					   : mx_metric_title(profile, metric);
	MxColumn column = {
		.key = g_string_chunk_insert(table->strings, key),
		.heading = g_string_chunk_insert(table->strings, heading),
		.type = metric->kind == MX_METRIC_SIZE      ? MX_COLUMN_INTEGER
			: metric->kind == MX_METRIC_FORMULA ? MX_COLUMN_REAL
							    : MX_COLUMN_TEXT,
	};

	if (metric->kind == MX_METRIC_EVENT) {
		column.type = mx_event_is_time(profile->events->pdata[metric->event])
				      ? MX_COLUMN_SECONDS
				      : MX_COLUMN_INTEGER;
		column.percent = metric->percent;
		column.only_percent = !metric->value;
		column.total = mx_tally_total(tally, 0)[metric->event];
	}
	return column;
}

static void add_side_columns(MxListing *listing, const MxMetric *metric, MxColumn column,
			     unsigned side)
{
	if (metric->kind == MX_METRIC_EVENT)
		column.total = mx_tally_total(
			listing->tally, 0)[mx_tally_index(listing->tally, side, metric->event)];
	mx_side_add_columns(listing->table, column, side, listing->analysis->compare);
}

static bool is_compared(const MxListing *listing, const MxMetric *metric)
{
	return listing->tally->sides.count > 1 && mx_metric_is_measured(metric);
}

static void add_metric(MxListing *listing, const MxMetric *metric)
{
	MxColumn column =
		column_of(listing->table, listing->analysis->profile, metric, listing->tally);

	g_array_append_vals(listing->metrics, metric, 1);
	if (!is_compared(listing, metric))
		mx_table_add_columns(listing->table, &column, 1);
	else
		for (unsigned side = 0; side < listing->tally->sides.count; side++)
			add_side_columns(listing, metric, column, side);
}

MxListing mx_listing_adopt(const MxAnalysis *analysis, MxListingKind kind, MxTable *table,
			   const GArray *metrics, const MxTally *tally)
{
	MxListing listing = { .analysis = analysis,
			      .kind = kind,
			      .table = table,
			      .metrics = g_array_new(FALSE, FALSE, sizeof(MxMetric)),
			      .tally = tally };

	for (unsigned side = 0; tally->sides.count > 1 && side < tally->sides.count; side++)
		g_ptr_array_add(table->sides, mx_side_name(analysis, side));
	for (guint i = 0; i < metrics->len; i++) {
		const MxMetric *chosen = &g_array_index(metrics, MxMetric, i);
		MxMetric metric = mx_listing_adapt(&listing, *chosen);

		/* Its event stands in for such a formula only if nothing else would be shown. */
		if (lacks_operands(&listing, chosen) &&
		    (listing.metrics->len || i + 2 < metrics->len))
			continue;
		if (metric.kind != MX_METRIC_NAME && (metric.value || metric.percent) &&
		    !mx_metrics_find(listing.metrics, &metric))
			add_metric(&listing, &metric);
	}
	return listing;
}

static char *describe_order(const MxListing *listing)
{
	const MxAnalysis *analysis = listing->analysis;
	const GPtrArray *sides = listing->table->sides;
	MxMetric sort = mx_listing_adapt(listing, analysis->sort);
	g_autofree char *title = mx_metric_title(analysis->profile, &sort);
	GString *text = g_string_new(title);

	if (is_compared(listing, &sort) && analysis->sort_side)
		g_string_append_printf(
			text, ", %s",
			(char *)sides->pdata[MIN(analysis->sort_side, sides->len) - 1]);
	if (is_compared(listing, &sort) && analysis->sort_by != MX_COMPARE_OFF)
		g_string_append(text,
				analysis->sort_by == MX_COMPARE_DELTA ? ", delta" : ", ratio");
	return g_string_free(text, FALSE);
}

MxListing mx_listing_start(const MxAnalysis *analysis, MxListingKind kind, const char *title,
			   const MxTally *tally)
{
	MxListing listing = mx_listing_adopt(analysis, kind, mx_table_new(MX_LAYOUT_METRICS),
					     analysis->metrics, tally);
	g_autofree char *order = describe_order(&listing);

	mx_table_set_title(listing.table, "%s: %s", title, order);
	mx_table_add_columns(listing.table, &(MxColumn){ .key = "name", .heading = "Name" }, 1);
	return listing;
}

void mx_listing_insert_column(MxListing *listing, const MxColumn *column)
{
	GArray *columns = listing->table->columns;

	mx_table_add_columns(listing->table, column, 1);

	MxColumn copy = g_array_index(columns, MxColumn, columns->len - 1);

	g_array_set_size(columns, columns->len - 1);
	g_array_insert_val(columns, mx_table_name_column(listing->table), copy);
}

MxTable *mx_listing_finish(MxListing *listing)
{
	g_clear_pointer(&listing->metrics, g_array_unref);
	return g_steal_pointer(&listing->table);
}

MxRow mx_listing_row(const MxListing *listing, const MxEntry *entry)
{
	return (MxRow){ entry->exclusive, entry->inclusive, mx_tally_total(listing->tally, 0),
			listing->tally->sides.events };
}

const MxSymbol *mx_listing_symbol(const MxListing *listing, uint32_t item)
{
	static const MxSymbol none;

	return mx_function(listing->analysis->profile->catalog, mx_listing_function(listing, item))
			       ->symbol
		       ?: &none;
}

bool mx_listing_has_room(const MxListing *listing)
{
	return mx_table_has_room(listing->table, listing->analysis->limit);
}

static void add_value(MxTable *table, const MxMetric *metric, long double value)
{
	if (metric->kind == MX_METRIC_EVENT)
		mx_table_add_number(table, (int64_t)value);
	else
		mx_table_add_real(table, (double)value);
}

static void add_measures(MxListing *listing, const MxMetric *metric, const MxEntry *entry)
{
	MxRow row = mx_listing_row(listing, entry);
	long double base = mx_row_value(&row, metric, 0);

	add_value(listing->table, metric, base);
	for (unsigned side = 1; side < listing->tally->sides.count; side++) {
		long double value = mx_row_value(&row, metric, side);

		add_value(listing->table, metric, value);
		add_value(listing->table, metric, value - base);
		mx_table_add_real(listing->table, (double)(value / base));
		mx_table_add_number(listing->table,
				    metric->kind == MX_METRIC_EVENT &&
					    mx_difference_is_significant(
						    listing->tally, mx_row_weights(&row, metric),
						    side, metric->event));
	}
}

void mx_listing_add_cells(MxListing *listing, const MxEntry *entry)
{
	const MxCatalog *catalog = listing->analysis->profile->catalog;

	for (guint i = 0; i < listing->metrics->len; i++) {
		const MxMetric *metric = &g_array_index(listing->metrics, MxMetric, i);

		if (mx_metric_is_measured(metric))
			add_measures(listing, metric, entry);
		else if (metric->kind == MX_METRIC_SIZE)
			mx_table_add_number(
				listing->table,
				MIN(mx_listing_symbol(listing, entry->item)->size, INT64_MAX));
		else
			mx_table_add_printf(
				listing->table, "%u:0x%08" PRIx64,
				mx_function(catalog, mx_listing_function(listing, entry->item))
					->object,
				mx_listing_symbol(listing, entry->item)->address);
	}
}

void mx_listing_add(MxListing *listing, const MxEntry *entry, const char *name,
		    const MxRowStyle *style)
{
	g_autofree char *own =
		name ? NULL : mx_analysis_function_name(listing->analysis, entry->item);

	mx_table_add_row(listing->table, style);
	mx_listing_add_cells(listing, entry);
	mx_table_add_text(listing->table, name ?: own);
}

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
