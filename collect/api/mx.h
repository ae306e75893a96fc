/*
 * Lets a program pause, resume and mark its recording by `mx collect`. There is nothing to link,
 * and without mx the calls do nothing. They may be made from any thread, child or signal handler,
 * and leave errno alone. Each returns 1 if mx has taken the request, and otherwise 0.
 *
 * Define MX_DISABLE to compile them away. Names that end in an underscore are private.
 */
#ifndef MX_H
#define MX_H

#if defined(__linux__) && defined(__x86_64__) && defined(__LP64__) && !defined(MX_DISABLE)

#include <sys/syscall.h>

#ifdef __cplusplus
extern "C" {
#endif
extern char **mx_environment_ __asm__("environ");
#ifdef __cplusplus
}
#endif

/* The standard input of mx: the offset that it has served up to, then requests that end in NUL. */
#define MX_CHANNEL_NAME_ "mx-control-1"
#define MX_MAX_BACKLOG_ (1L << 20)
#define MX_MAX_MARK_BYTES 4096

/* The C library hides these calls from strict ISO C, sets errno, and may cancel the thread. */
static __inline__ long mx_call_(long number, long a, long b, long c)
{
	long result;

	__asm__ __volatile__("xor %%r10d, %%r10d\n\tsyscall"
			     : "=a"(result)
			     : "0"(number), "D"(a), "S"(b), "d"(c)
			     : "rcx", "r10", "r11", "cc", "memory");
	return result;
}

static __inline__ char *mx_put_text_(char *at, const char *text, long most)
{
	while (*text && most-- > 0)
		*at++ = *text++;
	*at = 0;
	return at;
}

static __inline__ char *mx_put_number_(char *at, long number)
{
	char *end = at + 1;
	long rest;

	for (rest = number; rest > 9; rest /= 10)
		end++;
	for (rest = end - at; rest > 0; number /= 10)
		at[--rest] = "0123456789"[number % 10];
	return end;
}

static __inline__ long mx_get_number_(const char *at)
{
	long number = 0;

	while (*at >= '0' && *at <= '9' && number < 1L << 32)
		number = number * 10 + (*at++ - '0');
	return number;
}

static __inline__ long mx_path_(char *path, long pid, const char *name)
{
	mx_put_text_(mx_put_number_(mx_put_text_(path, "/proc/", 6), pid), name, 8);
	return (long)path;
}

static __inline__ long mx_now_(void)
{
	long time[2] = { 0, 0 };

	mx_call_(SYS_clock_gettime, 1 /* CLOCK_MONOTONIC */, (long)time, 0);
	return time[0] * 1000000000 + time[1];
}

/* Sets @state to the letter of that of @pid. Returns its parent, or a negated errno. */
static __inline__ long mx_status_(long pid, char *state)
{
	char path[40], text[128] = "";
	long fd = mx_call_(SYS_open, mx_path_(path, pid, "/stat"), 02000000 /* O_CLOEXEC */, 0);
	long at;

	*state = 'X';
	if (fd < 0)
		return fd;
	at = mx_call_(SYS_read, fd, (long)text, sizeof(text) - 1) - 4;
	mx_call_(SYS_close, fd, 0, 0);
	while (at > 0 && text[at] != ')')
		at--;
	if (at <= 0)
		return 0;
	*state = text[at + 2];
	return mx_get_number_(text + at + 4);
}

static __inline__ int mx_is_recorder_(long pid)
{
	const char wanted[] = "/memfd:" MX_CHANNEL_NAME_ " ";
	char path[40], link[sizeof(wanted)] = "";
	int same = 0;

	mx_call_(SYS_readlink, mx_path_(path, pid, "/fd/0"), (long)link, sizeof(link) - 1);
	while (wanted[same] && link[same] == wanted[same])
		same++;
	return !wanted[same];
}

/* The nearest mx above this process or else the one in MX_PID, or 0. */
static __inline__ long mx_find_recorder_(void)
{
	static int absent;
	const char variable[] = "MX_PID=";
	char state, **entry;
	long pid, exported = 0;

	if (__atomic_load_n(&absent, __ATOMIC_RELAXED))
		return 0;
	for (pid = mx_call_(SYS_getppid, 0, 0, 0); pid > 0; pid = mx_status_(pid, &state))
		if (mx_is_recorder_(pid))
			return pid;
	for (entry = mx_environment_; entry && *entry; entry++) {
		int same = 0;

		while (variable[same] && (*entry)[same] == variable[same])
			same++;
		if (!variable[same])
			exported = mx_get_number_(*entry + same);
	}
	if (exported && mx_is_recorder_(exported))
		return exported;
	__atomic_store_n(&absent, pid != -24 /* EMFILE */, __ATOMIC_RELAXED);
	return 0;
}

static __inline__ long mx_served_(long fd)
{
	long offset = 0;

	mx_call_(SYS_pread64, fd, (long)&offset, sizeof(offset));
	return offset;
}

/* Gives up as soon as mx is stopped or dead, and otherwise after two seconds. */
static __inline__ int mx_await_(long pid, long fd)
{
	const long nap[2] = { 0, 100000 };
	long end = mx_call_(SYS_lseek, fd, 0, 1 /* SEEK_CUR */);
	long deadline = mx_now_() + 2000000000;
	char state = 'R';

	mx_call_(SYS_kill, pid, 17 /* SIGCHLD, which only wakes it */, 0);
	while (mx_served_(fd) < end) {
		if ((state != 'R' && state != 'S' && state != 'D') || mx_now_() > deadline)
			return 0;
		mx_call_(SYS_nanosleep, (long)nap, 0, 0);
		mx_status_(pid, &state);
	}
	return 1;
}

/* Sends the @size bytes of @request to the recorder @pid. */
static __inline__ int mx_send_(long pid, const char *request, long size, int waits)
{
	char path[40];
	unsigned long limit[2] = { 0, 0 };
	long end, fd = -1;
	int taken;

	if (pid)
		fd = mx_call_(SYS_open, mx_path_(path, pid, "/fd/0"),
			      02002002 /* O_RDWR | O_APPEND | O_CLOEXEC */, 0);
	if (fd < 0)
		return 0;
	end = mx_call_(SYS_lseek, fd, 0, 2 /* SEEK_END */);
	/* To write past `ulimit -f` would kill the program. */
	mx_call_(SYS_getrlimit, 1 /* RLIMIT_FSIZE */, (long)limit, 0);
	taken = end > 0 && end - mx_served_(fd) < MX_MAX_BACKLOG_ &&
		(unsigned long)(end + MX_MAX_BACKLOG_) < limit[0] &&
		mx_call_(SYS_write, fd, (long)request, size) == size &&
		(!waits || mx_await_(pid, fd));
	mx_call_(SYS_close, fd, 0, 0);
	return taken;
}

/** Pauses the whole recording, and waits until it is paused. Calls do not nest. */
static __inline__ int mx_pause(void)
{
	return mx_send_(mx_find_recorder_(), "pause", sizeof("pause"), 1);
}

/** Resumes the whole recording, and waits until it runs. */
static __inline__ int mx_resume(void)
{
	return mx_send_(mx_find_recorder_(), "resume", sizeof("resume"), 1);
}

/** Marks this moment with the first MX_MAX_MARK_BYTES of @text, without waiting for mx. */
static __inline__ int mx_mark(const char *text)
{
	char request[MX_MAX_MARK_BYTES + 32], *end = request;
	long pid = text && *text ? mx_find_recorder_() : 0;

	if (!pid)
		return 0;
	end = mx_put_number_(mx_put_text_(end, "mark ", 5), mx_now_());
	end = mx_put_text_(mx_put_text_(end, " ", 1), text, MX_MAX_MARK_BYTES);
	return mx_send_(pid, request, end + 1 - request, 0);
}

#else

static __inline int mx_pause(void)
{
	return 0;
}

static __inline int mx_resume(void)
{
	return 0;
}

static __inline int mx_mark(const char *text)
{
	(void)text;
	return 0;
}

#endif
#endif
