#include "collect/preload/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "collect/preload/messages.h"
#include "collect/preload/next.h"

#define DESCRIPTORS "/proc/thread-self/fd/"

typedef struct {
	int directory;
	const char *path;
} FilePath;

/* The printf family is not for signal handlers. */
static char *put_number(char *text, unsigned number)
{
	if (number >= 10)
		text = put_number(text, number / 10);
	*text++ = (char)('0' + number % 10);
	*text = '\0';
	return text;
}

static size_t write_descriptor(char *text, const void *context)
{
	char link[sizeof(DESCRIPTORS) + 16] = DESCRIPTORS;
	int fd = *(const int *)context;

	put_number(link + strlen(DESCRIPTORS), fd);

	ssize_t length = readlink(fd == AT_FDCWD ? "/proc/thread-self/cwd" : link, text, PATH_MAX);

	return length > 0 ? length : put_number(stpcpy(text, "descriptor "), fd) - text;
}

static size_t write_path(char *text, const void *context)
{
	const FilePath *where = context;
	const char *path = where->path;
	size_t length = *path == '/' ? 0 : write_descriptor(text, &where->directory);

	if (length && length < PATH_MAX && text[length - 1] != '/')
		text[length++] = '/';
	while (path[0] == '.' && path[1] == '/')
		path += 2;

	size_t rest = strnlen(path, PATH_MAX - length);

	memcpy(text + length, path, rest);
	return length + rest;
}

static _Atomic uint32_t *changes_of(int fd)
{
	return &mx_session.image->changes[(unsigned)fd % MX_DESCRIPTOR_SLOTS];
}

/*
 * The inode tells of changes that the library does not see, as by close_range() or a vfork child,
 * and the count tells apart files that have had the same inode.
 */
static uint64_t name_descriptor(int fd)
{
	int saved = errno;
	struct stat status;
	bool is_open = fd >= 0 && !fstat(fd, &status);

	errno = saved;
	if (!is_open)
		return 0;

	uint64_t hash = mx_hash_add(mx_hash_add(mx_hash_add(1, status.st_dev), status.st_ino),
				    (uint64_t)*changes_of(fd) << 32 | (unsigned)fd);

	return mx_message_was_sent(hash) ? hash : mx_message_send_name(hash, write_descriptor, &fd);
}

MxMessage mx_file_begin(int fd)
{
	if (!mx_session_wants(MX_WANT_IO))
		return (MxMessage){ 0 };

	MxMessage call = { .object = name_descriptor(fd), .stack = mx_message_send_stack(true) };

	call.time = mx_now();
	return call;
}

static bool stop_clock(MxMessage *call)
{
	if (!call->time || !mx_session_wants(MX_WANT_IO))
		return false;
	call->duration = mx_now() - call->time;
	return true;
}

static void send_call(MxMessage call, MxMessageKind kind, ssize_t result)
{
	call.kind = result < 0 ? MX_MESSAGE_ERROR : kind;
	call.amount = call.kind == MX_MESSAGE_READ || call.kind == MX_MESSAGE_WRITE ? result : 0;
	mx_message_send(call);
}

void mx_file_end(MxMessage call, MxMessageKind kind, ssize_t result)
{
	if (stop_clock(&call))
		send_call(call, kind, result);
}

void mx_file_end_at(MxMessage call, int directory, const char *path, int result, bool opens)
{
	bool has_opened = opens && result >= 0;

	if (has_opened)
		mx_file_forget(result);
	if (!stop_clock(&call))
		return;
	if (has_opened)
		call.object = name_descriptor(result);
	else if (path && (result >= 0 || errno != EFAULT))
		call.object = mx_message_send_name(0, write_path, &(FilePath){ directory, path });
	send_call(call, MX_MESSAGE_OTHER, result);
}

void mx_file_end_copy(MxMessage call, int source, ssize_t result)
{
	if (!stop_clock(&call))
		return;
	send_call(call, MX_MESSAGE_WRITE, result);
	if (result >= 0)
		send_call((MxMessage){ .object = name_descriptor(source), .stack = call.stack },
			  MX_MESSAGE_READ, result);
}

void mx_file_forget(int fd)
{
	if (mx_session.buffer)
		++*changes_of(fd);
}
