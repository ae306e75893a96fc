#include "collect/preload/messages.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "collect/arch/arch.h"
#include "collect/preload/now.h"
#include "collect/preload/readable.h"
#include "collect/preload/unwind.h"

/* With this many pages in use, the recorder is far behind or gone. */
#define LONG_BACKLOG 2048
#define USUAL_STACK_BYTES 512

typedef struct {
	int64_t image;
	MxPage *page; /* or NULL */
	uint8_t *bytes;
	size_t used;
	int64_t last_time;
	int saved_errno;
	uintptr_t busy_frame; /* of the call that is using it, or 0 */
} Writer;

/* The later ones are for signal handlers that cut into a note. */
static __thread Writer writers[3];

static Writer *enter(void)
{
	for (Writer *writer = writers; writer < writers + sizeof(writers) / sizeof(*writers);
	     writer++) {
		if (writer->busy_frame && !mx_frame_was_left(writer->busy_frame))
			continue;
		/* Its page may be half turned, so it takes a new one. */
		if (writer->busy_frame) {
			writer->image = 0;
			mx_session.pool->jumps++;
		}
		writer->busy_frame = (uintptr_t)__builtin_frame_address(0);
		atomic_signal_fence(memory_order_seq_cst);
		writer->saved_errno = errno;
		return writer;
	}
	return NULL;
}

static void leave(Writer *writer)
{
	errno = writer->saved_errno;
	atomic_signal_fence(memory_order_seq_cst);
	writer->busy_frame = 0;
}

/* Unlike gettid(), this gives a vfork child the id of the thread whose memory it borrows. */
static pid_t own_tid(void)
{
	clockid_t clock = 0;

	pthread_getcpuclockid(pthread_self(), &clock);
	return ~(clock >> 3);
}

/* The lowest, so that a recorder that keeps up leaves most of the pool untouched. */
static int claim_page(MxPool *pool)
{
	for (int word = 0; word < MX_POOL_PAGES / 64; word++) {
		for (uint64_t taken = pool->taken[word]; ~taken;) {
			int bit = __builtin_ctzll(~taken);

			taken = atomic_fetch_or(&pool->taken[word], UINT64_C(1) << bit);
			if (!(taken >> bit & 1))
				return word * 64 + bit;
		}
	}
	return -1;
}

static bool turn_page(Writer *writer)
{
	MxPool *pool = mx_session.pool;
	int index = claim_page(pool);

	if (index < 0)
		return false;
	if (index >= LONG_BACKLOG && kill(pool->recorder, 0) < 0 && errno == ESRCH)
		pool->wanted = 0;
	if (writer->page)
		writer->page->state = MX_PAGE_SEALED;
	writer->page = &pool->pages[index];
	writer->bytes = pool->bytes[index];
	writer->used = 0;
	writer->page->author = (MxAuthor){ mx_session.image->pid, own_tid(), writer->image };
	writer->page->used = 0;
	writer->page->state = MX_PAGE_OPEN;
	return true;
}

/* Where a note of @size can be written, or NULL. */
static MxNote *make_room(Writer *writer, size_t size)
{
	if (!writer->image || writer->image != mx_session.image->start) {
		if (!mx_session_claim_image())
			return NULL;
		writer->image = mx_session.image->start;
		writer->page = NULL;
	}
	if ((!writer->page || writer->used + size > MX_POOL_PAGE_BYTES) && !turn_page(writer))
		return NULL;
	return (MxNote *)(writer->bytes + writer->used);
}

static void publish(Writer *writer, MxNote *note)
{
	int64_t now = mx_now();

	note->time = writer->last_time = now > writer->last_time ? now : writer->last_time + 1;
	writer->used += mx_note_size(note->kind, note->amount);
	atomic_store_explicit(&writer->page->used, writer->used, memory_order_release);
}

static void drop(const MxNote *note)
{
	mx_session.pool->dropped++;
	if (note->kind >= MX_NOTE_UNSEEN_FREES && note->kind <= MX_NOTE_RESIZE)
		mx_session.pool->lost_free = mx_now();
}

void mx_note_call(MxNote note)
{
	Writer *writer = enter();

	if (!writer) {
		drop(&note);
		return;
	}

	MxNote *room = make_room(writer, sizeof(note));

	if (room) {
		*room = note;
		publish(writer, room);
	} else if (!mx_session.image->is_stranger) {
		drop(&note);
	}
	leave(writer);
}

void mx_note_plain(MxNoteKind kind, uint64_t object)
{
	mx_note_call((MxNote){ .kind = kind, .object = object });
}

/* A hash may be in any slot of its set, which shares a cache line. */
static _Atomic uint64_t *set_of(uint64_t hash)
{
	return mx_session.image->told[hash % MX_TOLD_SETS];
}

bool mx_note_is_told(uint64_t hash)
{
	for (int way = 0; way < MX_TOLD_WAYS; way++)
		if (set_of(hash)[way] == hash)
			return true;
	return false;
}

static void remember(uint64_t hash, int64_t time)
{
	_Atomic uint64_t *set = set_of(hash);
	int way = 0;

	while (way < MX_TOLD_WAYS && set[way])
		way++;
	set[way < MX_TOLD_WAYS ? way : time % MX_TOLD_WAYS] = hash;
}

/* The @size bytes after the head of @note are written already. */
static uint64_t tell(Writer *writer, MxNote *note, MxNoteKind kind, uint64_t hash, size_t size)
{
	if (!mx_note_is_told(hash)) {
		note->kind = kind;
		note->amount = size;
		note->object = hash;
		publish(writer, note);
		remember(hash, writer->last_time);
	}
	return hash;
}

/* Its caller's frames stay as they are while it runs. */
__attribute__((noinline)) static uint64_t tell_copy(Writer *writer)
{
	const char *sp = __builtin_dwarf_cfa();
	size_t most = MX_POOL_PAGE_BYTES - MX_NOTE_HEAD - sizeof(MxCopiedStack);
	size_t whole = mx_readable_stack((uintptr_t)sp), size = whole < most ? whole : most;
	MxNote *note = make_room(writer, MX_NOTE_HEAD + sizeof(MxCopiedStack) + size);

	if (!note)
		return 0;

	MxCopiedStack *copy = (MxCopiedStack *)((char *)note + MX_NOTE_HEAD);

	*copy = (MxCopiedStack){ (uintptr_t)__builtin_return_address(0), (uintptr_t)sp,
				 *(uintptr_t *)__builtin_frame_address(0) };
	memcpy(copy->bytes, sp, size);
	note->kind = MX_NOTE_COPY;
	note->amount = sizeof(*copy) + size;
	publish(writer, note);
	return MX_COPIED_STACK;
}

/* It is unwound into the page, since the program's own stack may have little room. */
static uint64_t tell_stack(Writer *writer, size_t least_bytes, bool may_copy)
{
	MxNote *note = make_room(writer, least_bytes);

	if (!note)
		return 0;

	uint64_t *callers = (uint64_t *)((char *)note + MX_NOTE_HEAD), hash = ~0U;
	size_t room = (MX_POOL_PAGE_BYTES - writer->used - MX_NOTE_HEAD) / sizeof(*callers);
	bool is_cut;
	size_t depth = mx_unwind(callers, room, &is_cut);

	if (is_cut && writer->used)
		return tell_stack(writer, MX_POOL_PAGE_BYTES, may_copy);
	if (may_copy && writer->page - mx_session.pool->pages < LONG_BACKLOG &&
	    mx_unwind_meets_java(callers, depth))
		return tell_copy(writer);
	for (size_t i = 0; i < depth; i++)
		hash = mx_hash_add(hash, callers[i]);
	return tell(writer, note, MX_NOTE_STACK, hash, depth * sizeof(*callers));
}

typedef struct {
	Writer *writer;
	uint64_t hash;
} Telling;

static void tell_stack_there(void *context)
{
	Telling *telling = context;

	telling->hash = tell_stack(telling->writer, USUAL_STACK_BYTES, false);
}

/*
 * The stack of a coroutine or a signal handler may have no room for libunwind, so a page of the
 * pool stands in. A signal meanwhile would take the handler's stack for unused.
 */
static uint64_t tell_foreign_stack(Writer *writer)
{
	MxPool *pool = mx_session.pool;
	Telling telling = { writer, 0 };
	int index = claim_page(pool);
	uint64_t all = UINT64_MAX, old;

	if (index < 0)
		return 0;
	syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, &old, sizeof(all));
	mx_call_on_stack(&telling, tell_stack_there, pool->bytes[index] + MX_POOL_PAGE_BYTES);
	pool->taken[index / 64] &= ~(UINT64_C(1) << index % 64);
	syscall(SYS_rt_sigprocmask, SIG_SETMASK, &old, NULL, sizeof(old));
	return telling.hash;
}

static uint64_t note_stack(bool may_copy)
{
	Writer *writer = mx_unwind_is_running() ? NULL : enter();
	uint64_t hash = 0;

	if (!writer)
		return 0;
	if (mx_unwind_is_usable())
		hash = mx_readable_stack((uintptr_t)&hash)
			       ? tell_stack(writer, USUAL_STACK_BYTES, may_copy)
			       : tell_foreign_stack(writer);
	leave(writer);
	return hash;
}

uint64_t mx_note_stack(void)
{
	return note_stack(false);
}

uint64_t mx_note_whole_stack(void)
{
	return note_stack(true);
}

uint64_t mx_note_name(uint64_t hash, MxNameFunc write_name, const void *context)
{
	Writer *writer = enter();

	if (!writer)
		return 0;

	MxNote *note = make_room(writer, MX_NOTE_HEAD + PATH_MAX);
	char *text = note ? (char *)note + MX_NOTE_HEAD : NULL;
	size_t length = text ? write_name(text, context) : 0;

	for (size_t i = 0, of_text = !hash; of_text && i < length; i++)
		hash = mx_hash_add(hash, (unsigned char)text[i]);
	hash = length ? tell(writer, note, MX_NOTE_NAME, hash, length) : 0;
	leave(writer);
	return hash;
}
