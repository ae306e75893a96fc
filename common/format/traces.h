/*
 * The events and labels of lock, heap and I/O tracing. An experiment declares all events of each
 * kind that was traced. A sample is the sum of the calls that one thread made from one stack, with
 * one label, in a span of at most MX_TRACE_SPAN_NS, and has the time of the first. The stack ends
 * in the caller of the traced function. Samples of weight 0 are left out.
 */
#pragma once

#include <stdint.h>

#define MX_TRACE_SPAN_NS 100000000
/* Where thousands of stacks are busy, a sample may cover up to this many spans. */
#define MX_TRACE_MOST_SPANS 10

typedef enum {
	/* Waits above the threshold. The label is a kind of lock and an address: "mutex 0x4040". */
	MX_TRACE_SYNC_TIME,
	MX_TRACE_SYNC_COUNT,

	/*
	 * The label is that of the size class. A leak is a block that was not freed when its
	 * process image or the recording ended, and has the thread and time of its allocation. The
	 * peak is what was not freed when a process had the most, and has that time. A child of
	 * fork answers only for the blocks that it allocates.
	 */
	MX_TRACE_ALLOC_BYTES,
	MX_TRACE_ALLOC_COUNT,
	MX_TRACE_LEAK_BYTES,
	MX_TRACE_LEAK_COUNT,
	MX_TRACE_PEAK_BYTES,

	/*
	 * The label is the file's absolute path, or one like "pipe:[4711]" or "socket:[4711]" as
	 * /proc has it, or MX_LABEL_NO_FILE. A call that fails counts only as an error.
	 */
	MX_TRACE_READ_TIME,
	MX_TRACE_READ_BYTES,
	MX_TRACE_READ_COUNT,
	MX_TRACE_WRITE_TIME,
	MX_TRACE_WRITE_BYTES,
	MX_TRACE_WRITE_COUNT,
	MX_TRACE_OTHER_TIME,
	MX_TRACE_OTHER_COUNT,
	MX_TRACE_ERROR_TIME,
	MX_TRACE_ERROR_COUNT,
	MX_TRACE_EVENTS,
} MxTraceEvent;

static const struct {
	const char *name, *title, *unit;
} mx_trace_events[MX_TRACE_EVENTS] = {
	[MX_TRACE_SYNC_TIME] = { "sync", "Sync Wait Time", "ns" },
	[MX_TRACE_SYNC_COUNT] = { "syncn", "Sync Wait Count", "count" },
	[MX_TRACE_ALLOC_BYTES] = { "heapallocbytes", "Bytes Allocated", "bytes" },
	[MX_TRACE_ALLOC_COUNT] = { "heapalloccnt", "Allocations", "count" },
	[MX_TRACE_LEAK_BYTES] = { "heapleakbytes", "Bytes Leaked", "bytes" },
	[MX_TRACE_LEAK_COUNT] = { "heapleakcnt", "Leaks", "count" },
	[MX_TRACE_PEAK_BYTES] = { "heappeakbytes", "Bytes at Peak", "bytes" },
	[MX_TRACE_READ_TIME] = { "ioreadtime", "Read Time", "ns" },
	[MX_TRACE_READ_BYTES] = { "ioreadbytes", "Read Bytes", "bytes" },
	[MX_TRACE_READ_COUNT] = { "ioreadcnt", "Read Count", "count" },
	[MX_TRACE_WRITE_TIME] = { "iowritetime", "Write Time", "ns" },
	[MX_TRACE_WRITE_BYTES] = { "iowritebytes", "Write Bytes", "bytes" },
	[MX_TRACE_WRITE_COUNT] = { "iowritecnt", "Write Count", "count" },
	[MX_TRACE_OTHER_TIME] = { "ioothertime", "Other I/O Time", "ns" },
	[MX_TRACE_OTHER_COUNT] = { "ioothercnt", "Other I/O Count", "count" },
	[MX_TRACE_ERROR_TIME] = { "ioerrortime", "I/O Error Time", "ns" },
	[MX_TRACE_ERROR_COUNT] = { "ioerrorcnt", "I/O Error Count", "count" },
};

/* The kinds of lock. Those of a runtime are in waits.h, and are never also counted as these. */
#define MX_LABEL_MUTEX "mutex"
#define MX_LABEL_RWLOCK "rwlock"
#define MX_LABEL_CONDITION "condition"
#define MX_LABEL_SEMAPHORE "semaphore"

/* Of a call with a descriptor that is not open. */
#define MX_LABEL_NO_FILE "<no file>"

#define MX_SIZE_CLASSES 12

/** Each holds the sizes above those of the one before, up to and including @most. */
static const struct {
	uint64_t most;
	const char *label;
} mx_size_classes[MX_SIZE_CLASSES] = {
	{ 16, "0 - 16 B" },
	{ 64, "16 - 64 B" },
	{ 256, "64 - 256 B" },
	{ 1 << 10, "256 B - 1 KiB" },
	{ 8 << 10, "1 - 8 KiB" },
	{ 32 << 10, "8 - 32 KiB" },
	{ 128 << 10, "32 - 128 KiB" },
	{ 1 << 20, "128 KiB - 1 MiB" },
	{ 16 << 20, "1 - 16 MiB" },
	{ 128 << 20, "16 - 128 MiB" },
	{ 1 << 30, "128 MiB - 1 GiB" },
	{ UINT64_MAX, "over 1 GiB" },
};

static inline unsigned mx_size_class(uint64_t bytes)
{
	unsigned size_class = 0;

	while (bytes > mx_size_classes[size_class].most)
		size_class++;
	return size_class;
}
