#include "display/analysis/warmup/safepoints.h"

#include "common/base/array.h"
#include "display/query/query.h"
#include "display/query/scan.h"

typedef struct {
	const MxRecorded *recorded;
	const MxWork *work;
	unsigned cpu_event;
	GArray *all;    /* MxSafepoint, process by process and then in order */
	guint *firsts;  /* by process, and one more: where in those each one's begin */
	int64_t *leads; /* by safepoint: that of its late method in a majority vote */
} LateSearch;

static void add_pauses(GArray *safepoints, const MxProcess *process, const GArray *pauses)
{
	for (guint i = 0; i < pauses->len; i++) {
		const MxPauseRecord *pause = &g_array_index(pauses, MxPauseRecord, i);

		g_array_append_vals(safepoints, &(MxSafepoint){ pause->time, process, pause, 0 },
				    1);
	}
}

static void list_all(const MxProfile *profile, LateSearch *search)
{
	for (guint i = 0; i < profile->processes->len; i++) {
		const MxProcess *process = profile->processes->pdata[i];
		g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(MxSafepoint));

		add_pauses(own, process, process->gc_pauses);
		add_pauses(own, process, process->safepoints);
		mx_times_sort(own);
		search->firsts[i + 1] = g_array_append_vals(search->all, own->data, own->len)->len;
	}
}

/* Only a thread in Java code keeps a safepoint waiting for long: one in native code is not asked.
 */
static void note_running(const MxThread *thread, const MxSample *samples, size_t count,
			 void *context, G_GNUC_UNUSED GError **failure)
{
	const LateSearch *search = context;
	guint first = search->firsts[thread->process->index];
	guint own = search->firsts[thread->process->index + 1] - first;
	MxSafepoint *safepoints = (MxSafepoint *)search->all->data;

	for (const MxSample *sample = samples; own && sample < samples + count; sample++) {
		const MxStackWork *work = &search->work->stacks[sample->stack];

		if (sample->event != search->cpu_event || !work->java ||
		    work->kind == MX_WORK_NATIVE)
			continue;

		size_t passed = MX_BISECT(i, own, safepoints[first + i].time <= sample->time);
		size_t index = first + passed - 1;

		if (!passed || sample->time - safepoints[index].time >=
				       (int64_t)safepoints[index].pause->reach)
			continue;

		uint32_t method =
			mx_scope(search->recorded, mx_frame(search->recorded, work->java)->scope)
				->method;

		if (!search->leads[index])
			safepoints[index].late = method;
		search->leads[index] += method == safepoints[index].late ? 1 : -1;
	}
}

GArray *mx_safepoints_select(MxAnalysis *analysis, GError **error)
{
	const MxProfile *profile = analysis->profile;
	g_autoptr(MxWork) work = mx_work_find(analysis, error);
	g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(MxSafepoint));
	g_autoptr(GArray) moments = g_array_new(FALSE, FALSE, sizeof(MxMoment));
	g_autofree guint *firsts = g_new0(guint, profile->processes->len + 1);
	LateSearch search = {
		profile->recorded, work, mx_profile_cpu_event(profile), all, firsts, NULL
	};

	if (!work)
		return NULL;
	list_all(profile, &search);

	g_autofree int64_t *leads = g_new0(int64_t, all->len);

	search.leads = leads;
	for (guint i = 0; i < all->len; i++) {
		const MxSafepoint *each = &g_array_index(all, MxSafepoint, i);

		g_array_append_vals(moments, &(MxMoment){ each->time, each->process, i }, 1);
	}
	/* The thread that was late need not be a selected one. */
	if (!mx_query_moments(analysis, moments, error) ||
	    !mx_scan_all(analysis, NULL, note_running, &search, error))
		return NULL;

	GArray *selected = g_array_new(FALSE, FALSE, sizeof(MxSafepoint));

	for (guint i = 0; i < moments->len; i++)
		g_array_append_val(
			selected,
			g_array_index(all, MxSafepoint, g_array_index(moments, MxMoment, i).item));
	return selected;
}
