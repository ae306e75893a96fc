/* Which threads the readers sample. The recorder's thread writes it, and all readers look it up. */
#pragma once

#include "collect/event/event.h"

typedef struct MxSubjects MxSubjects;

typedef struct {
	pid_t pid, tid;
	MxHeapReader *heap; /* a reference, or NULL */
	bool may_be_deep;   /* some stack has lately been */
	MxUserMode user_mode;
	uint64_t curg_address; /* see MxWalkNeeds */
	unsigned execs; /* when this changes, what is known of the thread's memory may be stale */
} MxSubject;

MxSubjects *mx_subjects_new(void);
void mx_subjects_free(MxSubjects *subjects);

/** Whether the thread is sampled. If so, fills @subject, which needs mx_subject_clear(). */
bool mx_subjects_find(MxSubjects *subjects, pid_t pid, pid_t tid, MxSubject *subject);
void mx_subject_clear(MxSubject *subject);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxSubject, mx_subject_clear)

/** Whether the thread is sampled for its own sake, even if not all are. */
bool mx_subjects_need_holding(MxSubjects *subjects, pid_t pid, pid_t tid);

bool mx_subjects_are_none(MxSubjects *subjects);

void mx_subjects_set_all(MxSubjects *subjects, bool all);

/** The threads of @pid have frames that @heap reads, or if it is NULL, no longer. */
void mx_subjects_set_heap(MxSubjects *subjects, pid_t pid, MxHeapReader *heap);

/**
 * A sample of @weight has found the stack of @tid deep. Once it has been for more than @passing in
 * all, it counts as deep for a while.
 */
void mx_subjects_note_deep(MxSubjects *subjects, pid_t tid, int64_t time, int64_t weight,
			   int64_t passing);
void mx_subjects_expire(MxSubjects *subjects, int64_t now);

void mx_subjects_set_user_mode(MxSubjects *subjects, pid_t tid, MxUserMode user_mode);
void mx_subjects_set_curg(MxSubjects *subjects, pid_t tid, uint64_t address);

/** No reader can sample @tid, such as a real-time thread. Readers call this. */
void mx_subjects_exclude(MxSubjects *subjects, pid_t tid);
bool mx_subjects_exclude_any(MxSubjects *subjects);

void mx_subjects_note_exec(MxSubjects *subjects, pid_t tid);
void mx_subjects_note_exit(MxSubjects *subjects, pid_t tid);
