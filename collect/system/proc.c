#include "collect/system/proc.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/units.h"

#define PF_EXITING 4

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
};

static bool read_short(pid_t pid, pid_t tid, const char *name, char *text, size_t size)
{
	if (tid)
		g_snprintf(text, size, "/proc/%d/task/%d/%s", pid, tid, name);
	else
		g_snprintf(text, size, "/proc/%d/%s", pid, name);

	mx_autofd int fd = open(text, O_RDONLY | O_CLOEXEC);
	ssize_t length = fd < 0 ? -1 : read(fd, text, size - 1);

	text[MAX(length, 0)] = '\0';
	return length > 0;
}

bool mx_proc_stat(pid_t pid, pid_t tid, MxProcStat *stat)
{
	char text[1024];

	if (!read_short(pid, tid, "stat", text, sizeof(text)))
		return false;

	/* The name may hold anything, even ") ". The state, one letter, follows it. */
	char *name = strchr(text, '('), *at = strrchr(text, ')');
	int64_t field[STAT_RESIDENT + 1], tick = MX_SECOND / sysconf(_SC_CLK_TCK);

	if (!name || !at || strlen(at) < 3)
		return false;
	*at = '\0';
	at += 3;
	for (int i = STAT_PARENT; i <= STAT_RESIDENT; i++)
		field[i] = strtoll(at, &at, 10);
	*stat = (MxProcStat){
		.parent = (pid_t)field[STAT_PARENT],
		.exiting = field[STAT_FLAGS] & PF_EXITING,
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

int64_t mx_proc_thread_time(pid_t pid, pid_t tid)
{
	char text[128];

	return read_short(pid, tid, "schedstat", text, sizeof(text)) ? strtoll(text, NULL, 10) : -1;
}

char *mx_proc_read(pid_t pid, const char *name, size_t *size)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
	char *text = NULL;

	g_file_get_contents(path, &text, size, NULL);
	return text;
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

GArray *mx_proc_children(pid_t pid)
{
	GArray *children = g_array_new(FALSE, FALSE, sizeof(pid_t));
	g_autoptr(GArray) tids = mx_proc_threads(pid);

	for (guint i = 0; i < tids->len; i++) {
		g_autofree char *name =
			g_strdup_printf("task/%d/children", g_array_index(tids, pid_t, i));
		g_autofree char *list = mx_proc_read(pid, name, NULL);
		pid_t child;

		for (char *at = list; at && (child = (pid_t)strtol(at, &at, 10)) > 0;)
			g_array_append_val(children, child);
	}
	return children;
}
