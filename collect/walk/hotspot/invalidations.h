/* Tells why compiled code went out of use: its method moved to another tier, or was deoptimised. */
#pragma once

#include "collect/walk/hotspot/vm.h"

typedef struct {
	uint64_t block;
	uint64_t method; /* its address */
	uint32_t id;     /* the JVM's */
	uint32_t code_id;
	uint32_t tier;

} MxCompilation;

typedef struct MxInvalidations MxInvalidations;

/** Told of a block whose code may have just been invalidated. */
typedef void (*MxSuspectFunc)(MxVm *vm, uint64_t block);

MxInvalidations *mx_invalidations_new(MxVm *vm, MxSuspectFunc suspect);

/** Also records those that were waiting for their cause. */
void mx_invalidations_free(MxInvalidations *all);

/** Takes note of a new @compilation, which may replace others. */
void mx_invalidations_add_compilation(MxInvalidations *all, const MxCompilation *compilation);

/** @compilation is no longer entered. That is recorded once its successor has had time to appear.
 */
void mx_invalidations_add(MxInvalidations *all, const MxCompilation *compilation);

/** @compilation has been freed. */
void mx_invalidations_forget(MxInvalidations *all, const MxCompilation *compilation);

/** Follows the JVM's log of traps. False if that may have missed some. */
bool mx_invalidations_poll(MxInvalidations *all);
