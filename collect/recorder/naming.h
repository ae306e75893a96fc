/* Records a thread's names. Its runtime's take precedence over the kernel's, which has 15 bytes. */
#pragma once

#include "collect/walk/target/runtime.h"

typedef struct MxLiveThread MxLiveThread;

typedef struct {
	MxThreadIdentity recorded;
	bool is_inherited; /* the name is still that of its creator or program */
	bool is_by_runtime;
	int64_t sampled_ns;
	int64_t noticed_ns; /* its CPU time when its name was last read from /proc */
	int64_t announced; /* when the kernel told of a name that the runtime has yet to confirm, or
			      0 */
	int64_t last_read, next_lookup, lookup_delay;
} MxNaming;

void mx_thread_identity_clear(MxThreadIdentity *identity);

/** Records the @name that a new @thread starts with. */
void mx_thread_inherit_name(MxLiveThread *thread, const char *name);

/** Records the name that the kernel now has for it. */
void mx_thread_rename(MxLiveThread *thread, const char *name);

/** Without perf nothing tells of a new name. /proc has @name when it has @used so much CPU time. */
void mx_thread_notice_name(MxLiveThread *thread, const char *name, int64_t used);

/** Asks its runtime, if that is due. @sp is in its stack. */
void mx_thread_look_up_name(MxLiveThread *thread, uint64_t sp);
