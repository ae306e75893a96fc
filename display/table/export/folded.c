#include "common/base/units.h"
#include "display/table/export/export.h"
#include "display/table/export/metadata.h"
#include "display/table/format.h"

/* A frame and the semicolon after it. */
static char *spell_frame(const char *name)
{
	GString *frame = g_string_new(NULL);

	mx_append_printable(frame, name);
	g_string_replace(frame, ";", "\\x3b", 0);
	return g_string_free(g_string_append_c(frame, ';'), FALSE);
}

/* Spells the node's own weight on each side, and returns whether it has any. */
static bool spell_weights(GString *text, const MxAnalysis *analysis, const MxTally *stacks,
			  uint32_t node)
{
	int64_t unit = mx_event_is_time(mx_export_event_type(analysis)) ? MX_MICROSECOND : 1;
	bool has_any = false;

	g_string_truncate(text, 0);
	for (unsigned side = 0; side < stacks->sides.count; side++) {
		unsigned index = mx_tally_index(stacks, side, mx_export_event(analysis));
		int64_t own = mx_tally_own(stacks, node)[index];
		int64_t weight = own / unit + (2 * (own % unit) >= unit);

		g_string_append(g_string_append_c(text, ' '),
				mx_format_exact(MX_COLUMN_INTEGER, weight).text);
		has_any |= weight != 0;
	}
	return has_any;
}

static bool write_folded(MxAnalysis *analysis, const MxOutput *output, GError **error)
{
	g_autoptr(MxTally) stacks = mx_query_stacks(analysis, error);

	if (!stacks)
		return false;

	g_autoptr(GString) weights = g_string_new(NULL);
	g_autoptr(GPtrArray) frames = g_ptr_array_new_with_free_func(g_free);
	g_autofree size_t *ends = g_new(size_t, stacks->count);
	g_autofree char *root = output->slice ? spell_frame(output->slice) : NULL;
	g_autoptr(GString) path = g_string_new(root);

	g_ptr_array_set_size(frames, (int)analysis->profile->catalog->functions->len);
	ends[0] = path->len;
	for (uint32_t i = 1; i < stacks->count && mx_output_is_open(output); i++) {
		const MxTallyNode *node = &stacks->nodes[i];

		if (!frames->pdata[node->item]) {
			g_autofree char *name = mx_analysis_function_name(analysis, node->item);

			frames->pdata[node->item] = spell_frame(name);
		}
		g_string_append(g_string_truncate(path, ends[node->parent]),
				frames->pdata[node->item]);
		ends[i] = path->len;
		if (spell_weights(weights, analysis, stacks, i)) {
			fwrite(path->str, 1, path->len - 1, output->file);
			fprintf(output->file, "%s\n", weights->str);
		}
	}
	return true;
}

const MxExporter mx_exporter_folded = {
	.has_slices = true,
	.max_sides = MX_MAX_SIDES,
	.write = write_folded,
};
