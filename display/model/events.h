/* What the analyzer knows about particular events. */
#pragma once

#include "common/format/waits.h"
#include "display/model/profile.h"

/** The cause that @event is the time of, or MX_WAIT_CAUSES. */
MxWaitCause mx_event_cause(const MxEventType *event);

/** The event of @cause, or MX_MAX_EVENTS. */
unsigned mx_profile_cause_event(const MxProfile *profile, MxWaitCause cause);

/** The event `wait`, which is the sum of all causes, or MX_MAX_EVENTS. */
unsigned mx_profile_wait_event(const MxProfile *profile);

/** Adds `wait` and `wall` unless their names are taken, and makes them include all their parts. */
void mx_events_add_sums(MxProfile *profile);

/** How many of the events are such sums. */
unsigned mx_events_count_sums(const MxProfile *profile);

/** Whether each unit of @event was counted, so that chance has no part in a difference. */
bool mx_event_is_exact(const MxEventType *event);

/** The columns that @event has until the user chooses: any of "e", "i" and then "%". */
const char *mx_event_default_flavours(const MxProfile *profile, unsigned event);
