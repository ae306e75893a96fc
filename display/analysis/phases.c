#include "display/analysis/phases.h"

#include "common/base/units.h"
#include "display/analysis/changes.h"
#include "display/analysis/work.h"
#include "display/query/scan.h"

#define MIN_BIN (10 * MX_MILLISECOND)
#define MAX_BINS 16384
/* A phase runs for this long, and for this part of the time that the program runs. */
#define MIN_PHASE (200 * MX_MILLISECOND)
#define MIN_PHASE_PART 200
/* A busy machine stretches a little work, such as a JVM's start, over a long time. */
#define MIN_PHASE_CPU (100 * MX_MILLISECOND)
/* A call path with less than this part of the samples is one class with its caller. */
#define MIN_CLASS_PART 2000
#define MIN_CLASS_SAMPLES 4
/* The most callers that are searched for the same function. */
#define MAX_CYCLE 64
/* The samples whose memory is fetched together. */
#define BATCH 64

typedef struct PhaseSearch PhaseSearch;
typedef void (*CountedVisit)(PhaseSearch *self, const MxSample *sample, uint32_t node, size_t bin);

struct PhaseSearch {
	CountedVisit visit;
	MxView *view;
	const uint8_t *tiers;
	unsigned event;
	int64_t width; /* of a bin, in microseconds */
	int64_t cpu;   /* of the samples that count */

	uint32_t *classes; /* by node of the view; at first, its number of samples */
	size_t *starts;    /* by bin, shifted by two while they are counted, by one while filled */
	MxObservation *observations;
};

/* What the JVM's own threads do, and what no sample saw, says nothing of the program. */
static void visit_batch(PhaseSearch *self, const MxSample *samples, size_t count)
{
	const MxNode *shown = mx_view_tree(self->view)->nodes;
	uint32_t nodes[BATCH];

	for (size_t i = 0; i < count; i++) {
		nodes[i] = mx_view_map(self->view, samples[i].stack, NULL);
		__builtin_prefetch(&shown[nodes[i]]);
		__builtin_prefetch(&self->classes[nodes[i]]);
		__builtin_prefetch(&self->tiers[samples[i].stack]);
	}
	for (size_t i = 0; i < count; i++)
		if (samples[i].event == self->event &&
		    shown[nodes[i]].item != MX_FUNCTION_JVM_SYSTEM &&
		    shown[nodes[i]].item != MX_FUNCTION_KERNEL &&
		    shown[nodes[i]].item != MX_FUNCTION_UNSAMPLED)
			self->visit(self, &samples[i], nodes[i],
				    samples[i].time / MX_MICROSECOND / self->width);
}

static void visit_samples(G_GNUC_UNUSED const MxThread *thread, const MxSample *samples,
			  size_t count, void *division, G_GNUC_UNUSED GError **failure)
{
	for (size_t i = 0; i < count; i += BATCH)
		visit_batch(division, &samples[i], MIN(BATCH, count - i));
}

static void count_sample(PhaseSearch *self, const MxSample *sample, uint32_t node, size_t bin)
{
	self->cpu += sample->weight;
	self->classes[node]++;
	self->starts[bin + 2]++;
}

static MxChangeTier group_tier(const MxStackRole *role)
{
	if (role->tier <= 0)
		return role->tier ? MX_CHANGE_NO_TIER : MX_CHANGE_INTERPRETED;
	return role->tier < MX_TIER_C2 ? MX_CHANGE_BASELINE : MX_CHANGE_OPTIMIZED;
}

/* By recorded stack. What the runtime or the kernel does for Java code has that code's tier. */
static uint8_t *group_tiers(const MxAnalysis *analysis)
{
	const MxRecorded *recorded = analysis->profile->recorded;
	uint8_t *tiers = g_new0(uint8_t, recorded->stacks->len);

	for (guint i = 1; i < recorded->stacks->len; i++)
		tiers[i] = analysis->roles[i].role == MX_ROLE_SERVICE
				   ? tiers[mx_stack(recorded, i)->parent]
				   : group_tier(&analysis->roles[i]);
	return tiers;
}

static void observe_sample(PhaseSearch *self, const MxSample *sample, uint32_t node, size_t bin)
{
	self->observations[self->starts[bin + 1]++] = (MxObservation){
		.offset = MIN(sample->time / MX_MICROSECOND % self->width, UINT32_MAX),
		.class = self->classes[node],
		.tier = self->tiers[sample->stack],
	};
}

/* A recursive call goes back to the path of the outer call, so that depth makes no phases. */
static uint32_t extend_path(MxTree *paths, uint32_t path, uint32_t function)
{
	uint32_t at = path;

	for (int i = 0; at && i < MAX_CYCLE; i++, at = paths->nodes[at].parent)
		if (paths->nodes[at].item == function)
			return at;
	return mx_tree_child(paths, path, function);
}

/* Replaces the number of samples of each node of @shown by its class. Returns the classes. */
static MxTree *classify_nodes(const MxTree *shown, uint32_t *nodes)
{
	g_autoptr(MxTree) paths = mx_tree_new();
	g_autofree uint32_t *totals = g_new0(uint32_t, shown->count);
	g_autofree uint32_t *class_of_path = g_new0(uint32_t, shown->count);
	MxTree *classes = mx_tree_new();

	nodes[0] = 0;
	for (uint32_t i = 1; i < shown->count; i++) {
		uint32_t samples = nodes[i];

		nodes[i] = extend_path(paths, nodes[shown->nodes[i].parent], shown->nodes[i].item);
		totals[nodes[i]] += samples;
	}
	for (uint32_t i = paths->count - 1; i; i--)
		totals[paths->nodes[i].parent] += totals[i];
	for (uint32_t i = 1; i < paths->count; i++) {
		class_of_path[i] = class_of_path[paths->nodes[i].parent];
		if (totals[i] >= MAX(MIN_CLASS_SAMPLES, totals[0] / MIN_CLASS_PART))
			class_of_path[i] =
				mx_tree_child(classes, class_of_path[i], paths->nodes[i].item);
	}
	for (uint32_t i = 1; i < shown->count; i++)
		nodes[i] = class_of_path[nodes[i]];
	return classes;
}

static GArray *times_of_changes(const PhaseSearch *self, const GArray *changes)
{
	GArray *times = g_array_new(FALSE, FALSE, sizeof(int64_t));
	int64_t bin = 0;

	for (guint i = 0; i < changes->len; i++) {
		size_t change = g_array_index(changes, size_t, i);

		while (self->starts[bin + 1] <= change)
			bin++;

		int64_t time =
			(bin * self->width + self->observations[change].offset) * MX_MICROSECOND;

		g_array_append_val(times, time);
	}
	return times;
}

static GArray *divide(MxAnalysis *analysis, MxView *view, const uint8_t *tiers,
		      const MxExperiment *experiment, GError **error)
{
	int64_t interval = CLAMP(experiment->manifest->interval_ns, MIN_BIN, MX_MINUTE);
	int64_t width = MAX(interval, experiment->duration / MAX_BINS) / MX_MICROSECOND;
	size_t bins = experiment->duration / MX_MICROSECOND / width + 1, used = 0;
	g_autofree uint32_t *nodes = g_new0(uint32_t, mx_view_tree(view)->count);
	g_autofree size_t *starts = g_new0(size_t, bins + 2);
	PhaseSearch self = {
		.visit = count_sample,
		.view = view,
		.tiers = tiers,
		.event = mx_profile_cpu_event(analysis->profile),
		.width = width,
		.classes = nodes,
		.starts = starts,
	};

	if (!mx_scan_all(analysis, experiment, visit_samples, &self, error))
		return NULL;
	for (size_t i = 2; i < bins + 2; i++) {
		used += starts[i] > 0;
		starts[i] += starts[i - 1];
	}
	g_autoptr(MxTree) classes = classify_nodes(mx_view_tree(view), nodes);
	g_autofree MxObservation *observations = g_new(MxObservation, starts[bins + 1]);
	size_t shortest = MAX((size_t)(MIN_PHASE / MX_MICROSECOND / width), used / MIN_PHASE_PART);
	MxObservationSeries series = {
		classes,
		observations,
		starts,
		bins,
		MAX(shortest, 2),
		(double)starts[bins + 1] * MIN_PHASE_CPU / (double)MAX(self.cpu, 1)
	};

	self.observations = observations;
	self.visit = observe_sample;
	if (!mx_scan_all(analysis, experiment, visit_samples, &self, error))
		return NULL;

	g_autoptr(GArray) changes = mx_changes_find(&series, analysis->interrupt, error);

	return changes ? times_of_changes(&self, changes) : NULL;
}

bool mx_phases_find(MxAnalysis *analysis, GError **error)
{
	const GPtrArray *experiments = analysis->profile->experiments;
	g_autofree uint8_t *tiers = NULL;
	MxView *view = NULL;
	bool found = true;

	for (guint i = 0; found && i < experiments->len; i++) {
		MxExperiment *experiment = experiments->pdata[i];

		if (experiment->phases)
			continue;
		/* The analysis's own view would make phases depend on what the user has hidden. */
		if (!view) {
			view = mx_view_new(analysis->profile, analysis->roles, MX_VIEW_USER);
			tiers = group_tiers(analysis);
			found = mx_analysis_complete(analysis, view, error);
		}
		experiment->phases =
			found ? divide(analysis, view, tiers, experiment, error) : NULL;
		found = experiment->phases;
	}
	g_clear_pointer(&view, mx_view_free);
	return found;
}

GArray *mx_phase_windows(MxAnalysis *analysis, GError **error)
{
	const GPtrArray *experiments = analysis->profile->experiments;

	if (!mx_phases_find(analysis, error))
		return NULL;

	GArray *windows = g_array_new(FALSE, FALSE, sizeof(MxWindow));

	for (guint i = 0; i < experiments->len; i++) {
		const MxExperiment *experiment = experiments->pdata[i];
		const int64_t *starts = (const int64_t *)experiment->phases->data;

		for (guint j = 0; j <= experiment->phases->len; j++) {
			bool is_last = j == experiment->phases->len;
			MxWindow window = { experiment, j ? starts[j - 1] : 0,
					    is_last ? experiment->duration : starts[j] - 1, j + 1,
					    NULL };

			g_array_append_val(windows, window);
		}
	}
	return windows;
}
