/* What a capture reports. The recorder and the walkers don't know which capture it was. */
#pragma once

#include <glib.h>
#include <sys/types.h>

#include "collect/arch/arch.h"

/** The most of the stack that comes with a sample of perf's, whose size has 16 bits. */
#define MX_SAMPLE_STACK_BYTES (62 << 10)

/** Frames that a runtime keeps in its heap, as of one instant. The first member of its own. */
typedef struct MxHeapFrames {
	void (*free)(struct MxHeapFrames *frames);
	uint64_t place;      /* a hash of all of them, with their positions; 0 if there is none */
	int64_t read_until;  /* when the last of their memory had been read */
	bool in_interpreter; /* the registers showed that the innermost had called nothing */
} MxHeapFrames;

/** Why a snapshot has no registers. */
typedef enum {
	MX_GAP_NONE,
	MX_GAP_KERNEL, /* the thread was in the kernel, where this user may not look */
	MX_GAP_UNSAFE, /* only a stop that might have harmed the program could have told */
} MxGap;

/** A thread at one instant. */
typedef struct {
	MxRegisters registers; /* of user mode; none is known if the thread has left it for good */
	MxGap gap;
	const uint8_t *stack; /* a copy, from the stack pointer up */
	size_t stack_size;
	const uint64_t *kernel; /* the kernel's pc and return addresses, innermost first */
	size_t kernel_depth;

	/* Only of a thread that stood still. */
	uint64_t thread_pointer; /* of thread-local storage */
	/* While it runs on another stack, as a signal handler may, a copy of the top of its own. */
	const uint8_t *own_stack;
	uint64_t own_stack_start;
	size_t own_stack_size;
	MxGoSwitches go; /* zeros unless the two copies are of a goroutine and its system stack */
	MxHeapFrames *heap;
	bool is_late; /* it had moved on before its heap frames could be read */
} MxSnapshot;

/** Reads the heap frames of one process, on any thread. It is an atomic GRcBox. */
typedef struct MxHeapReader {
	/** @tid must stand still. @snapshot may lack registers. NULL if it has no such frames. */
	MxHeapFrames *(*read)(struct MxHeapReader *reader, pid_t tid, const MxSnapshot *snapshot);
} MxHeapReader;

static inline void mx_snapshot_drop_heap(MxSnapshot *snapshot)
{
	if (snapshot->heap)
		snapshot->heap->free(snapshot->heap);
	snapshot->heap = NULL;
}

static inline MxStackView mx_snapshot_stack(const MxSnapshot *snapshot, MxMemory *memory)
{
	return (MxStackView){
		.memory = memory,
		.top = { snapshot->registers.value[MX_REG_SP], snapshot->stack,
			 snapshot->stack_size },
		.own = { snapshot->own_stack_start, snapshot->own_stack, snapshot->own_stack_size },
		.red_zone = MX_RED_ZONE_BYTES,
		.go = snapshot->go,
	};
}

/** Executable memory. */
typedef struct {
	uint64_t start;
	uint64_t size;
	uint64_t offset;
	const char *path;     /* as in /proc/PID/maps */
	const char *build_id; /* identifies the file, or is NULL, and then @inode does */
	uint64_t inode;
} MxMapEvent;

typedef enum {
	MX_EVENT_SAMPLE,        /* after a fixed stretch of the thread's CPU time */
	MX_EVENT_READER_SAMPLE, /* at a random instant, so its weight is only an estimate */
	MX_EVENT_PREEMPTED,     /* mx is about to take the thread's CPU, for @weight */
	MX_EVENT_OWN,           /* a sample of mx itself, without a snapshot */
	MX_EVENT_OUTSIDE,       /* the same of a process that is not in its pid namespace */
	MX_EVENT_MAP,
	MX_EVENT_FOUND, /* a thread that ran before the recording */
	MX_EVENT_FORK,  /* a new thread, or a new process if pid == tid */
	MX_EVENT_EXEC,
	MX_EVENT_NAME,
	MX_EVENT_EXIT,
	MX_EVENT_CPU_TIME, /* part of what a thread that has exited used while recorded */
	MX_EVENT_LOST,
	MX_EVENT_ONLY_READERS, /* from now on the readers take all samples, if @weight is not 0 */
	MX_EVENT_THROTTLED,    /* the kernel holds samples back, as too many */
	MX_EVENT_REFUSED,      /* a process may not be sampled */
} MxEventKind;

/** Pointers in an event last until its handler returns. */
typedef struct {
	MxEventKind kind;
	int64_t time; /* by CLOCK_MONOTONIC */
	pid_t pid, tid;
	pid_t parent_pid, parent_tid; /* FORK, FOUND */
	const char *name;             /* EXEC, NAME, FOUND */
	int64_t weight;               /* samples, PREEMPTED, CPU_TIME: nanoseconds */
	int64_t thread_time;          /* READER_SAMPLE: all that the thread has used, or 0 */
	int cpu;                      /* of a sample */
	uint64_t lost_samples, lost_others;
	const MxSnapshot *snapshot;
	const MxMapEvent *map;
} MxEvent;

typedef void (*MxEventFunc)(const MxEvent *event, void *context);

/** A runtime's word for a thread: while that has @value, the thread is in no system call. */
typedef struct {
	uint64_t address; /* 0 if there is none */
	int32_t value;
	uint64_t owner_address, owner; /* a word that changes if it comes to be another's */
} MxUserMode;

/** What it takes to walk the stacks of a thread. */
typedef struct {
	bool is_recorded;
	bool may_hold;         /* its threads may be made to wait while they are read */
	uint64_t stack_bytes;  /* that the last walk in its process needed */
	bool is_in_jvm;        /* that walk fell short in a JVM's own code */
	uint64_t curg_address; /* it lacked one of Go's stacks, and its thread keeps the g here */
	MxUserMode user_mode;
	MxHeapReader *heap; /* borrowed, or NULL */
} MxWalkRequirements;

/** Where a capture reports to. */
typedef struct {
	MxEventFunc handle;
	void *context;
	MxWalkRequirements (*requirements)(pid_t pid, pid_t tid, void *recorder);
	GArray *(*running)(void *recorder); /* the pids that it knows to be running */
	void *recorder;
} MxSink;
