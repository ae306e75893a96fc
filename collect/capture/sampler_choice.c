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

static MxWatchList *watch_list_of(const MxSamplerChoice *choice)
{
	return mx_readers_shared(choice->readers)->watch_list;
}

static int64_t clock_interval(const MxSamplerChoice *choice)
{
	return choice->event_sets ? choice->event_sets->request.interval : 0;
}

bool mx_sampler_choice_passes_over(const MxSamplerChoice *choice, const MxEvent *sample)
{
	if (!mx_readers_cover(choice->readers, sample->cpu) ||
	    !mx_watch_list_needs_holding(watch_list_of(choice), sample->pid, sample->tid))
		return false;
	if (!mx_scheduling_is_real_time(sample->tid))
		return true;
	mx_watch_list_exclude(watch_list_of(choice), sample->tid);
	return false;
}

static void follow_sample(MxSamplerChoice *choice, const MxEvent *sample,
			  const MxWalkRequirements *requirements)
{
	MxWatchList *watch_list = watch_list_of(choice);

	/* The program has a CPU that mx may not use. */
	if (sample->kind == MX_EVENT_SAMPLE && mx_readers_have_started(choice->readers) &&
	    !mx_readers_cover(choice->readers, sample->cpu))
		choice->may_take_all = false;
	if (requirements->may_hold &&
	    requirements->stack_bytes >
		    (choice->event_sets ? choice->event_sets->stack_bytes : MX_SAMPLE_STACK_BYTES))
		mx_watch_list_note_deep(watch_list, sample->tid, sample->time, sample->weight,
					requirements->is_in_jvm ? JVM_DEEP_TIME : 0);
	if (requirements->curg_address)
		mx_watch_list_set_curg(watch_list, sample->tid, requirements->curg_address);
	if (mx_readers_shared(choice->readers)->aliasing)
		mx_watch_list_set_user_mode(watch_list, sample->tid, requirements->user_mode);
	choice->lead += mx_watch_list_needs_holding(watch_list, sample->pid, sample->tid)
				? HELD_FACTOR * sample->weight
				: -sample->weight;
	choice->lead = CLAMP(choice->lead, -MAX_LEAD, MAX_LEAD);
	choice->waste = MAX(choice->waste - sample->weight / TOLERATED_WASTE_PART, 0);
}

void mx_sampler_choice_follow(MxSamplerChoice *choice, const MxEvent *event,
			      const MxWalkRequirements *requirements)
{
	MxReaderShared *shared = mx_readers_shared(choice->readers);
	int64_t interval = clock_interval(choice);

	switch (event->kind) {
	case MX_EVENT_SAMPLE:
	case MX_EVENT_READER_SAMPLE:
		follow_sample(choice, event, requirements);
		return;
	case MX_EVENT_EXIT:
		mx_watch_list_note_exit(shared->watch_list, event->tid);
		choice->waste = MIN(choice->waste + interval, MAX_WASTE * interval);
		break;
	case MX_EVENT_EXEC:
		mx_watch_list_note_exec(shared->watch_list, event->tid);
		break;
	case MX_EVENT_FORK:
	case MX_EVENT_FOUND:
	case MX_EVENT_MAP:
		break;
	default:
		return;
	}
	mx_watch_list_set_heap(shared->watch_list, event->pid,
			       requirements->may_hold ? requirements->heap : NULL);
	if (shared->aliasing)
		mx_aliasing_follow(shared->aliasing, event);
	if (shared->active)
		mx_active_threads_follow(shared->active, event, requirements->is_recorded);
}

static bool wants_all(MxSamplerChoice *choice)
{
	choice->for_lead = choice->lead > (choice->for_lead ? LEAD_TO_END : LEAD_TO_START);
	choice->for_waste = choice->waste >
			    (choice->for_waste ? 0 : (WASTE_TO_START - 1) * clock_interval(choice));
	return (choice->for_lead || choice->for_waste) && choice->may_take_all &&
	       mx_readers_have_started(choice->readers) &&
	       mx_readers_are_complete(choice->readers) &&
	       !mx_watch_list_excludes_any(watch_list_of(choice));
}

void mx_sampler_choice_update(MxSamplerChoice *choice, int64_t now, bool paused)
{
	MxReaderShared *shared = mx_readers_shared(choice->readers);
	MxPerfEvents *event_sets = choice->event_sets;
	bool all = !event_sets || !event_sets->samples || wants_all(choice);

	if (all != choice->takes_all)
		mx_watch_list_set_all(shared->watch_list, choice->takes_all = all);
	mx_watch_list_expire(shared->watch_list, now);
	if (shared->active)
		mx_active_threads_update(shared->active);

	bool has_work = !mx_watch_list_is_empty(shared->watch_list) ||
			(choice->for_waste && !mx_readers_have_started(choice->readers));

	if (event_sets)
		mx_perf_events_switch(event_sets, event_sets->switches, has_work);
	mx_readers_set_working(choice->readers, has_work && !paused);
	if (event_sets)
		mx_perf_events_switch(event_sets, event_sets->samples, !all);
}
