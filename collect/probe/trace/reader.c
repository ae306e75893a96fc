#include "collect/probe/trace/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <unistd.h>

#include "collect/system/namespace.h"
#include "common/base/error.h"

typedef struct {
	uint32_t read, used;
	bool is_last;   /* nothing will come after @used */
	bool is_orphan; /* its sender is gone */
	bool is_damaged;
	int64_t next_time;
} PageCursor;

struct MxBufferReader {
	MxTraceBuffer *buffer;
	int id;
	MxMessageFunc handle;
	void *context;
	bool saw_damage;
	PageCursor cursors[MX_BUFFER_PAGES];
	PageCursor *queue[MX_BUFFER_PAGES];
};

MxBufferReader *mx_buffer_reader_new(MxMessageFunc handle, void *context, GError **error)
{
	int id = shmget(IPC_PRIVATE, sizeof(MxTraceBuffer), SHM_NORESERVE | 0600);
	MxTraceBuffer *buffer = id < 0 ? MAP_FAILED : shmat(id, NULL, 0);

	if (buffer == MAP_FAILED)
		mx_fail_errno(error, "cannot get %zu MiB of shared memory for tracing",
			      sizeof(MxTraceBuffer) >> 20);
	/* Linux still lets programs attach it, and a killed mx leaves nothing behind. */
	shmctl(id, IPC_RMID, NULL);
	if (buffer == MAP_FAILED)
		return NULL;

	MxBufferReader *reader = g_new0(MxBufferReader, 1);

	reader->buffer = buffer;
	reader->id = id;
	reader->handle = handle;
	reader->context = context;
	buffer->cookie = (uint64_t)g_random_int() << 32 | g_random_int();
	buffer->pid_namespace = mx_pid_namespace();
	buffer->recorder = getpid();
	return reader;
}

void mx_buffer_reader_free(MxBufferReader *reader)
{
	reader->buffer->wanted = 0;
	shmdt(reader->buffer);
	g_free(reader);
}

MxTraceBuffer *mx_buffer_reader_buffer(MxBufferReader *reader)
{
	return reader->buffer;
}

char *mx_buffer_reader_setting(const MxBufferReader *reader)
{
	return g_strdup_printf(MX_BUFFER_VARIABLE "=%d:%" PRIu64, reader->id,
			       reader->buffer->cookie);
}

/* The first page in use from @index on, or MX_BUFFER_PAGES. */
static size_t find_page(const MxTraceBuffer *buffer, size_t index)
{
	while (index < MX_BUFFER_PAGES) {
		uint64_t taken = buffer->taken[index / 64] >> index % 64;

		if (!taken)
			index = (index | 63) + 1;
		else if (taken & 1 && buffer->pages[index].state != MX_PAGE_UNUSED)
			break;
		else
			index++;
	}
	return index;
}

#define FOR_EACH_PAGE(index, buffer)                                                               \
	for (size_t index = 0; ((index) = find_page(buffer, index)) < MX_BUFFER_PAGES; (index)++)

/* Whether a message is due at @cursor. A page that is done with goes back to the buffer. */
static bool peek(MxBufferReader *reader, PageCursor *cursor, int64_t horizon)
{
	MxTraceBuffer *buffer = reader->buffer;
	size_t index = cursor - reader->cursors;

	if (!cursor->is_damaged && cursor->read + MX_MESSAGE_HEAD <= cursor->used) {
		memcpy(&cursor->next_time, buffer->bytes[index] + cursor->read, sizeof(int64_t));
		return cursor->next_time <= horizon;
	}
	if (cursor->is_last) {
		*cursor = (PageCursor){ 0 };
		buffer->pages[index].state = MX_PAGE_UNUSED;
		buffer->taken[index / 64] &= ~(UINT64_C(1) << index % 64);
	}
	return false;
}

static void take_message(MxBufferReader *reader, PageCursor *cursor, const MxSender *sender)
{
	const uint8_t *bytes = reader->buffer->bytes[cursor - reader->cursors] + cursor->read;
	MxMessage message = { 0 };

	memcpy(&message, bytes, MX_MESSAGE_HEAD);

	size_t size = mx_message_size(message.kind, message.amount);

	if (message.kind >= MX_MESSAGE_KINDS || size > cursor->used - cursor->read) {
		reader->saw_damage = cursor->is_damaged = true;
		return;
	}
	if (message.kind >= MX_MESSAGE_ALLOCATE)
		memcpy(&message.stack, bytes + offsetof(MxMessage, stack), sizeof(message.stack));
	if (message.kind > MX_MESSAGE_ALLOCATE)
		memcpy(&message.duration, bytes + offsetof(MxMessage, duration),
		       sizeof(message.duration));
	cursor->read += size;
	reader->handle(sender, &message, bytes + MX_MESSAGE_HEAD, reader->context);
}

static int compare_cursors(const void *a, const void *b)
{
	int64_t first = (*(PageCursor *const *)a)->next_time,
		second = (*(PageCursor *const *)b)->next_time;

	return (first > second) - (first < second);
}

/* Only pages that were written at the same time pass each other, so a cursor never moves far. */
static void merge(MxBufferReader *reader, PageCursor **first, PageCursor **end, int64_t horizon)
{
	qsort(first, end - first, sizeof(PageCursor *), compare_cursors);
	while (first < end) {
		PageCursor *cursor = *first, **place = first;
		MxSender sender = reader->buffer->pages[cursor - reader->cursors].sender;
		int64_t turn_end = first + 1 < end ? first[1]->next_time : horizon;
		bool has_more;

		do
			take_message(reader, cursor, &sender);
		while ((has_more = peek(reader, cursor, horizon)) && cursor->next_time <= turn_end);
		for (; has_more && place + 1 < end && place[1]->next_time < cursor->next_time;
		     place++)
			place[0] = place[1];
		*place = cursor;
		first += !has_more;
	}
}

void mx_buffer_reader_drain(MxBufferReader *reader, int64_t horizon)
{
	PageCursor **end = reader->queue;

	FOR_EACH_PAGE(index, reader->buffer)
	{
		const MxPage *page = &reader->buffer->pages[index];
		PageCursor *cursor = &reader->cursors[index];

		cursor->is_last = cursor->is_orphan || page->state == MX_PAGE_FULL;

		uint32_t used = page->used;

		cursor->used = MIN(used, MX_BUFFER_PAGE_BYTES);
		if (peek(reader, cursor, horizon))
			*end++ = cursor;
	}
	merge(reader, reader->queue, end, horizon);
}

void mx_buffer_reader_sweep(MxBufferReader *reader)
{
	const MxPage *pages = reader->buffer->pages;
	g_autoptr(GHashTable) newest = g_hash_table_new(NULL, NULL);

	FOR_EACH_PAGE(index, reader->buffer)
	{
		const MxSender *sender = &pages[index].sender;
		const MxSender *rival = g_hash_table_lookup(newest, GINT_TO_POINTER(sender->pid));

		if (!rival || rival->image < sender->image)
			g_hash_table_insert(newest, GINT_TO_POINTER(sender->pid), (void *)sender);
	}
	FOR_EACH_PAGE(index, reader->buffer)
	{
		const MxSender *sender = &pages[index].sender;
		const MxSender *latest = g_hash_table_lookup(newest, GINT_TO_POINTER(sender->pid));

		reader->cursors[index].is_orphan |=
			(latest && latest->image > sender->image) ||
			(pages[index].state == MX_PAGE_OPEN &&
			 tgkill(sender->pid, sender->tid, 0) < 0 && errno == ESRCH);
	}
}

bool mx_buffer_reader_saw_damage(const MxBufferReader *reader)
{
	return reader->saw_damage;
}
