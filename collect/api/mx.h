/*
 * Lets a program pause, resume and mark its recording by `mx collect`. There is nothing to link,
 * and without mx the calls do nothing. They may be made from any thread, child or signal handler,
 * and leave errno alone. Each returns 1 if mx has taken the request, and otherwise 0. Spans, at
 * the end of this file, time a thread's requests or iterations.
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
extern int mx_clock_(int clock, long *time) __asm__("clock_gettime");
#ifdef __cplusplus
}
#endif

/* The standard input of mx: the offset that it has served up to, then requests that end in NUL. */
#define MX_CHANNEL_NAME_ "mx-control-1"
#define MX_MAX_BACKLOG_ (1L << 20)
#define MX_MAX_MARK_BYTES 4096

/* The C library hides these calls from strict ISO C, sets errno, and may cancel the thread. */
static __inline__ long mx_call6_(long number, long a, long b, long c, long d, long e, long f)
{
	long result;

	__asm__ __volatile__("mov %5, %%r10\n\tmov %6, %%r8\n\tmov %7, %%r9\n\tsyscall"
			     : "=a"(result)
			     : "0"(number), "D"(a), "S"(b), "d"(c), "rm"(d), "rm"(e), "rm"(f)
			     : "rcx", "r8", "r9", "r10", "r11", "cc", "memory");
	return result;
}

static __inline__ long mx_call_(long number, long a, long b, long c)
{
	return mx_call6_(number, a, b, c, 0, 0, 0);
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

	mx_clock_(1 /* CLOCK_MONOTONIC */, time);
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

/*
 * The standard output of mx is a sparse file with a region for each process that has spans. Its key
 * is the pid and 18 bits of the time.
 */
#define MX_SPAN_FILE_BYTES_ (1L << 62)
#define MX_SPAN_REGION_SHIFT_ 22
#define MX_SPAN_PID_SHIFT_ 18
#define MX_SPAN_SLOTS_ 65536
#define MX_SPAN_NAME_IDS_ 4096
#define MX_SPAN_OF_TASK_ (1UL << 31) /* is added to its TID */
#define MX_MAX_SPAN_NAMES 1000
#define MX_MAX_SPAN_NAME_BYTES 255
#define MX_MAX_SPAN_DEPTH 32

/* @whose is the name's id, shifted by 32 bits, and the TID. @sum is that of the others. */
struct mx_span_slot_ {
	unsigned long number, begin, end, whose, sum;
};

struct mx_span_region_ {
	struct mx_span_slot_ slots[MX_SPAN_SLOTS_];
	char names[MX_SPAN_NAME_IDS_][MX_MAX_SPAN_NAME_BYTES + 1];
};

/* A child of fork() gets this as zeros. */
struct mx_span_process_ {
	long region; /* its address, or a negative number if there can be none */
	long names;
	unsigned long hashes[MX_SPAN_NAME_IDS_];
	char is_written[MX_SPAN_NAME_IDS_];
	unsigned long last_number;
};

struct mx_span_thread_ {
	long region;
	unsigned long tid, depth;
	unsigned long begins[MX_MAX_SPAN_DEPTH];
	unsigned short names[MX_MAX_SPAN_DEPTH];
};

/* All that is linked together shares these. The first is an address, or negative without mx. */
extern long mx_span_process_1_;
extern __thread struct mx_span_thread_ mx_span_thread_1_;
__attribute__((weak, visibility("default"))) long mx_span_process_1_;
__attribute__((weak, visibility("default"))) __thread struct mx_span_thread_ mx_span_thread_1_;

static __inline__ long mx_map_(long size, long fd, long offset)
{
	return mx_call6_(SYS_mmap, 0, size, 3 /* PROT_READ | PROT_WRITE */,
			 fd < 0 ? 0x22 /* MAP_PRIVATE | MAP_ANONYMOUS */ : 1 /* MAP_SHARED */, fd,
			 offset);
}

/* Sets *@place to @mapping, unless another thread has been first. Returns what it has then. */
static __inline__ long mx_publish_(long *place, long mapping, long size)
{
	long first = __sync_val_compare_and_swap(place, 0, mapping);

	if (first && mapping > 0)
		mx_call_(SYS_munmap, mapping, size, 0);
	return first ? first : mapping;
}

__attribute__((cold, unused)) static long mx_span_map_process_(void)
{
	const long size = sizeof(struct mx_span_process_);
	long process = mx_find_recorder_() ? mx_map_(size, -1, 0) : -1;

	if (process > 0 && mx_call_(SYS_madvise, process, size, 18 /* MADV_WIPEONFORK */) < 0) {
		mx_call_(SYS_munmap, process, size, 0);
		process = -1;
	}
	return mx_publish_(&mx_span_process_1_, process, size);
}

__attribute__((cold, unused)) static long mx_span_map_region_(struct mx_span_process_ *process)
{
	const long size = sizeof(struct mx_span_region_);
	char text[40], *end;
	long pid = mx_find_recorder_(), region = -1, fd = -1;
	long key = mx_call_(SYS_getpid, 0, 0, 0) << MX_SPAN_PID_SHIFT_ |
		   mx_now_() / 1000 % (1L << MX_SPAN_PID_SHIFT_);

	end = mx_put_number_(mx_put_text_(text, "spans ", 6), key);
	*end = 0;
	if (mx_send_(pid, text, end + 1 - text, 0))
		fd = mx_call_(SYS_open, mx_path_(text, pid, "/fd/1"),
			      02000002 /* O_RDWR | O_CLOEXEC */, 0);
	if (fd >= 0 && mx_call_(SYS_lseek, fd, 0, 2 /* SEEK_END */) == MX_SPAN_FILE_BYTES_)
		region = mx_map_(size, fd, key << MX_SPAN_REGION_SHIFT_);
	if (fd >= 0)
		mx_call_(SYS_close, fd, 0, 0);
	return mx_publish_(&process->region, region, size);
}

/* The id of @name, which is its place in a hash table; or 0, which is all the others. */
static __inline__ unsigned long mx_span_name_(struct mx_span_process_ *process,
					      struct mx_span_region_ *region, const char *name)
{
	unsigned long hash = 0xcbf29ce484222325UL, id, found;
	long size;

	for (size = 0; name[size] && size < MX_MAX_SPAN_NAME_BYTES; size++)
		hash = (hash ^ (unsigned char)name[size]) * 0x100000001b3UL;
	hash |= 1;
	for (id = hash >> 32;; id++) {
		id %= MX_SPAN_NAME_IDS_;
		id += !id;
		found = __atomic_load_n(&process->hashes[id], __ATOMIC_RELAXED);
		if (!found &&
		    __atomic_load_n(&process->names, __ATOMIC_RELAXED) >= MX_MAX_SPAN_NAMES)
			return 0;
		if (!found && !(found = __sync_val_compare_and_swap(&process->hashes[id], 0, hash)))
			__sync_fetch_and_add(&process->names, 1);
		if (!found || found == hash)
			break;
	}
	/* Whoever has claimed the place may not have got any further. */
	if (!__atomic_load_n(&process->is_written[id], __ATOMIC_ACQUIRE)) {
		while (size--)
			__atomic_store_n(&region->names[id][size], name[size], __ATOMIC_RELAXED);
		__atomic_store_n(&process->is_written[id], 1, __ATOMIC_RELEASE);
	}
	return id;
}

/**
 * Begins a span of this thread, named by the first MX_MAX_SPAN_NAME_BYTES of @name. Spans nest,
 * and those below MX_MAX_SPAN_DEPTH others are left out. Not for signal handlers.
 */
static __inline__ void mx_span_begin(const char *name)
{
	long address = __atomic_load_n(&mx_span_process_1_, __ATOMIC_ACQUIRE), region;
	struct mx_span_process_ *process;
	struct mx_span_thread_ *thread;

	if ((address ? address : (address = mx_span_map_process_())) < 0)
		return;
	process = (struct mx_span_process_ *)address; /* NOLINT(performance-no-int-to-ptr) */
	region = __atomic_load_n(&process->region, __ATOMIC_ACQUIRE);
	if ((region ? region : (region = mx_span_map_region_(process))) < 0)
		return;
	thread = &mx_span_thread_1_;
	if (thread->region != region) {
		thread->region = region;
		thread->tid = (unsigned long)mx_call_(SYS_gettid, 0, 0, 0);
		thread->depth = 0;
	}
	if (thread->depth++ >= MX_MAX_SPAN_DEPTH)
		return;
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	thread->names[thread->depth - 1] = (unsigned short)mx_span_name_(
		process, (struct mx_span_region_ *)region, name ? name : "");
	thread->begins[thread->depth - 1] = (unsigned long)mx_now_();
}

/** Ends the span that this thread has begun last. One from before a fork ends only in the parent.
 */
static __inline__ void mx_span_end(void)
{
	long address = __atomic_load_n(&mx_span_process_1_, __ATOMIC_ACQUIRE);
	struct mx_span_process_ *process;
	struct mx_span_thread_ *thread;
	struct mx_span_slot_ slot;

	if (address <= 0)
		return;
	process = (struct mx_span_process_ *)address; /* NOLINT(performance-no-int-to-ptr) */
	thread = &mx_span_thread_1_;
	if (!thread->depth || --thread->depth >= MX_MAX_SPAN_DEPTH ||
	    thread->region != __atomic_load_n(&process->region, __ATOMIC_RELAXED))
		return;
	slot.end = (unsigned long)mx_now_();
	slot.begin = thread->begins[thread->depth];
	slot.whose = (unsigned long)thread->names[thread->depth] << 32 | thread->tid;
	slot.number = __atomic_add_fetch(&process->last_number, 1, __ATOMIC_RELAXED);
	slot.sum = slot.number + slot.begin + slot.end + slot.whose;
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	((struct mx_span_region_ *)thread->region)->slots[slot.number % MX_SPAN_SLOTS_] = slot;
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

static __inline void mx_span_begin(const char *name)
{
	(void)name;
}

static __inline void mx_span_end(void)
{
}

#endif
#endif
