/* Tells what a JVM was busy with in each sample. */
#pragma once

#include "display/query/analysis.h"

typedef enum {
	MX_WORK_INTERPRETER,
	MX_WORK_C1,
	MX_WORK_C2,
	MX_WORK_NATIVE,
	MX_WORK_COMPILER,
	MX_WORK_GC,
	MX_WORK_VM,
	MX_WORK_UNSAMPLED,
	MX_WORK_KINDS,
} MxWorkKind;

#define MX_TIER_C2 4

typedef struct {
	/** The Java frame that is running, itself or in a stub, the kernel or a wrapper; or 0. */
	uint32_t frame;
	uint32_t java;           /* the innermost Java frame, whatever runs below it; or 0 */
	uint8_t kind;            /* MxWorkKind */
	bool in_c1 : 1;          /* a compiler's, and known to be C1's */
	bool in_c2 : 1;          /* likewise */
	bool has_java : 1;       /* somewhere in the stack */
	bool is_loading : 1;     /* classes, or linking them */
	bool is_trapping : 1;    /* the JVM is taking a frame out of compiled code */
	bool is_unpacking : 1;   /* and is at the interpreter's frames that replace it */
	bool is_dispatching : 1; /* a virtual call is finding its target */
} MxStackWork;

typedef struct {
	MxStackWork *stacks; /* by recorded stack */
	uint8_t *threads;    /* by thread: the MxWorkKind that its name suggests */
} MxWork;

/** Reads the symbols of the JVMs. Fails if no process was one. */
MxWork *mx_work_find(MxAnalysis *analysis, GError **error);

MxWorkKind mx_work_of(const MxWork *work, const MxThread *thread, const MxSample *sample);

void mx_work_free(MxWork *work);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxWork, mx_work_free)

/** Fails unless some process was a JVM. */
bool mx_require_jvm(const MxProfile *profile, GError **error);
