/* Numbers and weighs the recorded stacks that selected samples have. */
#include <string.h>

#include "display/query/scan.h"
#include "display/query/sides.h"
#include "display/web/column.h"
#include "display/web/request.h"

/* In preorder, so that the shown stacks of neighbours are close too, and compress well. */
static MxStackList *list_in_order(const MxRecorded *recorded, const MxBits *wanted, size_t samples)
{
	guint count = recorded->stacks->len;
	g_autofree MxBits *reached = mx_bits_new(count);
	/* Of a stack's wanted callees: at first their count, and later the next one's place. */
	g_autofree uint32_t *next = g_new0(uint32_t, count);
	MxStackList list = { g_array_new(FALSE, TRUE, sizeof(uint32_t)), g_new0(uint32_t, count),
			     samples };

	memcpy(reached->words, wanted->words, wanted->word_count * sizeof(*wanted->words));
	for (uint32_t i = count; (i = mx_bits_below(reached, i));) {
		mx_bits_add(reached, mx_stack(recorded, i)->parent);
		next[mx_stack(recorded, i)->parent] += next[i] + mx_bits_have(wanted, i);
	}
	g_array_set_size(list.stacks, next[0] + mx_bits_have(wanted, 0));
	next[0] = mx_bits_have(wanted, 0);
	for (uint32_t i = 0; (i = mx_bits_above(reached, i));) {
		uint32_t *place = &next[mx_stack(recorded, i)->parent], callees = next[i];

		if (mx_bits_have(wanted, i)) {
			list.indexes[i] = (*place)++;
			g_array_index(list.stacks, uint32_t, list.indexes[i]) = i;
		}
		next[i] = *place;
		*place += callees;
	}
	return g_memdup2(&list, sizeof(list));
}

typedef struct {
	MxBits *stacks;
	size_t samples;
} Noted;

static void note_stacks(G_GNUC_UNUSED const MxThread *thread, const MxSample *samples, size_t count,
			void *context, G_GNUC_UNUSED GError **failure)
{
	Noted *noted = context;

	for (size_t i = 0; i < count; i++)
		mx_bits_add(noted->stacks, samples[i].stack);
	noted->samples += count;
}

static bool note_side(MxAnalysis *analysis, G_GNUC_UNUSED const char *name, void *noted,
		      GError **error)
{
	/* Their weights and tracks will be asked for next. */
	return mx_scan_ahead(analysis, error) &&
	       mx_scan_selected(analysis, 0, INT64_MAX, note_stacks, noted, error);
}

MxStackList *mx_stack_list_select(MxWeb *web, bool in_any_view, GError **error)
{
	MxAnalysis *analysis = mx_web_analysis(web);
	const MxRecorded *recorded = analysis->profile->recorded;
	g_autofree MxBits *selected = mx_bits_new(recorded->stacks->len);
	int views = in_any_view && mx_web_selection_varies(web) ? 2 * MX_VIEW_MODES : 1;
	size_t samples = 0;

	for (int i = 0; i < views; i++) {
		Noted noted = { .stacks = selected };

		if (views > 1)
			mx_web_set_view(web, i % MX_VIEW_MODES, i / MX_VIEW_MODES);
		if (!mx_sides_visit(analysis, note_side, &noted, error))
			return NULL;
		samples = MAX(samples, noted.samples);
	}
	return list_in_order(recorded, selected, samples);
}

void mx_stack_list_free(MxStackList *list)
{
	if (!list)
		return;
	g_array_unref(list->stacks);
	g_free(list->indexes);
	g_free(list);
}

typedef struct {
	const MxRequest *request;
	json_t *sides;
	bool counted[MX_MAX_EVENTS];
	int64_t *weights; /* of the side that is being weighed, by index in the list */
} StackWeights;

static void weigh(G_GNUC_UNUSED const MxThread *thread, const MxSample *samples, size_t count,
		  void *context, G_GNUC_UNUSED GError **failure)
{
	const StackWeights *self = context;
	const uint32_t *indexes = self->request->stacks->indexes;

	for (const MxSample *sample = samples; sample < samples + count; sample++)
		if (self->counted[sample->event])
			self->weights[indexes[sample->stack]] += sample->weight;
}

/* For each stack that has a weight: the step from the last one's index, and the weight. */
static bool weigh_side(MxAnalysis *analysis, G_GNUC_UNUSED const char *name, void *context,
		       GError **error)
{
	StackWeights *self = context;
	guint count = self->request->stacks->stacks->len;
	g_autofree int64_t *weights = self->weights = g_new0(int64_t, count + 1);
	g_autoptr(GString) column = g_string_new(NULL);

	if (!mx_scan_selected(analysis, 0, INT64_MAX, weigh, self, error))
		return false;
	for (guint i = 0, last = 0; i < count; i++) {
		if (!weights[i])
			continue;
		mx_column_add(column, i - last);
		mx_column_add(column, weights[i]);
		last = i;
	}
	json_array_append_new(self->sides, mx_column_pack(column, false));
	return true;
}

json_t *mx_answer_weights(const MxRequest *request, GError **error)
{
	const MxProfile *profile = request->analysis->profile;
	json_auto_t *sides = json_array();
	StackWeights self = { request, .sides = sides };

	for (guint i = 0; i < profile->events->len; i++)
		self.counted[i] =
			mx_event_includes(profile, request->event, &(MxSample){ .event = i });
	return mx_sides_visit(request->analysis, weigh_side, &self, error)
		       ? json_pack("{sO}", "sides", sides)
		       : NULL;
}
