/*
 * The shared memory through which traced programs hand their calls to the recorder. A thread takes
 * a page, appends messages to it, and closes it when it is full. The recorder reads pages as they
 * grow, so it has every message that a killed process had completed.
 */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Holds the System V id of the buffer and its cookie, with a colon between them. */
#define MX_BUFFER_VARIABLE "MX_TRACE"

#define MX_BUFFER_PAGES 8192
#define MX_BUFFER_PAGE_BYTES (32 << 10)

typedef enum {
	MX_WANT_SYNC = 1,
	MX_WANT_ALLOCATIONS = 2,
	MX_WANT_FREES = 4, /* also in a pause, lest earlier blocks look like leaks */
	MX_WANT_IO = 8,
	MX_WANT_STARTS = 16,
} MxWant;

typedef enum {
	MX_MESSAGE_START, /* the library is at work in this image */
	/* These two give @object, which is a hash, a meaning: the @amount bytes that follow. */
	MX_MESSAGE_STACK, /* return addresses, innermost first */
	MX_MESSAGE_NAME,
	MX_MESSAGE_COPY,         /* an MxCopiedStack of @amount bytes follows */
	MX_MESSAGE_UNSEEN_FREES, /* @object is an MxUnseenFrees */
	/* The block at @object. */
	MX_MESSAGE_FREE,
	MX_MESSAGE_RESIZE, /* as FREE, but KEEP may take it back */
	MX_MESSAGE_KEEP,
	MX_MESSAGE_ALLOCATE,
	/* A wait for the lock at @object. */
	MX_MESSAGE_MUTEX,
	MX_MESSAGE_RWLOCK,
	MX_MESSAGE_CONDITION,
	MX_MESSAGE_SEMAPHORE,
	/* A call on the file whose name has the hash @object, or on none if that is 0. */
	MX_MESSAGE_READ,
	MX_MESSAGE_WRITE,
	MX_MESSAGE_OTHER,
	MX_MESSAGE_ERROR,
	MX_MESSAGE_KINDS,
} MxMessageKind;

/** Which blocks may be freed without a message. */
typedef enum {
	MX_UNSEEN_SO_FAR,
	MX_UNSEEN_FOR_GOOD,
} MxUnseenFrees;

/** A message ends before the first member that its kind has no use for. */
typedef struct {
	int64_t time; /* by CLOCK_MONOTONIC; a thread's messages never share one */
	uint64_t kind : 8;
	uint64_t amount : 56;
	uint64_t object;
	uint64_t stack; /* its hash, or MX_COPIED_STACK */
	int64_t duration;
} MxMessage;

/** Only the recorder can walk Java frames. */
typedef struct {
	uint64_t pc, sp, fp;
	uint8_t bytes[]; /* from @sp up */
} MxCopiedStack;

/** Stands for the thread's last copy. */
#define MX_COPIED_STACK UINT64_MAX

#define MX_MESSAGE_HEAD offsetof(MxMessage, stack)

static inline size_t mx_message_size(MxMessageKind kind, uint64_t amount)
{
	if (kind == MX_MESSAGE_STACK || kind == MX_MESSAGE_NAME || kind == MX_MESSAGE_COPY)
		return MX_MESSAGE_HEAD + (amount + 7) / 8 * 8;
	if (kind == MX_MESSAGE_ALLOCATE)
		return offsetof(MxMessage, duration);
	return kind < MX_MESSAGE_ALLOCATE ? MX_MESSAGE_HEAD : sizeof(MxMessage);
}

typedef enum {
	MX_PAGE_UNUSED,
	MX_PAGE_OPEN,
	MX_PAGE_FULL,
} MxPageState;

typedef struct {
	int32_t pid, tid;
	int64_t image; /* when the library began in this process image */
} MxSender;

typedef struct {
	_Alignas(64) MxSender sender;
	_Atomic uint32_t state; /* MxPageState */
	_Atomic uint32_t used;
} MxPage;

typedef struct {
	uint64_t cookie; /* an id may have been reused */
	uint64_t pid_namespace;
	int32_t recorder;
	int64_t threshold; /* shorter waits are left out; with 0, not even free locks are */
	uint32_t traced;   /* MxWant: what is wanted but in a pause */
	_Atomic uint32_t wanted;

	_Alignas(64) _Atomic uint64_t dropped; /* calls that found no room */
	_Atomic int64_t lost_free;             /* when a free was last lost, or 0 */
	_Atomic uint64_t foreigners;           /* process images in other pid namespaces */
	_Atomic uint64_t jumps;                /* out of the library, by signal handlers */
	_Atomic uint64_t own_allocators; /* process images whose malloc is not the library's */
	_Atomic uint64_t taken[MX_BUFFER_PAGES / 64];
	MxPage pages[MX_BUFFER_PAGES];
	_Alignas(4096) uint8_t bytes[MX_BUFFER_PAGES][MX_BUFFER_PAGE_BYTES];
} MxTraceBuffer;
