#include "display/web/stacks.h"

#include "display/query/query.h"
#include "display/query/sides.h"
#include "display/web/column.h"

/* In preorder, so that the shown stacks of neighbours are close too, and compress well. */
static GArray *list_in_order(const MxRecorded *recorded, const bool *wanted)
{
	guint count = recorded->stacks->len;
	g_autofree uint32_t *below = g_new0(uint32_t, count), *next = g_new0(uint32_t, count);
	GArray *stacks = g_array_new(FALSE, TRUE, sizeof(uint32_t));

	for (guint i = count - 1; i; i--)
		below[mx_stack(recorded, i)->parent] += below[i] + wanted[i];
	g_array_set_size(stacks, below[0] + wanted[0]);
	next[0] = wanted[0];
	for (guint i = 1; i < count; i++) {
		uint32_t *place = &next[mx_stack(recorded, i)->parent];

		if (wanted[i])
			g_array_index(stacks, uint32_t, *place) = i;
		next[i] = *place + wanted[i];
		*place = next[i] + below[i];
	}
	return stacks;
}

const GArray *mx_request_stacks(const MxRequest *request)
{
	const MxProfile *profile = request->analysis->profile;

	if (request->web->stacks)
		return request->web->stacks;

	g_autofree bool *sampled = g_new0(bool, profile->recorded->stacks->len);

	for (guint i = 0; i < profile->threads->len; i++) {
		const MxThread *thread = profile->threads->pdata[i];

		for (size_t j = 0; j < thread->sample_count; j++)
			sampled[thread->samples[j].stack] = true;
	}
	return request->web->stacks = list_in_order(profile->recorded, sampled);
}

static uint32_t note_stack(G_GNUC_UNUSED const MxThread *thread, const MxSample *sample,
			   MxTree *paths, void *selected, G_GNUC_UNUSED GError **error)
{
	((bool *)selected)[sample->stack] = true;
	return mx_tree_child(paths, 0, 0);
}

bool mx_stacks_narrow(MxWeb *web, GError **error)
{
	MxAnalysis *analysis = mx_web_analysis(web);
	const MxRecorded *recorded = analysis->profile->recorded;
	g_autofree bool *selected = g_new0(bool, recorded->stacks->len);
	int views = mx_web_selection_varies(web) ? 2 * MX_VIEW_MODES : 1;

	for (int i = 0; i < views; i++) {
		mx_web_set_view(web, i % MX_VIEW_MODES, i / MX_VIEW_MODES);

		g_autoptr(MxTally) tally = mx_query_paths(analysis, note_stack, selected, error);

		if (!tally)
			return false;
	}
	g_clear_pointer(&web->stacks, g_array_unref);
	web->stacks = list_in_order(recorded, selected);
	return true;
}

uint32_t *mx_stacks_indexes(const MxRequest *request)
{
	const GArray *stacks = mx_request_stacks(request);
	uint32_t *indexes = g_new0(uint32_t, request->analysis->profile->recorded->stacks->len);

	for (guint i = 0; i < stacks->len; i++)
		indexes[g_array_index(stacks, uint32_t, i)] = i;
	return indexes;
}

typedef struct {
	const MxRequest *request;
	json_t *sides;
	int64_t *weights; /* of the side that is being weighed, by recorded stack */
} Weighing;

static uint32_t weigh(G_GNUC_UNUSED const MxThread *thread, const MxSample *sample, MxTree *paths,
		      void *context, G_GNUC_UNUSED GError **error)
{
	const Weighing *self = context;

	if (mx_event_includes(self->request->analysis->profile, self->request->event, sample))
		self->weights[sample->stack] += sample->weight;
	return mx_tree_child(paths, 0, 0);
}

/* Free with g_free(). */
static int64_t *weigh_stacks(Weighing *self, MxAnalysis *analysis, GError **error)
{
	if (self->request->event == mx_profile_cpu_event(analysis->profile))
		return mx_query_cpu_by_stack(analysis, error);

	g_autofree int64_t *weights = self->weights =
		g_new0(int64_t, analysis->profile->recorded->stacks->len);
	g_autoptr(MxTally) total = mx_query_paths(analysis, weigh, self, error);

	return total ? g_steal_pointer(&weights) : NULL;
}

static bool weigh_side(MxAnalysis *analysis, G_GNUC_UNUSED const char *name, void *context,
		       GError **error)
{
	Weighing *self = context;
	const GArray *stacks = mx_request_stacks(self->request);
	g_autofree int64_t *weights = weigh_stacks(self, analysis, error);
	g_autoptr(GString) column = g_string_new(NULL);

	if (!weights)
		return false;
	for (guint i = 0; i < stacks->len; i++)
		mx_column_add(column, weights[g_array_index(stacks, uint32_t, i)]);
	json_array_append_new(self->sides, mx_column_pack(column, false));
	return true;
}

static json_t *answer_weights(const MxRequest *request, GError **error)
{
	json_auto_t *sides = json_array();

	if (!mx_sides_visit(request->analysis, weigh_side, &(Weighing){ request, sides, NULL },
			    error))
		return NULL;
	return json_pack("{sO}", "sides", sides);
}

const MxProvider mx_provider_weights = { .name = "weights", .answer = answer_weights };
