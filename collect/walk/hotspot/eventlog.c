#include "collect/walk/hotspot/eventlog.h"

#include "collect/system/clock.h"

#define MAX_LOG_WORDS 64
#define MAX_ENTRIES 1024
/* A message is stamped before it is printed. */
#define PRINTING_TIME (200 * MX_MICROSECOND)

typedef struct {
	double seconds;
	uint64_t thread;
	uint64_t text_address; /* of the next member, by which the ring is recognised */
	char text[256];
} Entry;

/* The last members of the log. What comes before them differs by version. */
typedef struct {
	uint32_t length, next, count, padding;
	uint64_t entries;
} Tail;

struct MxEventLog {
	uint64_t entries;
	size_t length;
	double last_read; /* the newest stamp seen */
	int64_t clock_start;
	Entry copy[];
};

static bool is_tail(MxMemory *memory, const Tail *tail)
{
	uint64_t last = tail->entries + (tail->length - UINT64_C(1)) * sizeof(Entry);

	return tail->length && tail->length <= MAX_ENTRIES && tail->next < tail->length &&
	       tail->count <= tail->length &&
	       mx_memory_word(memory, last + offsetof(Entry, text_address)) ==
		       last + offsetof(Entry, text);
}

MxEventLog *mx_event_log_open(MxVm *vm, MxVmFieldId id)
{
	uint64_t words[MAX_LOG_WORDS], start = mx_vm_read(&vm->structs, MX_VM_CLOCK_START, 0);
	size_t size = mx_memory_read_some(vm->structs.memory, mx_vm_read(&vm->structs, id, 0),
					  words, sizeof(words));
	Tail tail;

	for (size_t at = 0; start && at + sizeof(tail) <= size; at += MX_WORD) {
		memcpy(&tail, (char *)words + at, sizeof(tail));
		if (!is_tail(vm->structs.memory, &tail))
			continue;

		MxEventLog *log = g_malloc(sizeof(*log) + tail.length * sizeof(Entry));

		*log = (MxEventLog){ tail.entries, tail.length, 0,
				     (int64_t)(start - vm->target->round->origin) };
		return log;
	}
	return NULL;
}

static int compare_entries(const void *left, const void *right)
{
	double a = ((const Entry *)left)->seconds, b = ((const Entry *)right)->seconds;

	return (a > b) - (a < b);
}

bool mx_event_log_read(MxVm *vm, MxEventLog *log, MxMessageFunc receive, void *context)
{
	int64_t settled = mx_clock_now() - vm->target->round->origin - PRINTING_TIME;
	double newest = ((double)settled - (double)log->clock_start) / MX_SECOND;
	size_t fresh = 0, old = 0;

	if (!mx_memory_read(vm->structs.memory, log->entries, log->copy,
			    log->length * sizeof(Entry)))
		return true;
	for (size_t i = 0; i < log->length; i++) {
		if (log->copy[i].seconds <= log->last_read)
			old++;
		else if (log->copy[i].seconds <= newest)
			log->copy[fresh++] = log->copy[i];
	}
	qsort(log->copy, fresh, sizeof(Entry), compare_entries);
	for (Entry *entry = log->copy; entry < log->copy + fresh; entry++) {
		entry->text[sizeof(entry->text) - 1] = '\0';
		log->last_read = entry->seconds;
		receive(context,
			(int64_t)CLAMP(entry->seconds * MX_SECOND + (double)log->clock_start, -1,
				       (double)settled),
			entry->text);
	}
	return old;
}
