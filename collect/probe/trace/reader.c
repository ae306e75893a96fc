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
	bool is_orphan; /* its author is gone */
	bool is_damaged;
	int64_t next_time;
} Cursor;

struct MxPoolReader {
	MxPool *pool;
	int id;
	MxNoteFunc handle;
	void *context;
	bool saw_damage;
	Cursor cursors[MX_POOL_PAGES];
	Cursor *queue[MX_POOL_PAGES];
};

MxPoolReader *mx_pool_reader_new(MxNoteFunc handle, void *context, GError **error)
{
	int id = shmget(IPC_PRIVATE, sizeof(MxPool), SHM_NORESERVE | 0600);
	MxPool *pool = id < 0 ? MAP_FAILED : shmat(id, NULL, 0);

	if (pool == MAP_FAILED)
		mx_fail_errno(error, "cannot get %zu MiB of shared memory for tracing",
			      sizeof(MxPool) >> 20);
	/* Linux still lets programs attach it, and a killed mx leaves nothing behind. */
	shmctl(id, IPC_RMID, NULL);
	if (pool == MAP_FAILED)
		return NULL;

	MxPoolReader *reader = g_new0(MxPoolReader, 1);

	reader->pool = pool;
	reader->id = id;
	reader->handle = handle;
	reader->context = context;
	pool->cookie = (uint64_t)g_random_int() << 32 | g_random_int();
	pool->pid_namespace = mx_pid_namespace();
	pool->recorder = getpid();
	return reader;
}

void mx_pool_reader_free(MxPoolReader *reader)
{
	reader->pool->wanted = 0;
	shmdt(reader->pool);
	g_free(reader);
}

MxPool *mx_pool_reader_pool(MxPoolReader *reader)
{
	return reader->pool;
}

char *mx_pool_reader_setting(const MxPoolReader *reader)
{
	return g_strdup_printf(MX_POOL_VARIABLE "=%d:%" PRIu64, reader->id, reader->pool->cookie);
}

/* The first page in use from @index on, or MX_POOL_PAGES. */
static size_t find_page(const MxPool *pool, size_t index)
{
	while (index < MX_POOL_PAGES) {
		uint64_t taken = pool->taken[index / 64] >> index % 64;

		if (!taken)
			index = (index | 63) + 1;
		else if (taken & 1 && pool->pages[index].state != MX_PAGE_UNUSED)
			break;
		else
			index++;
	}
	return index;
}

#define FOR_EACH_PAGE(index, pool)                                                                 \
	for (size_t index = 0; ((index) = find_page(pool, index)) < MX_POOL_PAGES; (index)++)

/* Whether a note is due at @cursor. A page that is done with goes back to the pool. */
static bool peek(MxPoolReader *reader, Cursor *cursor, int64_t horizon)
{
	MxPool *pool = reader->pool;
	size_t index = cursor - reader->cursors;

	if (!cursor->is_damaged && cursor->read + MX_NOTE_HEAD <= cursor->used) {
		memcpy(&cursor->next_time, pool->bytes[index] + cursor->read, sizeof(int64_t));
		return cursor->next_time <= horizon;
	}
	if (cursor->is_last) {
		*cursor = (Cursor){ 0 };
		pool->pages[index].state = MX_PAGE_UNUSED;
		pool->taken[index / 64] &= ~(UINT64_C(1) << index % 64);
	}
	return false;
}

static void take_note(MxPoolReader *reader, Cursor *cursor, const MxAuthor *author)
{
	const uint8_t *bytes = reader->pool->bytes[cursor - reader->cursors] + cursor->read;
	MxNote note = { 0 };

	memcpy(&note, bytes, MX_NOTE_HEAD);

	size_t size = mx_note_size(note.kind, note.amount);

	if (note.kind >= MX_NOTE_KINDS || size > cursor->used - cursor->read) {
		reader->saw_damage = cursor->is_damaged = true;
		return;
	}
	if (note.kind >= MX_NOTE_ALLOCATE)
		memcpy(&note.stack, bytes + offsetof(MxNote, stack), sizeof(note.stack));
	if (note.kind > MX_NOTE_ALLOCATE)
		memcpy(&note.duration, bytes + offsetof(MxNote, duration), sizeof(note.duration));
	cursor->read += size;
	reader->handle(author, &note, bytes + MX_NOTE_HEAD, reader->context);
}

static int compare_cursors(const void *a, const void *b)
{
	int64_t first = (*(Cursor *const *)a)->next_time, second = (*(Cursor *const *)b)->next_time;

	return (first > second) - (first < second);
}

/* Only pages that were written at the same time pass each other, so a cursor never moves far. */
static void merge(MxPoolReader *reader, Cursor **first, Cursor **end, int64_t horizon)
{
	qsort(first, end - first, sizeof(Cursor *), compare_cursors);
	while (first < end) {
		Cursor *cursor = *first, **place = first;
		MxAuthor author = reader->pool->pages[cursor - reader->cursors].author;
		int64_t turn_end = first + 1 < end ? first[1]->next_time : horizon;
		bool has_more;

		do
			take_note(reader, cursor, &author);
		while ((has_more = peek(reader, cursor, horizon)) && cursor->next_time <= turn_end);
		for (; has_more && place + 1 < end && place[1]->next_time < cursor->next_time;
		     place++)
			place[0] = place[1];
		*place = cursor;
		first += !has_more;
	}
}

void mx_pool_reader_drain(MxPoolReader *reader, int64_t horizon)
{
	Cursor **end = reader->queue;

	FOR_EACH_PAGE(index, reader->pool)
	{
		const MxPage *page = &reader->pool->pages[index];
		Cursor *cursor = &reader->cursors[index];

		cursor->is_last = cursor->is_orphan || page->state == MX_PAGE_SEALED;

		uint32_t used = page->used;

		cursor->used = MIN(used, MX_POOL_PAGE_BYTES);
		if (peek(reader, cursor, horizon))
			*end++ = cursor;
	}
	merge(reader, reader->queue, end, horizon);
}

void mx_pool_reader_sweep(MxPoolReader *reader)
{
	const MxPage *pages = reader->pool->pages;
	g_autoptr(GHashTable) newest = g_hash_table_new(NULL, NULL);

	FOR_EACH_PAGE(index, reader->pool)
	{
		const MxAuthor *author = &pages[index].author;
		const MxAuthor *rival = g_hash_table_lookup(newest, GINT_TO_POINTER(author->pid));

		if (!rival || rival->image < author->image)
			g_hash_table_insert(newest, GINT_TO_POINTER(author->pid), (void *)author);
	}
	FOR_EACH_PAGE(index, reader->pool)
	{
		const MxAuthor *author = &pages[index].author;
		const MxAuthor *latest = g_hash_table_lookup(newest, GINT_TO_POINTER(author->pid));

		reader->cursors[index].is_orphan |=
			(latest && latest->image > author->image) ||
			(pages[index].state == MX_PAGE_OPEN &&
			 tgkill(author->pid, author->tid, 0) < 0 && errno == ESRCH);
	}
}

bool mx_pool_reader_saw_damage(const MxPoolReader *reader)
{
	return reader->saw_damage;
}
