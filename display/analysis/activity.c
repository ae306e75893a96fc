#include "display/analysis/activity.h"

#include "common/base/units.h"
#include "display/query/query.h"

/* A thread's time in a slice is off by up to one sample, which is then a tenth of a CPU. */
#define GRAINS_IN_SLICE 10
#define MAX_SLICES 20000
#define MIN_SLICES_OF_EXPERIMENT 200

/* Weights are classed by the next of 100 us, 200 us, 500 us, 1 ms ... 500 s. */
#define FINEST_GRAIN (100 * MX_MICROSECOND)
#define GRAINS 21

static const int plain_steps[] = { 10, 20, 50, 0 };

int64_t mx_round_duration(int64_t least, const int *steps)
{
	for (int64_t scale = 1;; scale *= 10)
		for (const int *step = steps; *step; step++)
			if (scale * *step >= least)
				return scale * *step;
}

/* One look for each sample, in place of two that both miss the cache. */
static void *find_unsampled(MxAnalysis *analysis)
{
	const MxRecorded *recorded = analysis->profile->recorded;
	MxBits *stacks = mx_bits_new(recorded->stacks->len);

	for (guint i = 0; i < recorded->stacks->len; i++)
		if (mx_frame(recorded, mx_stack(recorded, i)->frame)->type == MX_FRAME_UNSAMPLED)
			mx_bits_add(stacks, i);
	return stacks;
}

typedef struct {
	MxActivity *activity;
	const MxBits *unsampled; /* stacks */
	int64_t grains[GRAINS];
	double weights, squares; /* of the samples that saw a stack */
} WeightCounts;

static size_t class_of_weight(const MxThread *thread, const MxSample *sample, void *context)
{
	WeightCounts *counts = context;
	/* A measured weight can be a little over the interval. */
	int64_t weight = sample->weight - sample->weight / 5;
	size_t class = 0;

	counts->activity->cpu_by_thread[thread->index] += sample->weight;
	if (mx_bits_have(counts->unsampled, sample->stack)) {
		counts->activity->unsampled += sample->weight;
	} else {
		counts->activity->samples++;
		counts->weights += (double)sample->weight;
		counts->squares += (double)sample->weight * (double)sample->weight;
	}
	while (class + 1 < GRAINS && counts->grains[class] < weight)
		class ++;
	return class;
}

static bool count_weights(MxActivity *activity, MxAnalysis *analysis, GError **error)
{
	static const MxAttachment unsampled = { .create = find_unsampled, .free = g_free };
	WeightCounts counts = { activity, mx_analysis_attached(analysis, &unsampled),
				.grains = { FINEST_GRAIN } };

	for (size_t i = 1; i < GRAINS; i++)
		counts.grains[i] = mx_round_duration(counts.grains[i - 1] + 1, plain_steps);

	g_autofree int64_t *times = mx_query_cpu(analysis, class_of_weight, &counts, GRAINS, error);
	size_t class = GRAINS - 1;

	if (!times)
		return false;
	for (size_t i = 0; i < GRAINS; i++)
		activity->cpu += times[i];
	for (int64_t coarser = 0; class && (coarser += times[class]) <= activity->cpu / 10;)
		class --;
	activity->worth = counts.squares ? counts.weights * counts.weights / counts.squares : 0;
	activity->grain = counts.grains[class];
	return true;
}

/* All slices that the selection's bounds in time allow. */
typedef struct {
	GArray *slices;  /* MxBusySlice */
	GArray *moments; /* MxMoment: the middle of each */
	guint *firsts;   /* by experiment, and one more: where its slices start */
	int64_t first, last, width;
	const MxThread *last_thread;
	size_t last_slice;
} Grid;

static void clear_grid(Grid *grid)
{
	g_array_unref(grid->slices);
	g_array_unref(grid->moments);
	g_free(grid->firsts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Grid, clear_grid)

static MxBusySlice *slice_at(const Grid *grid, size_t index)
{
	return &g_array_index(grid->slices, MxBusySlice, index);
}

/* A sample at the very end belongs to the last slice. */
static size_t index_at(const Grid *grid, const MxExperiment *experiment, int64_t time)
{
	size_t offset = MAX(time, grid->first) / grid->width - grid->first / grid->width;

	return MIN(grid->firsts[experiment->number - 1] + offset,
		   grid->firsts[experiment->number] - 1);
}

static void subtract_pauses(const Grid *grid, const MxExperiment *experiment)
{
	const MxStateRecord *states = (MxStateRecord *)experiment->states->data;

	for (guint i = 0; i < experiment->states->len; i++) {
		int64_t from = states[i].time;
		int64_t to =
			i + 1 < experiment->states->len ? states[i + 1].time : experiment->duration;

		for (size_t j = index_at(grid, experiment, from);
		     states[i].paused && j <= index_at(grid, experiment, to); j++) {
			MxBusySlice *slice = slice_at(grid, j);

			slice->length -= MAX(MIN(to, slice->end) - MAX(from, slice->start), 0);
		}
	}
}

static void lay_out(Grid *grid, const MxExperiment *experiment, const MxProcess *process)
{
	int64_t end = grid->last < experiment->duration ? grid->last + 1 : experiment->duration;
	bool any = process && grid->first <= MIN(grid->last, experiment->duration);

	for (int64_t start = grid->first; any && (start < end || start == grid->first);) {
		int64_t stop = MIN((start / grid->width + 1) * grid->width, end);
		MxMoment middle = { start + (stop - start) / 2, process, grid->slices->len };

		g_array_append_vals(grid->slices,
				    &(MxBusySlice){ start, stop, .length = stop - start }, 1);
		g_array_append_val(grid->moments, middle);
		start = MAX(stop, start + 1);
	}
	grid->firsts[experiment->number] = grid->slices->len;
	if (any)
		subtract_pauses(grid, experiment);
}

static void plan_grid(Grid *grid, MxActivity *activity, const MxAnalysis *analysis)
{
	const MxProfile *profile = analysis->profile;
	guint count = profile->experiments->len;
	/* Whether an idle slice is selected is asked of a process that is. */
	g_autofree const MxProcess **busy_processes = g_new0(const MxProcess *, count);

	*grid = (Grid){ g_array_new(FALSE, FALSE, sizeof(MxBusySlice)),
			g_array_new(FALSE, FALSE, sizeof(MxMoment)), g_new0(guint, count + 1),
			.last = mx_profile_duration(profile) };
	mx_analysis_clip(analysis, &grid->first, &grid->last);

	int64_t least =
		(grid->last - grid->first) / MAX(MAX_SLICES / count, MIN_SLICES_OF_EXPERIMENT);

	grid->width = mx_round_duration(MAX(least, GRAINS_IN_SLICE * activity->grain), plain_steps);
	activity->slice = grid->width;
	for (guint i = profile->threads->len; i--;) {
		const MxProcess *process = ((MxThread *)profile->threads->pdata[i])->process;

		if (activity->cpu_by_thread[i])
			busy_processes[process->experiment->number - 1] = process;
	}
	for (guint i = 0; i < count; i++) {
		const MxExperiment *experiment = profile->experiments->pdata[i];

		lay_out(grid, experiment, busy_processes[i] ?: experiment->founder);
	}
}

static size_t class_of_time(const MxThread *thread, const MxSample *sample, void *context)
{
	Grid *grid = context;
	size_t index = index_at(grid, thread->process->experiment, sample->time);

	if (index < grid->slices->len)
		slice_at(grid, index)->threads +=
			thread != grid->last_thread || index != grid->last_slice;
	grid->last_thread = thread;
	return grid->last_slice = index;
}

static int32_t count_usable_cpus(const MxExperiment *experiment)
{
	int64_t usable = experiment->manifest->usable_cpus, online = experiment->manifest->cpus;

	return (int32_t)CLAMP(usable > 0 ? MIN(usable, online) : online, 1, INT16_MAX);
}

static void keep_selected(MxActivity *activity, const Grid *grid, const MxExperiment *experiment,
			  const int64_t *times, const bool *selected)
{
	bool any = false;

	for (guint i = grid->firsts[experiment->number - 1]; i < grid->firsts[experiment->number];
	     i++) {
		MxBusySlice slice = *slice_at(grid, i);

		if (!times[i] && !selected[i])
			continue;
		any = true;
		slice.cpu = times[i];
		activity->elapsed += slice.end - slice.start;
		activity->paused += slice.end - slice.start - slice.length;
		if (slice.length || slice.cpu)
			g_array_append_val(activity->slices, slice);
	}
	if (!any)
		return;
	g_ptr_array_add(activity->experiments, (void *)experiment);
	activity->usable_cpus = MAX(activity->usable_cpus, count_usable_cpus(experiment));
}

static bool measure_slices(MxActivity *activity, MxAnalysis *analysis, GError **error)
{
	const GPtrArray *experiments = analysis->profile->experiments;
	g_auto(Grid) grid;

	plan_grid(&grid, activity, analysis);

	g_autofree int64_t *times =
		mx_query_cpu(analysis, class_of_time, &grid, grid.slices->len, error);
	g_autofree bool *selected = g_new0(bool, grid.slices->len + 1);

	if (!times || !mx_query_moments(analysis, grid.moments, error))
		return false;
	for (guint i = 0; i < grid.moments->len; i++)
		selected[g_array_index(grid.moments, MxMoment, i).item] = true;
	for (guint i = 0; i < experiments->len; i++)
		keep_selected(activity, &grid, experiments->pdata[i], times, selected);
	return true;
}

MxActivity *mx_activity_measure(MxAnalysis *analysis, GError **error)
{
	g_autoptr(MxActivity) activity = g_new0(MxActivity, 1);

	activity->cpu_by_thread = g_new0(int64_t, analysis->profile->threads->len + 1);
	activity->experiments = g_ptr_array_new();
	activity->usable_cpus = 1;
	activity->slices = g_array_new(FALSE, FALSE, sizeof(MxBusySlice));
	return count_weights(activity, analysis, error) && measure_slices(activity, analysis, error)
		       ? g_steal_pointer(&activity)
		       : NULL;
}

/* Unsampled time is booked in lumps, which must not make one thread look like two. */
int32_t mx_activity_cpus(const MxActivity *activity, const MxBusySlice *slice)
{
	int64_t length = MAX(slice->length, 1);
	int64_t cpus = slice->cpu / length + (2 * (slice->cpu % length) >= length);

	return (int32_t)MIN(cpus, MIN((int64_t)slice->threads, activity->usable_cpus));
}

void mx_activity_free(MxActivity *activity)
{
	g_array_unref(activity->slices);
	g_ptr_array_unref(activity->experiments);
	g_free(activity->cpu_by_thread);
	g_free(activity);
}
