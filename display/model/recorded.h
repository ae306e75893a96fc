/*
 * The recorded stacks of all processes and what their frames refer to. Every reference is an
 * index that the loader has checked, and a parent comes before its children.
 */
#pragma once

#include <glib.h>

#include "common/format/records.h"

/** The time of what was not seen to happen. It is before all others. */
#define MX_NEVER INT64_MIN

enum {
	MX_STACK_EMPTY,
	MX_STACK_TRUNCATED, /* stands in for callers whose records are gone */
	MX_STACK_LOST,      /* stands in for a stack whose record is gone */
	MX_STACK_UNKNOWN,   /* of a sample without a stack */
};

typedef struct {
	uint32_t parent;
	uint32_t frame;
} MxStack;

/** Frame 0 is unknown code. */
typedef struct {
	int64_t offset;
	MxFrameType type;
	uint32_t owner; /* a native frame's object, a generated one's code, or a kernel symbol */
	uint32_t scope; /* or 0 */
} MxFrame;

/** Scope 0 is none. */
typedef struct {
	uint32_t parent;
	uint32_t method;
	int32_t position;
	uint32_t line;
} MxScope;

/** Method 0 is unknown. */
typedef struct {
	MxMethodRecord record;
	uint32_t experiment; /* its number */
	uint32_t function;   /* 0 until it is named */
} MxMethod;

/** Code 0 is an unknown stub. */
typedef struct {
	const char *name;
	MxCodeType type;
	uint32_t method;
	int8_t tier;
	uint64_t start; /* its address */
	int64_t copy; /* where its instructions are in its process's file of code in the archive, or
			 -1 */

	/* The rest is the history of a compilation. */
	bool osr;
	bool deoptimized;
	const char *trap;   /* that deoptimized it, or NULL */
	const char *action; /* that the trap asked for, or NULL */
	MxScope site;     /* of the trap, without its parent; its method is 0 if it is not known */
	uint32_t process; /* its index in the profile */
	int64_t compile_id;
	int64_t size;
	int64_t begun, installed; /* MX_NEVER if it was there before an attach */
	int64_t invalidated;      /* or MX_NEVER */
	int64_t freed;            /* likewise */
} MxCode;

typedef struct {
	GArray *stacks;         /* MxStack */
	GArray *frames;         /* MxFrame */
	GArray *scopes;         /* MxScope */
	GArray *methods;        /* MxMethod */
	GArray *codes;          /* MxCode */
	GArray *kernel_symbols; /* MxKernelSymbolRecord; 0 is unknown */
	GPtrArray *labels;      /* text, each once; 0 is none, and "" */
	GHashTable *label_indexes;
} MxRecorded;

/** Has only the entries that stand for what is missing. */
MxRecorded *mx_recorded_new(void);

/** The index of the label @text, which must outlive @recorded. */
uint32_t mx_recorded_add_label(MxRecorded *recorded, const char *text);

void mx_recorded_free(MxRecorded *recorded);

/** The source file of @method; for Java, under its package's directory. Free with g_free(). */
char *mx_method_file(const MxMethodRecord *method);

static inline const MxStack *mx_stack(const MxRecorded *recorded, uint32_t stack)
{
	return &g_array_index(recorded->stacks, MxStack, stack);
}

static inline const MxFrame *mx_frame(const MxRecorded *recorded, uint32_t frame)
{
	return &g_array_index(recorded->frames, MxFrame, frame);
}

static inline const MxScope *mx_scope(const MxRecorded *recorded, uint32_t scope)
{
	return &g_array_index(recorded->scopes, MxScope, scope);
}

static inline const MxCode *mx_code(const MxRecorded *recorded, uint32_t code)
{
	return &g_array_index(recorded->codes, MxCode, code);
}

static inline const MxMethod *mx_method(const MxRecorded *recorded, uint32_t method)
{
	return &g_array_index(recorded->methods, MxMethod, method);
}

static inline const char *mx_label_text(const MxRecorded *recorded, uint32_t label)
{
	return recorded->labels->pdata[label];
}
