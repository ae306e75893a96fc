#include "collect/preload/messages.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "collect/arch/arch.h"
#include "collect/preload/next.h"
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
} PageWriter;

/* The later ones are for signal handlers that cut into a message. */
static __thread PageWriter writers[3];

static PageWriter *enter(void)
{
	for (PageWriter *writer = writers; writer < writers + sizeof(writers) / sizeof(*writers);
	     writer++) {
		if (writer->busy_frame && !mx_frame_was_left(writer->busy_frame))
			continue;
		/* Its page may be half turned, so it takes a new one. */
		if (writer->busy_frame) {
			writer->image = 0;
			mx_session.buffer->jumps++;
		}
		writer->busy_frame = (uintptr_t)__builtin_frame_address(0);
		atomic_signal_fence(memory_order_seq_cst);
		writer->saved_errno = errno;
		return writer;
	}
	return NULL;
}

static void leave(PageWriter *writer)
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

/* The lowest, so that a recorder that keeps up leaves most of the buffer untouched. */
static int claim_page(MxTraceBuffer *buffer)
{
	for (int word = 0; word < MX_BUFFER_PAGES / 64; word++) {
		for (uint64_t taken = buffer->taken[word]; ~taken;) {
			int bit = __builtin_ctzll(~taken);

			taken = atomic_fetch_or(&buffer->taken[word], UINT64_C(1) << bit);
			if (!(taken >> bit & 1))
				return word * 64 + bit;
		}
	}
	return -1;
}

static bool turn_page(PageWriter *writer)
{
	MxTraceBuffer *buffer = mx_session.buffer;
	int index = claim_page(buffer);

	if (index < 0)
		return false;
	if (index >= LONG_BACKLOG && kill(buffer->recorder, 0) < 0 && errno == ESRCH)
		buffer->wanted = 0;
	if (writer->page)
		writer->page->state = MX_PAGE_FULL;
	writer->page = &buffer->pages[index];
	writer->bytes = buffer->bytes[index];
	writer->used = 0;
	writer->page->sender = (MxSender){ mx_session.image->pid, own_tid(), writer->image };
	writer->page->used = 0;
	writer->page->state = MX_PAGE_OPEN;
	return true;
}

/* Where a message of @size can be written, or NULL. */
static MxMessage *make_room(PageWriter *writer, size_t size)
{
	if (!writer->image || writer->image != mx_session.image->start) {
		if (!mx_session_claim_image())
			return NULL;
		writer->image = mx_session.image->start;
		writer->page = NULL;
	}
	if ((!writer->page || writer->used + size > MX_BUFFER_PAGE_BYTES) && !turn_page(writer))
		return NULL;
	return (MxMessage *)(writer->bytes + writer->used);
}

static void publish(PageWriter *writer, MxMessage *message)
{
	int64_t now = mx_now();

	message->time = writer->last_time = now > writer->last_time ? now : writer->last_time + 1;
	writer->used += mx_message_size(message->kind, message->amount);
	atomic_store_explicit(&writer->page->used, writer->used, memory_order_release);
}

static void drop(const MxMessage *message)
{
	mx_session.buffer->dropped++;
	if (message->kind >= MX_MESSAGE_UNSEEN_FREES && message->kind <= MX_MESSAGE_RESIZE)
		mx_session.buffer->lost_free = mx_now();
}

void mx_message_send(MxMessage message)
{
	PageWriter *writer = enter();

	if (!writer) {
		drop(&message);
		return;
	}

	MxMessage *room = make_room(writer, sizeof(message));

	if (room) {
		*room = message;
		publish(writer, room);
	} else if (!mx_session.image->is_foreign) {
		drop(&message);
	}
	leave(writer);
}

void mx_message_send_plain(MxMessageKind kind, uint64_t object)
{
	mx_message_send((MxMessage){ .kind = kind, .object = object });
}

/* A hash may be in any slot of its set, which shares a cache line. */
static _Atomic uint64_t *set_of(uint64_t hash)
{
	return mx_session.image->sent[hash % MX_SENT_SETS];
}

bool mx_message_was_sent(uint64_t hash)
{
	for (int way = 0; way < MX_SENT_WAYS; way++)
		if (set_of(hash)[way] == hash)
			return true;
	return false;
}

static void remember(uint64_t hash, int64_t time)
{
	_Atomic uint64_t *set = set_of(hash);
	int way = 0;

	while (way < MX_SENT_WAYS && set[way])
		way++;
	set[way < MX_SENT_WAYS ? way : time % MX_SENT_WAYS] = hash;
}

/* The @size bytes after the head of @message are written already. */
static uint64_t send_once(PageWriter *writer, MxMessage *message, MxMessageKind kind, uint64_t hash,
			  size_t size)
{
	if (!mx_message_was_sent(hash)) {
		message->kind = kind;
		message->amount = size;
		message->object = hash;
		publish(writer, message);
		remember(hash, writer->last_time);
	}
	return hash;
}

/* Its caller's frames stay as they are while it runs. */
__attribute__((noinline)) static uint64_t send_copy(PageWriter *writer)
{
	const char *sp = __builtin_dwarf_cfa();
	size_t most = MX_BUFFER_PAGE_BYTES - MX_MESSAGE_HEAD - sizeof(MxCopiedStack);
	size_t whole = mx_readable_stack((uintptr_t)sp), size = whole < most ? whole : most;
	MxMessage *message = make_room(writer, MX_MESSAGE_HEAD + sizeof(MxCopiedStack) + size);

	if (!message)
		return 0;

	MxCopiedStack *copy = (MxCopiedStack *)((char *)message + MX_MESSAGE_HEAD);

	*copy = (MxCopiedStack){ (uintptr_t)__builtin_return_address(0), (uintptr_t)sp,
				 *(uintptr_t *)__builtin_frame_address(0) };
	memcpy(copy->bytes, sp, size);
	message->kind = MX_MESSAGE_COPY;
	message->amount = sizeof(*copy) + size;
	publish(writer, message);
	return MX_COPIED_STACK;
}

/* It is unwound into the page, since the program's own stack may have little room. */
static uint64_t send_stack(PageWriter *writer, size_t least_bytes, bool may_copy)
{
	MxMessage *message = make_room(writer, least_bytes);

	if (!message)
		return 0;

	uint64_t *callers = (uint64_t *)((char *)message + MX_MESSAGE_HEAD), hash = ~0U;
	size_t room = (MX_BUFFER_PAGE_BYTES - writer->used - MX_MESSAGE_HEAD) / sizeof(*callers);
	bool is_cut;
	size_t depth = mx_unwind(callers, room, &is_cut);

	if (is_cut && writer->used)
		return send_stack(writer, MX_BUFFER_PAGE_BYTES, may_copy);
	if (may_copy && writer->page - mx_session.buffer->pages < LONG_BACKLOG &&
	    mx_unwind_meets_java(callers, depth))
		return send_copy(writer);
	for (size_t i = 0; i < depth; i++)
		hash = mx_hash_add(hash, callers[i]);
	return send_once(writer, message, MX_MESSAGE_STACK, hash, depth * sizeof(*callers));
}

typedef struct {
	PageWriter *writer;
	uint64_t hash;
} StackSending;

static void send_stack_there(void *context)
{
	StackSending *sending = context;

	sending->hash = send_stack(sending->writer, USUAL_STACK_BYTES, false);
}

/*
 * The stack of a coroutine or a signal handler may have no room for libunwind, so a page of the
 * buffer stands in. A signal meanwhile would take the handler's stack for unused.
 */
static uint64_t send_foreign_stack(PageWriter *writer)
{
	MxTraceBuffer *buffer = mx_session.buffer;
	StackSending sending = { writer, 0 };
	int index = claim_page(buffer);
	uint64_t all = UINT64_MAX, old;

	if (index < 0)
		return 0;
	syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, &old, sizeof(all));
	mx_call_on_stack(&sending, send_stack_there, buffer->bytes[index] + MX_BUFFER_PAGE_BYTES);
	buffer->taken[index / 64] &= ~(UINT64_C(1) << index % 64);
	syscall(SYS_rt_sigprocmask, SIG_SETMASK, &old, NULL, sizeof(old));
	return sending.hash;
}

uint64_t mx_message_send_stack(bool may_copy)
{
	PageWriter *writer = mx_unwind_is_running() ? NULL : enter();
	uint64_t hash = 0;

	if (!writer)
		return 0;
	if (mx_unwind_is_usable())
		hash = mx_readable_stack((uintptr_t)&hash)
			       ? send_stack(writer, USUAL_STACK_BYTES, may_copy)
			       : send_foreign_stack(writer);
	leave(writer);
	return hash;
}

uint64_t mx_message_send_name(uint64_t hash, MxNameFunc write_name, const void *context)
{
	PageWriter *writer = enter();

	if (!writer)
		return 0;

	MxMessage *message = make_room(writer, MX_MESSAGE_HEAD + PATH_MAX);
	char *text = message ? (char *)message + MX_MESSAGE_HEAD : NULL;
	size_t length = text ? write_name(text, context) : 0;

	for (size_t i = 0, of_text = !hash; of_text && i < length; i++)
		hash = mx_hash_add(hash, (unsigned char)text[i]);
	hash = length ? send_once(writer, message, MX_MESSAGE_NAME, hash, length) : 0;
	leave(writer);
	return hash;
}
