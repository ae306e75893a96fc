#include "collect/system/proc.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/system/clock.h"
#include "collect/system/host.h"
#include "common/base/file.h"

#define PF_EXITING 4
#define PF_FORKNOEXEC 0x40
#define STAT_BYTES 1024

/* The id of a process's clock is its pid, inverted, and one of these. */
#define CLOCK_KIND_BITS 3
#define CLOCK_OF_ALL_TICKS 0
#define CLOCK_OF_USER_TICKS 1
#define CLOCK_OF_THREAD 4

/* As numbered in proc(5). */
enum {
	STAT_PARENT = 4,
	STAT_FLAGS = 9,
	STAT_MINOR_FAULTS = 10,
	STAT_MAJOR_FAULTS = 12,
	STAT_USER = 14,
	STAT_SYSTEM = 15,
	STAT_REAPED_USER = 16,
	STAT_REAPED_SYSTEM = 17,
	STAT_THREADS = 20,
	STAT_START = 22,
	STAT_RESIDENT = 24,
	STAT_CODE_END = 27,
	STAT_STACK_START = 28,
	STAT_CPU = 39,
};

static int open_entry(pid_t pid, pid_t tid, const char *name)
{
	char path[64];

	if (tid)
		g_snprintf(path, sizeof(path), "/proc/%d/task/%d/%s", pid, tid, name);
	else
		g_snprintf(path, sizeof(path), "/proc/%d/%s", pid, name);
	return open(path, O_RDONLY | O_CLOEXEC);
}

static bool read_short(int fd, char *text, size_t size)
{
	ssize_t length = pread(fd, text, size - 1, 0);

	text[MAX(length, 0)] = '\0';
	return length > 0;
}

bool mx_proc_read_short(pid_t pid, pid_t tid, const char *name, char *text, size_t size)
{
	mx_autofd int fd = open_entry(pid, tid, name);

	return fd >= 0 && read_short(fd, text, size);
}

static bool read_through(pid_t pid, pid_t tid, const char *name, int *fd, char *text, size_t size)
{
	if (*fd >= 0)
		return read_short(*fd, text, size);
	*fd = open_entry(pid, tid, name);

	bool was_read = read_short(*fd, text, size);

	/* A new descriptor is the lowest that is free. */
	if (*fd > mx_host_descriptor_limit() / 4)
		mx_close(fd);
	return was_read;
}

static bool parse_stat(char *text, MxProcStat *stat)
{
	/* The name may hold anything, even ") ". The state, one letter, follows it. */
	char *name = strchr(text, '('), *at = strrchr(text, ')');
	int64_t field[STAT_CPU + 1], tick = MX_SECOND / sysconf(_SC_CLK_TCK);

	if (!name || !at || strlen(at) < 3)
		return false;

	char state = at[2];

	*at = '\0';
	at += 3;
	for (int i = STAT_PARENT; i <= STAT_CPU; i++)
		field[i] = strtoll(at, &at, 10);
	*stat = (MxProcStat){
		.parent = (pid_t)field[STAT_PARENT],
		.exiting = field[STAT_FLAGS] & PF_EXITING,
		.runnable = state == 'R',
		.stopped = state == 'T' || state == 't',
		.dead = state == 'Z' || state == 'X',
		.forked = field[STAT_FLAGS] & PF_FORKNOEXEC,
		.cpu = (int)field[STAT_CPU],
		.code_end = field[STAT_STACK_START] ? field[STAT_CODE_END] : 0,
		.stack_start = field[STAT_STACK_START],
		.start_ns = field[STAT_START] * tick,
		.reaped_ns = (field[STAT_REAPED_USER] + field[STAT_REAPED_SYSTEM]) * tick,
		.usage = { .user_ns = field[STAT_USER] * tick,
			   .system_ns = field[STAT_SYSTEM] * tick,
			   .resident_bytes = field[STAT_RESIDENT] * getpagesize(),
			   .minor_faults = field[STAT_MINOR_FAULTS],
			   .major_faults = field[STAT_MAJOR_FAULTS],
			   .threads = field[STAT_THREADS] },
	};
	g_strlcpy(stat->name, name + 1, sizeof(stat->name));
	return true;
}

bool mx_proc_stat(pid_t pid, pid_t tid, MxProcStat *stat)
{
	char text[STAT_BYTES];

	return mx_proc_read_short(pid, tid, "stat", text, sizeof(text)) && parse_stat(text, stat);
}

bool mx_proc_stat_through(pid_t pid, pid_t tid, int *fd, MxProcStat *stat)
{
	char text[STAT_BYTES];

	return read_through(pid, tid, "stat", fd, text, sizeof(text)) && parse_stat(text, stat);
}

bool mx_proc_schedule(pid_t pid, pid_t tid, int *fd, MxProcSchedule *schedule)
{
	char text[128], *at;

	if (!read_through(pid, tid, "schedstat", fd, text, sizeof(text)))
		return false;
	schedule->time = strtoll(text, &at, 10);
	schedule->delay = strtoll(at, &at, 10);
	schedule->turns = strtoll(at, NULL, 10);
	return true;
}

int64_t mx_proc_thread_time(pid_t pid, pid_t tid)
{
	mx_autofd int fd = -1;
	MxProcSchedule schedule;

	return mx_proc_schedule(pid, tid, &fd, &schedule) ? schedule.time : -1;
}

int64_t mx_proc_last_run(pid_t pid, pid_t tid, int *fd)
{
	char text[512];
	char *at = read_through(pid, tid, "sched", fd, text, sizeof(text))
			   ? strstr(text, "\nse.exec_start")
			   : NULL;

	if (!at || !(at = strchr(at, ':')))
		return 0;

	int64_t milliseconds = strtoll(at + 1, &at, 10);

	return milliseconds * MX_MILLISECOND + (*at == '.' ? strtoll(at + 1, NULL, 10) : 0);
}

bool mx_proc_tick_times(pid_t pid, MxTickTimes *times)
{
	clockid_t clock = (clockid_t)(~(unsigned)pid << CLOCK_KIND_BITS);

	/* In this order, a tick between the two counts as one of the kernel's. */
	times->user = mx_clock_read(clock | CLOCK_OF_USER_TICKS);
	times->system = mx_clock_read(clock | CLOCK_OF_ALL_TICKS) - times->user;
	return times->user >= 0 && times->system >= 0;
}

int64_t mx_proc_own_ticks(void)
{
	return mx_clock_read(
		(clockid_t)(~0U << CLOCK_KIND_BITS | CLOCK_OF_THREAD | CLOCK_OF_ALL_TICKS));
}

int64_t mx_proc_time(pid_t pid)
{
	clockid_t clock;

	return clock_getcpuclockid(pid, &clock) ? -1 : mx_clock_read(clock);
}

pid_t mx_proc_status_id(pid_t tid, const char *field)
{
	g_autofree char *key = g_strconcat("\n", field, ":", NULL);
	char status[8192];
	char *line = mx_proc_read_short(tid, 0, "status", status, sizeof(status))
			     ? strstr(status, key)
			     : NULL;

	if (!line)
		return 0;
	*strchrnul(line + 1, '\n') = '\0';
	return (pid_t)strtol(strrchr(line, '\t') ?: line, NULL, 10);
}

bool mx_proc_is_own(void)
{
	g_autofree char *status = NULL;
	g_autofree char *line = g_strdup_printf("\nNSpid:\t%d\n", getpid());

	/* The line has a number for each namespace from that of /proc inwards. */
	return g_file_get_contents("/proc/self/status", &status, NULL, NULL) &&
	       (strstr(status, line) || !strstr(status, "\nNSpid:"));
}

pid_t mx_proc_newest_id(void)
{
	mx_autofd int fd = open("/proc/loadavg", O_RDONLY | O_CLOEXEC);
	char text[128];

	read_short(fd, text, sizeof(text));
	return (pid_t)strtol(strrchr(text, ' ') ?: text, NULL, 10);
}

char *mx_proc_read(pid_t pid, const char *name, size_t *size)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
	char *text = NULL;

	g_file_get_contents(path, &text, size, NULL);
	return text;
}

char *mx_proc_map_file(pid_t pid, uint64_t start, uint64_t size)
{
	return g_strdup_printf("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, pid, start, start + size);
}

char **mx_proc_command(pid_t pid)
{
	size_t size = 0;
	g_autofree char *text = mx_proc_read(pid, "cmdline", &size);

	if (!text || !size)
		return NULL;

	g_autoptr(GStrvBuilder) words = g_strv_builder_new();

	for (const char *word = text; word < text + size; word += strlen(word) + 1)
		g_strv_builder_add(words, word);
	return g_strv_builder_end(words);
}

static GArray *list_ids(const char *path)
{
	GArray *ids = g_array_new(FALSE, FALSE, sizeof(pid_t));
	g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);

	for (const char *name; directory && (name = g_dir_read_name(directory));) {
		pid_t id = (pid_t)strtol(name, NULL, 10);

		if (id > 0)
			g_array_append_val(ids, id);
	}
	return ids;
}

GArray *mx_proc_processes(void)
{
	return list_ids("/proc");
}

GArray *mx_proc_threads(pid_t pid)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/task", pid);

	return list_ids(path);
}

pid_t mx_proc_live_thread(pid_t pid)
{
	g_autoptr(GArray) tids = mx_proc_threads(pid);
	MxProcStat stat;

	for (guint i = 0; i < tids->len; i++)
		if (mx_proc_stat(pid, g_array_index(tids, pid_t, i), &stat) && !stat.exiting)
			return g_array_index(tids, pid_t, i);
	return 0;
}

GArray *mx_proc_children_of_thread(pid_t pid, pid_t tid)
{
	GArray *children = g_array_new(FALSE, FALSE, sizeof(pid_t));
	g_autofree char *name = g_strdup_printf("task/%d/children", tid);
	g_autofree char *list = mx_proc_read(pid, name, NULL);
	pid_t child;

	for (char *at = list; at && (child = (pid_t)strtol(at, &at, 10)) > 0;)
		g_array_append_val(children, child);
	return children;
}

GArray *mx_proc_children(pid_t pid)
{
	GArray *children = g_array_new(FALSE, FALSE, sizeof(pid_t));
	g_autoptr(GArray) tids = mx_proc_threads(pid);

	for (guint i = 0; i < tids->len; i++) {
		g_autoptr(GArray) own =
			mx_proc_children_of_thread(pid, g_array_index(tids, pid_t, i));

		g_array_append_vals(children, own->data, own->len);
	}
	return children;
}

bool mx_proc_reap(pid_t pid)
{
	MxProcStat stat;

	/* Waiting for one that lives could take away a stop of ptrace's. */
	if (!mx_proc_stat(pid, 0, &stat) || !mx_proc_has_exited(&stat))
		return false;
	waitpid(pid, NULL, WNOHANG | __WALL);
	return true;
}

GHashTable *mx_proc_id_set(const GArray *ids)
{
	GHashTable *set = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < ids->len; i++)
		g_hash_table_add(set, GINT_TO_POINTER(g_array_index(ids, pid_t, i)));
	return set;
}
