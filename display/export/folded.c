#include <inttypes.h>

#include "common/base/units.h"
#include "display/export/export.h"
#include "display/render/format.h"

/* A frame and the semicolon after it. */
static char *spell_frame(const char *name)
{
	GString *frame = g_string_new(NULL);

	mx_append_printable(frame, name);
	g_string_replace(frame, ";", "\\x3b", 0);
	return g_string_free(g_string_append_c(frame, ';'), FALSE);
}

void mx_export_folded(const MxAnalysis *analysis, const MxTally *stacks, const MxOutput *output)
{
	unsigned event = analysis->sort.event;
	int64_t unit =
		mx_event_is_time(analysis->profile->events->pdata[event]) ? MX_MICROSECOND : 1;
	g_autoptr(GPtrArray) frames = g_ptr_array_new_with_free_func(g_free);
	g_autofree size_t *ends = g_new(size_t, stacks->count);
	g_autofree char *root = output->slice ? spell_frame(output->slice) : NULL;
	g_autoptr(GString) path = g_string_new(root);

	g_ptr_array_set_size(frames, (int)analysis->profile->catalog->functions->len);
	ends[0] = path->len;
	for (uint32_t i = 1; i < stacks->count && mx_output_is_open(output); i++) {
		const MxTallyNode *node = &stacks->nodes[i];
		int64_t own = mx_tally_own(stacks, i)[event];
		int64_t weight = own / unit + (2 * (own % unit) >= unit);

		if (!frames->pdata[node->item]) {
			g_autofree char *name = mx_analysis_function_name(analysis, node->item);

			frames->pdata[node->item] = spell_frame(name);
		}
		g_string_append(g_string_truncate(path, ends[node->parent]),
				frames->pdata[node->item]);
		ends[i] = path->len;
		if (weight) {
			fwrite(path->str, 1, path->len - 1, output->file);
			fprintf(output->file, " %" PRId64 "\n", weight);
		}
	}
}
