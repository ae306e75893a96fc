#include "collect/capture/sampler_choice.h"

#include "collect/capture/perf/enable.h"
#include "collect/system/scheduling.h"
#include "common/base/units.h"

/* A JVM is deep for less than this as it starts, which is not worth the samples lost in a change.
 */
#define JVM_DEEP_TIME (12 * MX_MILLISECOND)
#define LEAD_TO_START (160 * MX_MILLISECOND)
#define LEAD_TO_END (-100 * MX_MILLISECOND)
#define MAX_LEAD (200 * MX_MILLISECOND)
/* The threads that must stand still pay for both ways, so their time counts for more. */
#define HELD_FACTOR 4
/* In intervals, of which each thread that ends is taken to waste one. */
#define WASTE_TO_START 8
#define MAX_WASTE 16
#define TOLERATED_WASTE_PART 25

static MxSubjects *subjects_of(const MxSteering *steering)
{
	return mx_readers_shared(steering->readers)->subjects;
}

static int64_t clock_interval(const MxSteering *steering)
{
	return steering->families ? steering->families->request.interval : 0;
}

bool mx_steering_passes_over(const MxSteering *steering, const MxEvent *sample)
{
	if (!mx_readers_cover(steering->readers, sample->cpu) ||
	    !mx_subjects_need_holding(subjects_of(steering), sample->pid, sample->tid))
		return false;
	if (!mx_scheduling_is_real_time(sample->tid))
		return true;
	mx_subjects_exclude(subjects_of(steering), sample->tid);
	return false;
}

static void follow_sample(MxSteering *steering, const MxEvent *sample, const MxWalkNeeds *needs)
{
	MxSubjects *subjects = subjects_of(steering);

	/* The program has a CPU that mx may not use. */
	if (sample->kind == MX_EVENT_SAMPLE && mx_readers_have_started(steering->readers) &&
	    !mx_readers_cover(steering->readers, sample->cpu))
		steering->may_take_all = false;
	if (needs->may_hold &&
	    needs->stack_bytes >
		    (steering->families ? steering->families->stack_bytes : MX_SAMPLE_STACK_BYTES))
		mx_subjects_note_deep(subjects, sample->tid, sample->time, sample->weight,
				      needs->is_in_jvm ? JVM_DEEP_TIME : 0);
	if (needs->curg_address)
		mx_subjects_set_curg(subjects, sample->tid, needs->curg_address);
	if (mx_readers_shared(steering->readers)->beats)
		mx_subjects_set_user_mode(subjects, sample->tid, needs->user_mode);
	steering->lead += mx_subjects_need_holding(subjects, sample->pid, sample->tid)
				  ? HELD_FACTOR * sample->weight
				  : -sample->weight;
	steering->lead = CLAMP(steering->lead, -MAX_LEAD, MAX_LEAD);
	steering->waste = MAX(steering->waste - sample->weight / TOLERATED_WASTE_PART, 0);
}

void mx_steering_follow(MxSteering *steering, const MxEvent *event, const MxWalkNeeds *needs)
{
	MxReaderShared *shared = mx_readers_shared(steering->readers);
	int64_t interval = clock_interval(steering);

	switch (event->kind) {
	case MX_EVENT_SAMPLE:
	case MX_EVENT_HIT:
		follow_sample(steering, event, needs);
		return;
	case MX_EVENT_EXIT:
		mx_subjects_note_exit(shared->subjects, event->tid);
		steering->waste = MIN(steering->waste + interval, MAX_WASTE * interval);
		break;
	case MX_EVENT_EXEC:
		mx_subjects_note_exec(shared->subjects, event->tid);
		break;
	case MX_EVENT_FORK:
	case MX_EVENT_FOUND:
	case MX_EVENT_MAP:
		break;
	default:
		return;
	}
	mx_subjects_set_heap(shared->subjects, event->pid, needs->may_hold ? needs->heap : NULL);
	if (shared->beats)
		mx_beats_follow(shared->beats, event);
	if (shared->runners)
		mx_runners_follow(shared->runners, event, needs->is_recorded);
}

static bool wants_all(MxSteering *steering)
{
	steering->for_lead = steering->lead > (steering->for_lead ? LEAD_TO_END : LEAD_TO_START);
	steering->for_waste =
		steering->waste >
		(steering->for_waste ? 0 : (WASTE_TO_START - 1) * clock_interval(steering));
	return (steering->for_lead || steering->for_waste) && steering->may_take_all &&
	       mx_readers_have_started(steering->readers) &&
	       mx_readers_are_complete(steering->readers) &&
	       !mx_subjects_exclude_any(subjects_of(steering));
}

void mx_steering_update(MxSteering *steering, int64_t now, bool paused)
{
	MxReaderShared *shared = mx_readers_shared(steering->readers);
	MxPerfEvents *families = steering->families;
	bool all = !families || !families->samples || wants_all(steering);

	if (all != steering->takes_all)
		mx_subjects_set_all(shared->subjects, steering->takes_all = all);
	mx_subjects_expire(shared->subjects, now);
	if (shared->runners)
		mx_runners_update(shared->runners);

	bool has_work = !mx_subjects_are_none(shared->subjects) ||
			(steering->for_waste && !mx_readers_have_started(steering->readers));

	if (families)
		mx_perf_events_switch(families, families->switches, has_work);
	mx_readers_set_working(steering->readers, has_work && !paused);
	if (families)
		mx_perf_events_switch(families, families->samples, !all);
}
