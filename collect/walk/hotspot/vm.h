/* One JVM, as the parts of its walker share it. */
#pragma once

#include "collect/walk/hotspot/structs.h"
#include "collect/walk/target/target.h"

typedef struct MxCodeCache MxCodeCache;
typedef struct MxInterpreter MxInterpreter;
typedef struct MxCompilations MxCompilations;
typedef struct MxSafepoints MxSafepoints;

#define MX_TOP_TIER 4

/** How objects lie in the Java heap. */
typedef struct {
	bool compressed_pointers;
	bool coloured_pointers;
	uint64_t stale_mask; /* where ZGC has the bits that mark a pointer as stale, or 0 */
	uint64_t array_length, array_data;
} MxHeapShape;

/** What is known of the JVM's freeing of classes and code. */
typedef struct {
	uint64_t counter; /* the address of its count of unloaded classes, or 0 */
	uint32_t most;    /* at which that count stops */
	bool counts_all;  /* no method is freed without that count rising */
	uint32_t classes;
	uint64_t full_collections; /* the address of their count, if that must stand in; or 0 */
	uint32_t unloadings;       /* then changes with each collection that can unload */
	uint32_t code;             /* changes before code is freed */
	uint64_t round;            /* of the last poll */
	int64_t read_at;
	/* A sample from before these times may be of what has been freed since. */
	int64_t classes_at, code_at;
} MxFreeing;

typedef struct {
	int64_t read_at;
	bool was_stopped; /* since @last */
	MxJitRecord last;
} MxJitState;

typedef struct {
	MxRuntimeWalker walker;
	MxTarget *target;
	MxVmStructs structs;
	enum {
		MX_VM_STARTING,
		MX_VM_READY,
		MX_VM_UNKNOWN
	} state;
	uint64_t attempts, next_attempt; /* to read its tables; the latter is a round */

	bool was_running; /* before the recording */

	/* Once it is ready: */

	/*
	 * Code and classes are freed only after an operation of the VM thread has found them
	 * unused. So what a sample has used since the last operation is still in place, and needs
	 * no reading.
	 */
	int64_t last_operation;
	int64_t last_collection; /* the last of those that may have unloaded classes */
	/* A sample from before this round's first operation need only heed those of earlier rounds.
	 */
	int64_t first_new_operation, last_old_operation;
	MxFreeing freeing;
	int64_t swept_at; /* when the tables last lost what is no longer needed */
	unsigned version;
	bool met_lost_code; /* in this step: code that has been freed, or went with the process */
	uint64_t call_stub_return;
	uint64_t return_barrier; /* where a virtual thread's oldest frame on the stack returns to */
	GHashTable *flags;       /* the addresses of their entries, by name */
	uint64_t changed_flag;   /* the entry of the flag that mx has set, or 0 */
	MxHeapShape heap;
	MxCodeCache *code_cache;
	GArray *stubs;        /* NULL until one is sought */
	uint64_t newest_stub; /* the head of the JVM's list when it was last read whole */
	MxInterpreter *interpreter;
	MxCompilations *compilations;
	MxSafepoints *safepoints;
	MxJitState jit_state;
	GHashTable *methods;
	GHashTable *compile_tasks;
} MxVm;

/** Whether what a sample used at @time was still in place for the sample at hand. */
static inline bool mx_vm_has_kept(const MxVm *vm, int64_t time)
{
	return time > (vm->target->round->time < vm->first_new_operation ? vm->last_old_operation
									 : vm->last_operation);
}

/** Reads one of the JVM's compressed numbers. */
static inline bool mx_vm_unsigned5(const MxVm *vm, MxCursor *cursor, uint32_t *value)
{
	/* From 20 on no byte is 0. */
	uint32_t bias = vm->version >= 20;

	*value = 0;
	for (unsigned i = 0; i < 5; i++) {
		uint8_t byte;

		if (!mx_cursor_copy(cursor, &byte, 1))
			return false;
		*value += (byte - bias) << 6 * i;
		if (byte < 192)
			break;
	}
	return true;
}
