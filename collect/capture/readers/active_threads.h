/*
 * Where no context switches are recorded, finds in /proc which thread a reader has preempted. The
 * recorder's thread keeps a list of those that ran lately, so no reader looks at the idle ones.
 */
#pragma once

#include "collect/capture/readers/switches.h"

typedef struct MxActiveThreads MxActiveThreads;

MxActiveThreads *mx_active_threads_new(void);
void mx_active_threads_free(MxActiveThreads *active);

/** Learns of threads from @event, about a process that @is_recorded or not. */
void mx_active_threads_follow(MxActiveThreads *active, const MxEvent *event, bool is_recorded);

/** Brings the list up to date. Called in every round. */
void mx_active_threads_update(MxActiveThreads *active);

/** What the reader of one CPU remembers. */
typedef struct MxThreadSearch MxThreadSearch;

/** Called on the reader's thread. */
MxThreadSearch *mx_thread_search_new(MxActiveThreads *active, int cpu);
void mx_thread_search_free(MxThreadSearch *search);

/** Says who it is in @previous, if the reader has just taken the CPU from a recorded thread. */
void mx_thread_search_find(MxThreadSearch *search, MxPrevious *previous);
