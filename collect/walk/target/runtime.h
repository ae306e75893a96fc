/* What a language runtime adds to the native walker. A new one is a row in walker.c. */
#pragma once

#include "collect/walk/target/space.h"

typedef struct MxTarget MxTarget;
typedef struct MxRuntimeType MxRuntimeType;

/** The first member of a runtime's own state. */
typedef struct {
	const MxRuntimeType *type;
	/* The frames with a pc in this range are the runtime's to walk. Empty until it is ready. */
	uint64_t code_start, code_end;
	MxHeapReader *heap; /* if it keeps frames there, which the snapshot then has */
} MxRuntimeWalker;

/** A runtime's state for a thread, which starts as zeros. */
typedef struct {
	uint64_t handle;
	enum {
		MX_THREAD_PLAIN,
		MX_THREAD_COMPILER,
		MX_THREAD_TOP_COMPILER
	} role;
	/* For a compiler: where in its stack the method is, and how that was found. */
	uint64_t method_slot, last_method;
	uint64_t probed_method, probed_round, agreements;
	MxUserMode user_mode;
	bool has_gil; /* in the sample just walked */
	void *own;    /* more, which @free_own frees */
	GDestroyNotify free_own;
} MxRuntimeThread;

/** What a runtime calls a thread. */
typedef struct {
	char *name, *group, *parent;
	bool may_be_stale; /* the name was read where it may no longer be, and so may be any text */
} MxThreadIdentity;

/** Hooks that a runtime has no use for are NULL, but for @is_in, @open, @identify and @free. */
struct MxRuntimeType {
	/** Whether @object is this runtime's virtual machine. */
	bool (*is_in)(const MxMappedObject *object);
	/** Starts on the machine that is being loaded at @mapping. NULL, with a note, if it can't.
	 */
	MxRuntimeWalker *(*open)(MxTarget *target, const MxMapping *mapping);
	/** Starts on the machine in a process that that of @parent has forked. */
	MxRuntimeWalker *(*inherit)(MxTarget *target, const MxRuntimeWalker *parent);
	/** Called before the first walk of a round. */
	void (*prepare)(MxRuntimeWalker *walker);
	/** Called at the end of every round, sampled or not. */
	void (*poll)(MxRuntimeWalker *walker);
	MxWalkStep (*step)(MxRuntimeWalker *walker, MxWalk *walk);
	/** A copy that shares the tables, and steps for @copy. Free with g_free(). */
	MxRuntimeWalker *(*copy_read_only)(const MxRuntimeWalker *walker, MxTarget *copy);
	/**
	 * Adds frames that are not physical to those of the walk that has just ended, whose places
	 * the target has. Returns whether the stack is whole, given whether the walk was.
	 */
	bool (*interleave)(MxRuntimeWalker *walker, const MxSnapshot *snapshot,
			   MxRuntimeThread *thread, MxFrames *frames, bool whole);
	/** Fills the NULL strings of @identity for the thread whose stack holds @sp. */
	bool (*identify)(MxRuntimeWalker *walker, uint64_t sp, MxRuntimeThread *thread,
			 MxThreadIdentity *identity);
	/** The method that a compiler's @thread was working on in the sample just walked, or 0. */
	uint32_t (*compiled_method)(MxRuntimeWalker *walker, MxRuntimeThread *thread);
	/** Also undoes what was changed in a process that runs on. */
	void (*free)(MxRuntimeWalker *walker);
};

extern const MxRuntimeType mx_runtime_hotspot, mx_runtime_cpython;
