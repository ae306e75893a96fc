/* What a language runtime adds to the native walker. A new one is a row in target.c. */
#pragma once

#include "collect/walk/space.h"

typedef struct MxTarget MxTarget;
typedef struct MxRuntimeType MxRuntimeType;

/** The first member of a runtime's own state. */
typedef struct {
	const MxRuntimeType *type;
	/* The frames with a pc in this range are the runtime's to walk. Empty until it is ready. */
	uint64_t code_start, code_end;
} MxRuntimeWalker;

/** A thread as its runtime knows it. */
typedef struct {
	uint64_t handle; /* the runtime's note from the last lookup, or 0 */
	char *name, *group, *parent;
} MxThreadIdentity;

struct MxRuntimeType {
	MxRuntime id;
	/** Whether @object is this runtime's virtual machine. */
	bool (*is_in)(const MxObject *object);
	/** Starts on the machine that is being loaded at @mapping. NULL, with a note, if it can't.
	 */
	MxRuntimeWalker *(*open)(MxTarget *target, const MxMapping *mapping);
	/** Called in every round, sampled or not. */
	void (*poll)(MxRuntimeWalker *walker);
	MxStep (*step)(MxRuntimeWalker *walker, MxWalk *walk);
	/** Fills the NULL strings of @identity for the thread whose stack holds @sp. */
	bool (*identify)(MxRuntimeWalker *walker, uint64_t sp, MxThreadIdentity *identity);
	/** Also undoes what was changed in a process that runs on. */
	void (*free)(MxRuntimeWalker *walker);
};
