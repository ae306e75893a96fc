#include "collect/probe/calls/tracefs.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/mount.h>
#include <unistd.h>

#include "collect/system/namespace.h"
#include "common/base/error.h"
#include "common/base/file.h"

#define USUAL_PLACE "/sys/kernel/tracing"
#define DEFINITIONS "uprobe_events"

struct MxTracefs {
	int root, definitions;
	char *group;
	unsigned tracepoints;
};

/* A mount that is attached nowhere is seen by nobody else, and goes with its descriptor. */
static int open_root(void)
{
	if (access(USUAL_PLACE "/" DEFINITIONS, W_OK) == 0)
		return open(USUAL_PLACE, O_PATH | O_CLOEXEC);

	mx_autofd int context = fsopen("tracefs", FSOPEN_CLOEXEC);

	if (context < 0 || fsconfig(context, FSCONFIG_CMD_CREATE, NULL, NULL, 0) < 0)
		return -1;
	return fsmount(context, FSMOUNT_CLOEXEC, 0);
}

static char *read_file(const MxTracefs *tracefs, const char *name, GError **error)
{
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d/%s", tracefs->root, name);
	char *text = NULL;

	g_file_get_contents(path, &text, NULL, error);
	return text;
}

G_GNUC_PRINTF(2, 3)
static bool order(const MxTracefs *tracefs, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);

	g_autofree char *line = g_strdup_vprintf(format, arguments);

	va_end(arguments);
	return mx_write_all(tracefs->definitions, line, strlen(line));
}

/* A pid means something only in its namespace. */
static char *name_groups(void)
{
	return g_strdup_printf("mx_%" PRIu64 "_", mx_pid_namespace());
}

static void remove_orphans(const MxTracefs *tracefs, const char *groups)
{
	g_autofree char *text = read_file(tracefs, DEFINITIONS, NULL);
	g_auto(GStrv) lines = g_strsplit(text ?: "", "\n", 0);

	for (char **line = lines; *line; line++) {
		char *name = *line + strlen("p:");

		if (!g_str_has_prefix(*line, "p:") || !g_str_has_prefix(name, groups))
			continue;

		pid_t owner = (pid_t)strtol(name + strlen(groups), NULL, 10);

		if (owner == getpid() || (kill(owner, 0) < 0 && errno == ESRCH))
			order(tracefs, "-:%.*s\n", (int)strcspn(name, " "), name);
	}
}

MxTracefs *mx_tracefs_open(GError **error)
{
	MxTracefs tracefs = { .root = open_root() };
	g_autofree char *groups = name_groups();

	/* Truncating would remove everybody's definitions. */
	tracefs.definitions = tracefs.root < 0 ? -1
					       : openat(tracefs.root, DEFINITIONS,
							O_WRONLY | O_APPEND | O_CLOEXEC);
	if (tracefs.definitions < 0) {
		mx_fail(error, MX_ERROR_UNSUPPORTED, "--count needs uprobes, which %s",
			errno == EPERM || errno == EACCES
				? "take root, and in a container CAP_SYS_ADMIN"
				: "this kernel lacks");
		mx_close(&tracefs.root);
		return NULL;
	}
	tracefs.group = g_strdup_printf("%s%d", groups, getpid());
	remove_orphans(&tracefs, groups);
	return g_memdup2(&tracefs, sizeof(tracefs));
}

void mx_tracefs_begin(MxTracefs *tracefs)
{
	tracefs->tracepoints++;
}

bool mx_tracefs_add(MxTracefs *tracefs, int fd, uint64_t offset, unsigned site, GError **error)
{
	return order(tracefs,
		     "p:%s/calls_%u /proc/self/fd/%d:0x%" PRIx64 " "
		     "back=" MX_UPROBE_RETURN_ADDRESS ":u64 " MX_SITE_FIELD "=\\%u:u32\n",
		     tracefs->group, tracefs->tracepoints, fd, offset, site) ||
	       mx_fail_errno(error, "cannot define a uprobe");
}

bool mx_tracefs_end(MxTracefs *tracefs, uint64_t *id, GError **error)
{
	g_autofree char *name =
		g_strdup_printf("events/%s/calls_%u/id", tracefs->group, tracefs->tracepoints);
	g_autofree char *text = read_file(tracefs, name, error);

	return text && g_ascii_string_to_unsigned(g_strchomp(text), 10, 1, UINT32_MAX, id, error);
}

bool mx_tracefs_decode(const MxPerfRecord *record, MxCallPoint *point, uint32_t *site)
{
	MxCursor body = record->body, skipped;

	/* The size, and the fields that every tracepoint has. */
	return mx_cursor_take(&body, sizeof(uint32_t) + sizeof(uint64_t), &skipped) &&
	       mx_cursor_copy(&body, point, sizeof(*point)) &&
	       mx_cursor_copy(&body, site, sizeof(*site));
}

void mx_tracefs_close(MxTracefs *tracefs)
{
	for (unsigned i = 1; i <= tracefs->tracepoints; i++)
		order(tracefs, "-:%s/calls_%u\n", tracefs->group, i);
	mx_close(&tracefs->definitions);
	mx_close(&tracefs->root);
	g_free(tracefs->group);
	g_free(tracefs);
}
