/*
 * Where no context switches are recorded, finds in /proc which thread a reader has preempted. The
 * recorder's thread keeps a list of those that ran lately, so no reader looks at the idle ones.
 */
#pragma once

#include "collect/capture/readers/switches.h"

typedef struct MxRunners MxRunners;

MxRunners *mx_runners_new(void);
void mx_runners_free(MxRunners *runners);

/** Learns of threads from @event, about a process that @is_recorded or not. */
void mx_runners_follow(MxRunners *runners, const MxEvent *event, bool is_recorded);

/** Brings the list up to date. Called in every round. */
void mx_runners_update(MxRunners *runners);

/** What the reader of one CPU remembers. */
typedef struct MxRunnerSearch MxRunnerSearch;

/** Called on the reader's thread. */
MxRunnerSearch *mx_runner_search_new(MxRunners *runners, int cpu);
void mx_runner_search_free(MxRunnerSearch *search);

/** Says who it is in @previous, if the reader has just taken the CPU from a recorded thread. */
void mx_runner_search_find(MxRunnerSearch *search, MxPrevious *previous);
