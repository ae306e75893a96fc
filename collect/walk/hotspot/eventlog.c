#include "collect/walk/hotspot/eventlog.h"

#include "collect/system/clock.h"

#define MAX_LOG_WORDS 64
#define MAX_ENTRIES 1024
#define MAX_LOGS 32
/* The heap's log has a longer text, and a flag. */
#define HEAP_ENTRY_BYTES (offsetof(LogEntry, text) + 1024 + MX_WORD)
/* A message is stamped before it is printed. */
#define PRINTING_TIME (200 * MX_MICROSECOND)
/* The lock that a writer holds follows the vtable and the link. Its first word is 0 if it is free.
 */
#define LOCK_OFFSET (2 * MX_WORD)
#define LONGEST_HOLD (250 * MX_MILLISECOND)

typedef struct {
	double seconds;
	uint64_t thread;
	uint64_t text_address; /* of the next member, by which the ring is recognised */
	char text[256];
} LogEntry;

/* The last members of the log. What comes before them differs by version. */
typedef struct {
	uint32_t length, next, count, padding;
	uint64_t entries;
} Tail;

struct MxEventLog {
	uint64_t address, counter, entries;
	size_t length, stride;
	double last_read; /* the newest stamp seen */
	int64_t clock_start;
	LogEntry copy[];
};

static bool is_tail(MxMemory *memory, const Tail *tail, size_t stride)
{
	uint64_t last = tail->entries + (tail->length - UINT64_C(1)) * stride;

	return tail->length && tail->length <= MAX_ENTRIES && tail->next < tail->length &&
	       tail->count <= tail->length &&
	       mx_memory_word(memory, last + offsetof(LogEntry, text_address)) ==
		       last + offsetof(LogEntry, text);
}

static MxEventLog *open_at(MxVm *vm, uint64_t address, size_t stride)
{
	uint64_t words[MAX_LOG_WORDS], start = mx_vm_read(&vm->structs, MX_VM_CLOCK_START, 0);
	size_t size = mx_memory_read_some(vm->structs.memory, address, words, sizeof(words));
	Tail tail;

	for (size_t at = 0; start && at + sizeof(tail) <= size; at += MX_WORD) {
		memcpy(&tail, (char *)words + at, sizeof(tail));
		if (!is_tail(vm->structs.memory, &tail, stride))
			continue;

		MxEventLog *log = g_malloc(sizeof(*log) + tail.length * stride);

		*log = (MxEventLog){ .address = address,
				     .counter = address + at + offsetof(Tail, count),
				     .entries = tail.entries,
				     .length = tail.length,
				     .stride = stride,
				     .clock_start = (int64_t)(start - vm->target->round->origin) };
		return log;
	}
	return NULL;
}

MxEventLog *mx_event_log_open(MxVm *vm, MxVmFieldId id)
{
	return open_at(vm, mx_vm_read(&vm->structs, id, 0), sizeof(LogEntry));
}

/* The logs are a list, linked after their vtable pointers. */
MxEventLog *mx_event_log_open_heap(MxVm *vm)
{
	uint64_t address = mx_vm_read(&vm->structs, MX_VM_ALL_LOGS, 0);
	MxEventLog *log = NULL;

	for (int i = 0; i < MAX_LOGS && address && !(log = open_at(vm, address, HEAP_ENTRY_BYTES));
	     i++)
		address = mx_memory_word(vm->structs.memory, address + MX_WORD);
	return log;
}

uint64_t mx_event_log_counter(const MxEventLog *log, uint32_t *most)
{
	*most = log->length;
	return log->counter;
}

static int compare_entries(const void *left, const void *right)
{
	double a = ((const LogEntry *)left)->seconds, b = ((const LogEntry *)right)->seconds;

	return (a > b) - (a < b);
}

/* The writer of the @last entry may have lost its CPU in the middle of the text. */
static bool finish_reading(MxMemory *memory, const MxEventLog *log, LogEntry *last, double newest)
{
	LogEntry again;

	if (mx_memory_word(memory, log->address + LOCK_OFFSET))
		return last->seconds < newest - (double)LONGEST_HOLD / MX_SECOND;
	if (mx_memory_read(memory, last->text_address - offsetof(LogEntry, text), &again,
			   sizeof(again)) &&
	    again.seconds == last->seconds)
		*last = again;
	return true;
}

bool mx_event_log_read(MxVm *vm, MxEventLog *log, MxEventLogFunc receive, void *context)
{
	int64_t settled = mx_clock_now() - vm->target->round->origin - PRINTING_TIME;
	double newest = ((double)settled - (double)log->clock_start) / MX_SECOND;
	size_t fresh = 0, old = 0;

	if (!mx_memory_read(vm->structs.memory, log->entries, log->copy, log->length * log->stride))
		return true;
	for (size_t i = 0; i < log->length; i++) {
		const LogEntry *entry =
			(const LogEntry *)((const char *)log->copy + i * log->stride);

		if (entry->seconds <= log->last_read)
			old++;
		else if (entry->seconds <= newest)
			memmove(&log->copy[fresh++], entry, sizeof(*entry));
	}
	qsort(log->copy, fresh, sizeof(LogEntry), compare_entries);
	if (fresh && fresh + old == log->length &&
	    !finish_reading(vm->structs.memory, log, &log->copy[fresh - 1], newest))
		fresh--;
	for (LogEntry *entry = log->copy; entry < log->copy + fresh; entry++) {
		entry->text[sizeof(entry->text) - 1] = '\0';
		log->last_read = entry->seconds;
		receive(context,
			(int64_t)CLAMP(entry->seconds * MX_SECOND + (double)log->clock_start, -1,
				       (double)settled),
			entry->text);
	}
	return old;
}
