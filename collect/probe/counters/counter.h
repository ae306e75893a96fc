/* One event to sample on, and whether this machine and this user can. */
#pragma once

#include <linux/perf_event.h>

#include "collect/probe/counters/pfm.h"

typedef struct {
	char *event;  /* as it was asked for */
	char *metric; /* letters, digits and _ */
	MxEncoding encoding;
	int64_t period;
	int64_t factor;       /* what each event adds to the metric */
	bool stands_in;       /* a preset has it for want of hardware counters */
	bool is_for_one_kind; /* of core, as the other events of its formula are */
} MxCounter;

/** An event that most CPUs or every kernel has. */
typedef struct {
	const char *name;
	const char *alias; /* gprofng's, or NULL */
	int64_t period;
	const char *help;
} MxCommonEvent;

/** Ends in one without a name. */
extern const MxCommonEvent mx_common_events[];

/** Has the event's usual period. Free with mx_counter_free(). */
MxCounter *mx_counter_new(const char *event, GError **error);
void mx_counter_free(MxCounter *counter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxCounter, mx_counter_free)

/** Its encoding for the PMU of this @type, if libpfm4 has one. */
bool mx_counter_encode_for(const MxCounter *counter, uint32_t type, MxEncoding *encoding);

bool mx_counter_is_hardware(const MxCounter *counter);
bool mx_counter_is_time(const MxCounter *counter);

/** Fills @attr with as much of @counter as this user may have, or says why that is nothing. */
bool mx_counter_try(const MxCounter *counter, struct perf_event_attr *attr, GError **error);

/** Whether @event can be sampled. */
bool mx_event_works(const char *event, GError **error);

/** Presets append MxCounter. These are for level 1 of the top-down method, alike on all CPUs.
 */
bool mx_preset_topdown(GPtrArray *counters, GError **error);

/** For a first look: those that work here, of the top-down events and the most telling others. */
bool mx_preset_general(GPtrArray *counters, GError **error);
