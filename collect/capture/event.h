/* What a capture reports. The recorder and the walkers don't know which capture it was. */
#pragma once

#include <glib.h>
#include <sys/types.h>

#include "collect/arch/x86_64/registers.h"

/** A thread at one instant. */
typedef struct {
	MxRegisters registers; /* of user mode; none is known if the thread has left it for good */
	const uint8_t *stack;  /* a copy, from the stack pointer up */
	size_t stack_size;
	const uint64_t *kernel; /* the kernel's pc and return addresses, innermost first */
	size_t kernel_depth;
	uint64_t thread_pointer; /* of thread-local storage; 0 unless the thread was stopped */
} MxSnapshot;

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
	MX_EVENT_SAMPLE,
	MX_EVENT_HOLD,    /* a thread is stopped, and stays so until this is handled */
	MX_EVENT_HELD,    /* the sample of that thread, which follows at once */
	MX_EVENT_OWN,     /* a sample of mx itself, without a snapshot */
	MX_EVENT_OUTSIDE, /* the same of a process that is not in its pid namespace */
	MX_EVENT_MAP,
	MX_EVENT_FOUND, /* a thread that ran before the recording */
	MX_EVENT_FORK,  /* a new thread, or a new process if pid == tid */
	MX_EVENT_EXEC,
	MX_EVENT_NAME,
	MX_EVENT_EXIT,
	MX_EVENT_CPU_TIME, /* part of what a thread that has exited used while recorded */
	MX_EVENT_LOST,
	MX_EVENT_REFUSED, /* a process may not be stopped */
} MxEventKind;

/** Pointers in an event last until its handler returns. */
typedef struct {
	MxEventKind kind;
	int64_t time; /* by CLOCK_MONOTONIC */
	pid_t pid, tid;
	pid_t parent_pid, parent_tid; /* FORK, FOUND */
	const char *name;             /* EXEC, NAME, FOUND */
	int64_t weight;               /* SAMPLE, CPU_TIME: nanoseconds; HELD: at most so many */
	int64_t thread_time;          /* HELD: all that the thread has used */
	int cpu;                      /* SAMPLE, HELD */
	uint64_t lost_samples, lost_others;
	const MxSnapshot *snapshot;
	const MxMapEvent *map;
} MxEvent;

typedef void (*MxEventFunc)(const MxEvent *event, void *context);

/** What it takes to walk the stacks of a process. */
typedef enum {
	MX_NEED_NOTHING, /* it is not recorded */
	MX_NEED_SNAPSHOTS,
	MX_NEED_STOPS,
} MxNeed;

/** Where a capture reports to. */
typedef struct {
	MxEventFunc handle;
	MxNeed (*need)(pid_t pid, void *context);
	GArray *(*running)(void *context); /* the pids that it knows to be running */
	void *context;
} MxSink;
