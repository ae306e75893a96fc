#include "display/analysis/warmup/steady.h"

#include <math.h>

#include "display/analysis/warmup/causes.h"
#include "display/analysis/warmup/late.h"
#include "display/query/scan.h"
#include "display/query/spans.h"

#define MAX_BINS 4096
/* Of the steady state: the part below the top tier that is much, and the same for a trap's. */
#define STUCK_PART 4
#define SLOWDOWN_PART 10
#define MINOR_JVM_PART 10

const char *const mx_verdict_class_names[] = {
	[MX_FLAT] = "flat",   [MX_WARMUP] = "warmup",     [MX_SLOWDOWN] = "slowdown",
	[MX_STUCK] = "stuck", [MX_UNSTEADY] = "unsteady",
};

/* A process that is being judged. */
typedef struct {
	int64_t first, last; /* of its selected samples */
	size_t samples;
	MxCourse course;
	MxVerdict verdict;
} Subject;

typedef struct VerdictSearch VerdictSearch;
typedef void (*Pass)(const VerdictSearch *search, Subject *subject, const MxThread *thread,
		     const MxSample *sample);

struct VerdictSearch {
	const MxJitHistory *history;
	Subject *subjects; /* by process */
	unsigned cpu_event;
	Pass pass;
	bool takes_all; /* that pass is not only for JVMs */
};

static void add_totals(G_GNUC_UNUSED const VerdictSearch *search, Subject *subject,
		       G_GNUC_UNUSED const MxThread *thread, const MxSample *sample)
{
	const MxPlateau *steady = &subject->verdict.steady;

	subject->verdict.total += sample->weight;
	if (steady->start == MX_NEVER || sample->time < steady->start)
		subject->verdict.before += sample->weight;
}

static void visit(const MxThread *thread, const MxSample *samples, size_t count, void *context,
		  G_GNUC_UNUSED GError **failure)
{
	const VerdictSearch *search = context;
	Subject *subject = &search->subjects[thread->process->index];
	bool is_jvm = thread->process->is_jvm;

	if (!is_jvm && !search->takes_all)
		return;
	for (const MxSample *sample = samples; sample < samples + count; sample++)
		if (sample->event == search->cpu_event &&
		    (!is_jvm ||
		     mx_work_of(search->history->work, thread, sample) != MX_WORK_UNSAMPLED))
			search->pass(search, subject, thread, sample);
}

static bool run_pass(MxAnalysis *analysis, VerdictSearch *search, Pass pass, GError **error)
{
	g_auto(MxScan) scan = { .expects_more = true };

	search->pass = pass;
	return mx_scan_prepare(&scan, analysis, analysis->selection, error) &&
	       mx_scan_run(&scan, visit, search, error);
}

static void measure(const VerdictSearch *search, Subject *subject, const MxThread *thread,
		    const MxSample *sample)
{
	subject->first = subject->samples++ ? MIN(subject->first, sample->time) : sample->time;
	subject->last = MAX(subject->last, sample->time);
	if (mx_work_of(search->history->work, thread, sample) == MX_WORK_COMPILER)
		subject->verdict.compiling += sample->weight;
	else if (mx_late_method_of(search->history, sample))
		subject->verdict.below_final += sample->weight;
}

/* Bins widen with time, so that a long run still shows its first seconds. */
static size_t index_at(const Subject *subject, int64_t time)
{
	double part =
		(double)(time - subject->first) / ((double)(subject->last - subject->first) + 1);

	return MIN((size_t)(sqrt(part) * (double)subject->course.count), subject->course.count - 1);
}

static void add_times(const VerdictSearch *search, Subject *subject, const MxThread *thread,
		      const MxSample *sample)
{
	MxCourseBin *bin = &subject->course.bins[index_at(subject, sample->time)];
	MxStanding standing = mx_standing_of(search->history, sample);

	if (mx_work_of(search->history->work, thread, sample) == MX_WORK_COMPILER)
		bin->times.compiling += sample->weight;
	if (standing.state == MX_NOT_JAVA)
		return;
	bin->first = bin->times.java ? MIN(bin->first, sample->time) : sample->time;
	bin->last = MAX(bin->last, sample->time);
	subject->verdict.java += sample->weight;
	bin->times.java += sample->weight;
	bin->times.rising += standing.state == MX_RISING ? sample->weight : 0;
	bin->times.staying += standing.state == MX_STAYING ? sample->weight : 0;
	bin->times.regressed += standing.state != MX_RISING && standing.site ? sample->weight : 0;
}

static void add_unready(const VerdictSearch *search, Subject *subject,
			G_GNUC_UNUSED const MxThread *thread, const MxSample *sample)
{
	MxStanding standing = mx_standing_of(search->history, sample);
	MxCourse *course = &subject->course;
	/* mx learns of new code a moment after it has begun to run. */
	int64_t time =
		standing.state == MX_RISING ? sample->time : MIN(standing.ready, sample->time);

	if (standing.state == MX_NOT_JAVA || time < subject->first)
		return;

	size_t index = index_at(subject, time);
	MxCourseBin *bin = &course->bins[index];

	course->unready[course->bins[index_at(subject, sample->time)].slab * course->count +
			index] += sample->weight;
	bin->first_change = bin->first_change == MX_NEVER ? time : MIN(bin->first_change, time);
	bin->last_change = MAX(bin->last_change, time);
}

static void start_course(Subject *subject)
{
	MxCourse *course = &subject->course;
	int64_t full = mx_code_cache_full_at(subject->verdict.process);

	course->count = MIN(2 * subject->samples, MAX_BINS);
	course->stop = course->count && full != MX_NEVER && full < subject->last
			       ? index_at(subject, MAX(full, subject->first)) + 1
			       : course->count;
	course->bins = g_new(MxCourseBin, course->count);
	course->unready = g_new0(int64_t, course->count * MX_SLABS);
	for (size_t i = 0; i < course->count; i++)
		course->bins[i] =
			(MxCourseBin){ .first_change = MX_NEVER, .last_change = MX_NEVER };
}

static MxVerdictClass classify(const MxVerdict *verdict)
{
	const MxJavaTimes *times = &verdict->steady.times;

	if (verdict->steady.start == MX_NEVER)
		return MX_UNSTEADY;
	if (verdict->earlier.start != MX_NEVER && times->regressed >= times->java / SLOWDOWN_PART)
		return MX_SLOWDOWN;
	if (times->staying >= times->java / STUCK_PART)
		return MX_STUCK;
	return verdict->steady.is_from_start ? MX_FLAT : MX_WARMUP;
}

static void judge_by_speed(MxVerdict *verdict)
{
	const MxSpeed *speed = &verdict->speed;
	const MxJavaTimes *times = &verdict->steady.times;

	if (speed->faster.start != MX_NEVER)
		verdict->class = MX_SLOWDOWN;
	else if (!speed->is_steady)
		verdict->class = MX_UNSTEADY;
	else if (times->java && times->staying >= times->java / STUCK_PART)
		verdict->class = MX_STUCK;
	else
		verdict->class = speed->before.start == MX_NEVER ? MX_FLAT : MX_WARMUP;
	verdict->steady.start = speed->is_steady ? speed->final.start : MX_NEVER;
	verdict->steady.end = speed->is_steady ? speed->after.start : MX_NEVER;
	verdict->earlier.start = speed->faster.start;
	verdict->earlier.end = speed->faster.end;
}

static void judge(Subject *subject)
{
	MxVerdict *verdict = &subject->verdict;

	verdict->steady = mx_course_plateau(&subject->course, subject->course.count);
	verdict->earlier = mx_course_plateau(&subject->course, verdict->steady.first_bin);
	verdict->class = classify(verdict);
	verdict->code_steady = verdict->steady.start;
	if (verdict->speed.name)
		judge_by_speed(verdict);
}

static bool follow_courses(MxAnalysis *analysis, VerdictSearch *search, GError **error)
{
	Subject *first = search->subjects, *end = first + analysis->profile->processes->len;

	if (!run_pass(analysis, search, measure, error))
		return false;
	for (Subject *subject = first; subject < end; subject++)
		start_course(subject);
	if (!run_pass(analysis, search, add_times, error))
		return false;
	for (Subject *subject = first; subject < end; subject++)
		mx_course_cut_slabs(&subject->course);
	if (!run_pass(analysis, search, add_unready, error))
		return false;
	for (Subject *subject = first; subject < end; subject++)
		judge(subject);
	search->takes_all = true;
	return run_pass(analysis, search, add_totals, error);
}

bool mx_verdicts_need_history(const MxProfile *profile)
{
	return !mx_has_spans(profile) || mx_require_jvm(profile, NULL);
}

GArray *mx_verdicts_find(MxAnalysis *analysis, const MxJitHistory *history, GError **error)
{
	const MxProfile *profile = analysis->profile;
	g_autoptr(MxJitHistory) own = NULL;

	if (!history && mx_verdicts_need_history(profile) &&
	    !(history = own = mx_jit_history_new(analysis, error)))
		return NULL;

	g_autofree MxSpeed *speeds = mx_speeds_find(analysis, error);
	g_autofree Subject *subjects = g_new0(Subject, profile->processes->len);
	g_autoptr(GArray) verdicts = g_array_new(FALSE, FALSE, sizeof(MxVerdict));

	if (!speeds)
		return NULL;
	for (guint i = 0; i < profile->processes->len; i++)
		subjects[i].verdict =
			(MxVerdict){ profile->processes->pdata[i], .speed = speeds[i] };

	bool found = follow_courses(
		analysis,
		&(VerdictSearch){ history, subjects, mx_profile_cpu_event(profile), NULL, false },
		error);

	for (guint i = 0; i < profile->recorded->codes->len; i++)
		if (mx_code(profile->recorded, i)->type == MX_CODE_COMPILED)
			subjects[mx_code(profile->recorded, i)->process].verdict.compiled = true;
	for (guint i = 0; i < profile->processes->len; i++) {
		const MxProcess *process = profile->processes->pdata[i];

		if ((process->is_jvm && subjects[i].verdict.total) || speeds[i].name)
			g_array_append_val(verdicts, subjects[i].verdict);
		g_free(subjects[i].course.bins);
		g_free(subjects[i].course.unready);
	}
	return found ? g_steal_pointer(&verdicts) : NULL;
}

GArray *mx_verdicts_find_under(MxAnalysis *analysis, GPtrArray *selection,
			       const MxJitHistory *history, GError **error)
{
	GPtrArray *own = analysis->selection;

	analysis->selection = selection;

	GArray *verdicts = mx_verdicts_find(analysis, history, error);

	analysis->selection = own;
	return verdicts;
}

int64_t mx_verdicts_steady(const GArray *verdicts, const MxExperiment *experiment)
{
	int64_t busiest = 0, latest = MX_NEVER;

	for (guint i = 0; i < verdicts->len; i++) {
		const MxVerdict *each = &g_array_index(verdicts, MxVerdict, i);

		if (!experiment || each->process->experiment == experiment)
			busiest = MAX(busiest, each->total);
	}
	for (guint i = 0; i < verdicts->len; i++) {
		const MxVerdict *each = &g_array_index(verdicts, MxVerdict, i);

		if ((experiment && each->process->experiment != experiment) ||
		    each->total < busiest / MINOR_JVM_PART)
			continue;
		if (each->steady.start == MX_NEVER)
			return MX_NEVER;
		latest = MAX(latest, each->steady.start);
	}
	return latest;
}
