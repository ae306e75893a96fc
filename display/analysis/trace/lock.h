/* Tells which lock a sample waited for. A lock is known by its number, from 1. */
#pragma once

#include "display/analysis/trace/events.h"

typedef struct {
	const MxProcess *process;
	const char *kind;  /* "mutex", "Java monitor" */
	const char *label; /* as recorded */
	/** Threads wait for it because another holds it, and not for something to happen. */
	bool is_exclusive;
	bool is_native;   /* it is one object; a runtime's are all of their kind in the process */
	uint32_t threads; /* that were seen to wait for it */
} MxLock;

typedef struct MxLocks MxLocks;

/** Fails if @profile has no waits for locks. */
MxLocks *mx_locks_new(const MxProfile *profile, GError **error);

void mx_locks_free(MxLocks *locks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxLocks, mx_locks_free)

/** The events that time the waits. No wait of a known lock is in more than one. */
MxEventSet mx_locks_times(const MxLocks *locks);

/** The event that counts those of native locks, if any. */
MxEventSet mx_locks_counts(const MxLocks *locks);

/** An MxChainClassifier, with the locks as @context: the lock of @sample, or 0. */
uint32_t mx_locks_classify(const MxThread *thread, const MxSample *sample, void *context);

/** The time of the classified waits whose lock is unknown because locks were not traced. */
int64_t mx_locks_untraced_time(const MxLocks *locks);

const MxLock *mx_lock(const MxLocks *locks, uint32_t number);

/** Such as "0x4040", or NULL. Free with g_free(). */
char *mx_lock_address(const MxLock *lock);

/** The global variable that holds it, such as "pool::queue+8"; or NULL. Free with g_free(). */
char *mx_lock_variable(const MxLock *lock);
