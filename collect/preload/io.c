/* The functions that work on descriptors and paths, a row each. */

/* It would define some of them inline. */
#undef _FORTIFY_SOURCE

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "collect/preload/files.h"
#include "collect/preload/next.h"

/* @ending sees the @call and its @result. Only fortified programs get the _chk declarations. */
#define TRACE(type, name, parameters, arguments, descriptor, ending)                               \
	MX_EXPORT type name parameters;                                                            \
	type name parameters                                                                       \
	{                                                                                          \
		MxMessage call = mx_file_begin(descriptor);                                        \
		type result = NEXT(name) arguments;                                                \
                                                                                                   \
		ending;                                                                            \
		return result;                                                                     \
	}

#define ON_FD(type, kind, name, parameters, arguments)                                             \
	TRACE(type, name, parameters, arguments, fd, mx_file_end(call, MX_MESSAGE_##kind, result))
#define READS(...) ON_FD(ssize_t, READ, __VA_ARGS__)
#define RECEIVES(...)                                                                              \
	TRACE(ssize_t, __VA_ARGS__, fd,                                                            \
	      mx_file_end(call, MX_MESSAGE_READ, flags &MSG_PEEK &&result > 0 ? 0 : result))
#define WRITES(...) ON_FD(ssize_t, WRITE, __VA_ARGS__)
#define OTHER(type, ...) ON_FD(type, OTHER, __VA_ARGS__)
#define COPIES(...) TRACE(ssize_t, __VA_ARGS__, out, mx_file_end_copy(call, in, result))
#define REPLACES(old, ...)                                                                         \
	TRACE(int, __VA_ARGS__, fd, mx_file_end(call, MX_MESSAGE_OTHER, result);                   \
	      mx_file_forget(old))
#define BATCH(kind, ...)                                                                           \
	TRACE(int, __VA_ARGS__, fd, mx_file_end(call, MX_MESSAGE_##kind, sum(messages, result)))
#define ON_PATH(directory, opens, ...)                                                             \
	TRACE(int, __VA_ARGS__, MX_NO_DESCRIPTOR,                                                  \
	      mx_file_end_at(call, directory, path, result, opens))
#define OPENS_STREAM(...)                                                                          \
	TRACE(FILE *, __VA_ARGS__, MX_NO_DESCRIPTOR,                                               \
	      mx_file_end_at(call, AT_FDCWD, path, result ? fileno(result) : -1, true))

/* @arguments may name the mode, which the caller gives only with some flags. */
#define OPENS(directory, name, parameters, arguments)                                              \
	MX_EXPORT int name parameters                                                              \
	{                                                                                          \
		va_list rest;                                                                      \
                                                                                                   \
		va_start(rest, flags);                                                             \
                                                                                                   \
		mode_t mode = needs_mode(flags) ? va_arg(rest, mode_t) : 0;                        \
                                                                                                   \
		va_end(rest);                                                                      \
                                                                                                   \
		MxMessage call = mx_file_begin(MX_NO_DESCRIPTOR);                                  \
		int result = NEXT(name) arguments;                                                 \
                                                                                                   \
		mx_file_end_at(call, directory, path, result, true);                               \
		return result;                                                                     \
	}

static bool needs_mode(int flags)
{
	return flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;
}

static ssize_t sum(const struct mmsghdr *messages, int count)
{
	ssize_t bytes = count < 0 ? count : 0;

	for (int i = 0; i < count; i++)
		bytes += messages[i].msg_len;
	return bytes;
}

typedef const struct iovec *IoParts;

/* clang-format off */
READS(read, (int fd, void *to, size_t n), (fd, to, n))
READS(__read_chk, (int fd, void *to, size_t n, size_t room), (fd, to, n, room))
READS(pread, (int fd, void *to, size_t n, off_t at), (fd, to, n, at))
READS(pread64, (int fd, void *to, size_t n, off_t at), (fd, to, n, at))
READS(__pread_chk, (int fd, void *to, size_t n, off_t at, size_t room), (fd, to, n, at, room))
READS(__pread64_chk, (int fd, void *to, size_t n, off_t at, size_t room), (fd, to, n, at, room))
READS(readv, (int fd, IoParts to, int n), (fd, to, n))
READS(preadv, (int fd, IoParts to, int n, off_t at), (fd, to, n, at))
READS(preadv64, (int fd, IoParts to, int n, off_t at), (fd, to, n, at))
READS(preadv2, (int fd, IoParts to, int n, off_t at, int flags), (fd, to, n, at, flags))
READS(preadv64v2, (int fd, IoParts to, int n, off_t at, int flags), (fd, to, n, at, flags))
RECEIVES(recv, (int fd, void *to, size_t n, int flags), (fd, to, n, flags))
RECEIVES(__recv_chk, (int fd, void *to, size_t n, size_t room, int flags), (fd, to, n, room, flags))
RECEIVES(recvfrom, (int fd, void *to, size_t n, int flags, __SOCKADDR_ARG peer, socklen_t *size),
      (fd, to, n, flags, peer, size))
RECEIVES(__recvfrom_chk,
      (int fd, void *to, size_t n, size_t room, int flags, __SOCKADDR_ARG peer, socklen_t *size),
      (fd, to, n, room, flags, peer, size))
RECEIVES(recvmsg, (int fd, struct msghdr *message, int flags), (fd, message, flags))
BATCH(READ, recvmmsg, (int fd, struct mmsghdr *messages, unsigned n, int flags, struct timespec *limit),
      (fd, messages, n, flags, limit))

WRITES(write, (int fd, const void *from, size_t n), (fd, from, n))
WRITES(pwrite, (int fd, const void *from, size_t n, off_t at), (fd, from, n, at))
WRITES(pwrite64, (int fd, const void *from, size_t n, off_t at), (fd, from, n, at))
WRITES(writev, (int fd, IoParts from, int n), (fd, from, n))
WRITES(pwritev, (int fd, IoParts from, int n, off_t at), (fd, from, n, at))
WRITES(pwritev64, (int fd, IoParts from, int n, off_t at), (fd, from, n, at))
WRITES(pwritev2, (int fd, IoParts from, int n, off_t at, int flags), (fd, from, n, at, flags))
WRITES(pwritev64v2, (int fd, IoParts from, int n, off_t at, int flags), (fd, from, n, at, flags))
WRITES(send, (int fd, const void *from, size_t n, int flags), (fd, from, n, flags))
WRITES(sendto, (int fd, const void *from, size_t n, int flags, __CONST_SOCKADDR_ARG peer, socklen_t size),
       (fd, from, n, flags, peer, size))
WRITES(sendmsg, (int fd, const struct msghdr *message, int flags), (fd, message, flags))
BATCH(WRITE, sendmmsg, (int fd, struct mmsghdr *messages, unsigned n, int flags), (fd, messages, n, flags))

COPIES(sendfile, (int out, int in, off_t *at, size_t n), (out, in, at, n))
COPIES(sendfile64, (int out, int in, off_t *at, size_t n), (out, in, at, n))
COPIES(splice, (int in, off_t *from, int out, off_t *to, size_t n, unsigned flags),
       (in, from, out, to, n, flags))
COPIES(copy_file_range, (int in, off_t *from, int out, off_t *to, size_t n, unsigned flags),
       (in, from, out, to, n, flags))

OTHER(off_t, lseek, (int fd, off_t to, int whence), (fd, to, whence))
OTHER(off_t, lseek64, (int fd, off_t to, int whence), (fd, to, whence))
OTHER(int, fsync, (int fd), (fd))
OTHER(int, fdatasync, (int fd), (fd))
OTHER(int, ftruncate, (int fd, off_t n), (fd, n))
OTHER(int, ftruncate64, (int fd, off_t n), (fd, n))
OTHER(int, fallocate, (int fd, int how, off_t at, off_t n), (fd, how, at, n))
OTHER(int, fallocate64, (int fd, int how, off_t at, off_t n), (fd, how, at, n))
OTHER(int, flock, (int fd, int how), (fd, how))
REPLACES(fd, close, (int fd), (fd))
REPLACES(to, dup2, (int fd, int to), (fd, to))
REPLACES(to, dup3, (int fd, int to, int flags), (fd, to, flags))

OPENS(AT_FDCWD, open, (const char *path, int flags, ...), (path, flags, mode))
OPENS(AT_FDCWD, open64, (const char *path, int flags, ...), (path, flags, mode))
OPENS(in, openat, (int in, const char *path, int flags, ...), (in, path, flags, mode))
OPENS(in, openat64, (int in, const char *path, int flags, ...), (in, path, flags, mode))
ON_PATH(AT_FDCWD, true, __open_2, (const char *path, int flags), (path, flags))
ON_PATH(AT_FDCWD, true, __open64_2, (const char *path, int flags), (path, flags))
ON_PATH(in, true, __openat_2, (int in, const char *path, int flags), (in, path, flags))
ON_PATH(in, true, __openat64_2, (int in, const char *path, int flags), (in, path, flags))
ON_PATH(AT_FDCWD, true, creat, (const char *path, mode_t mode), (path, mode))
ON_PATH(AT_FDCWD, true, creat64, (const char *path, mode_t mode), (path, mode))
OPENS_STREAM(fopen, (const char *path, const char *how), (path, how))
OPENS_STREAM(fopen64, (const char *path, const char *how), (path, how))
OPENS_STREAM(freopen, (const char *path, const char *how, FILE *stream), (path, how, stream))
OPENS_STREAM(freopen64, (const char *path, const char *how, FILE *stream), (path, how, stream))

ON_PATH(AT_FDCWD, false, mkdir, (const char *path, mode_t mode), (path, mode))
ON_PATH(AT_FDCWD, false, rmdir, (const char *path), (path))
ON_PATH(AT_FDCWD, false, unlink, (const char *path), (path))
ON_PATH(in, false, unlinkat, (int in, const char *path, int flags), (in, path, flags))
ON_PATH(AT_FDCWD, false, rename, (const char *path, const char *to), (path, to))
ON_PATH(in, false, renameat, (int in, const char *path, int into, const char *to), (in, path, into, to))
/* clang-format on */
