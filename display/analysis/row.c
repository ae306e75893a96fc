#include "display/analysis/row.h"

long double mx_row_value(const MxRow *row, const MxMetric *metric, unsigned side)
{
	if (metric->kind == MX_METRIC_EVENT)
		return mx_row_weight(row, metric, side);

	size_t at = (size_t)side * row->events;
	const int64_t *const sources[MX_OPERAND_SOURCES] = {
		[MX_OPERAND_OWN] = mx_row_weights(row, metric) + at,
		[MX_OPERAND_EXCLUSIVE] = row->exclusive + at,
		[MX_OPERAND_INCLUSIVE] = row->inclusive + at,
		[MX_OPERAND_TOTAL] = row->total + at,
	};

	return mx_formula_evaluate(metric->formula, sources);
}

MxEntry mx_entry_of_node(const MxTally *tally, uint32_t node)
{
	const int64_t *total = mx_tally_total(tally, node);

	return (MxEntry){ tally->nodes[node].item, node, total, total };
}

MxEntry mx_entry_of_class(const MxFlat *flat, uint32_t item)
{
	size_t at = (size_t)item * flat->events;

	return (MxEntry){ item, 0, flat->exclusive + at, flat->inclusive + at };
}
