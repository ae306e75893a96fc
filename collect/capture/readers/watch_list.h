/* Which threads the readers sample. The recorder's thread writes it, and all readers look it up. */
#pragma once

#include "collect/event/event.h"

typedef struct MxWatchList MxWatchList;

typedef struct {
	pid_t pid, tid;
	MxHeapReader *heap; /* a reference, or NULL */
	bool may_be_deep;   /* some stack has lately been */
	MxUserMode user_mode;
	uint64_t curg_address; /* see MxWalkRequirements */
	unsigned execs; /* when this changes, what is known of the thread's memory may be stale */
} MxWatchedThread;

MxWatchList *mx_watch_list_new(void);
void mx_watch_list_free(MxWatchList *list);

/** Whether the thread is sampled. If so, fills @watched, which needs mx_watched_thread_clear(). */
bool mx_watch_list_find(MxWatchList *list, pid_t pid, pid_t tid, MxWatchedThread *watched);
void mx_watched_thread_clear(MxWatchedThread *watched);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxWatchedThread, mx_watched_thread_clear)

/** Whether the thread is sampled for its own sake, even if not all are. */
bool mx_watch_list_needs_holding(MxWatchList *list, pid_t pid, pid_t tid);

bool mx_watch_list_is_empty(MxWatchList *list);

void mx_watch_list_set_all(MxWatchList *list, bool all);

/** The threads of @pid have frames that @heap reads, or if it is NULL, no longer. */
void mx_watch_list_set_heap(MxWatchList *list, pid_t pid, MxHeapReader *heap);

/**
 * A sample of @weight has found the stack of @tid deep. Once it has been for more than @passing in
 * all, it counts as deep for a while.
 */
void mx_watch_list_note_deep(MxWatchList *list, pid_t tid, int64_t time, int64_t weight,
			     int64_t passing);
void mx_watch_list_expire(MxWatchList *list, int64_t now);

void mx_watch_list_set_user_mode(MxWatchList *list, pid_t tid, MxUserMode user_mode);
void mx_watch_list_set_curg(MxWatchList *list, pid_t tid, uint64_t address);

/** No reader can sample @tid, such as a real-time thread. Readers call this. */
void mx_watch_list_exclude(MxWatchList *list, pid_t tid);
bool mx_watch_list_excludes_any(MxWatchList *list);

void mx_watch_list_note_exec(MxWatchList *list, pid_t tid);
void mx_watch_list_note_exit(MxWatchList *list, pid_t tid);
