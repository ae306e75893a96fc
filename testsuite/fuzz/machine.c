/*
 * The input changes files like those of /proc and /sys between readings of the platform recorder.
 * Each line of the material is a file's path and its text, with C escapes.
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>

#include "collect/platform/monitor.h"
#include "common/base/file.h"
#include "common/format/platform.h"
#include "testsuite/fuzz/damage.h"

#define READINGS 3
#define ROOT "root"
#define EXPERIMENT "a.er"

typedef struct {
	char *path, *text;
} File;

/* In place, since the recorder keeps files open. */
static void put(const char *path, const char *text)
{
	mx_autofd int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);

	g_assert_true(mx_write_all(fd, text, strlen(text)));
}

static void *start(const char *material)
{
	GArray *files = g_array_new(FALSE, FALSE, sizeof(File));
	g_autofree char *list = NULL;

	g_assert_true(g_file_get_contents(material, &list, NULL, NULL));
	for (char *rest = g_strchomp(list), *line; (line = strsep(&rest, "\n"));) {
		char *path = g_build_filename(ROOT, strsep(&line, " "), NULL);
		g_autofree char *directory = g_path_get_dirname(path);
		File file = { path, g_strcompress(line) };

		g_mkdir_with_parents(directory, 0777);
		put(file.path, file.text);
		g_array_append_val(files, file);
	}
	return files;
}

static char *change(const MxDamage *damage, const char *text)
{
	const char *number = strpbrk(text + damage->place % strlen(text), G_CSET_DIGITS);
	char *end;

	if (!number || damage->item % 4 == 0)
		return mx_damage_text(damage, text, "max\n");
	while (number > text && g_ascii_isdigit(number[-1]))
		number--;

	uint64_t value = mx_damage_number(damage, g_ascii_strtoull(number, &end, 10), 1);

	return g_strdup_printf("%.*s%" PRIu64 "%s", (int)(number - text), text, value, end);
}

/* With a @reading that is none, it undoes all changes. */
static void put_changes(const GArray *files, MxCursor input, unsigned reading)
{
	MxDamage damage;

	while (mx_damage_next(&input, &damage)) {
		const File *file = &g_array_index(files, File, damage.group % files->len);
		g_autofree char *text = change(&damage, file->text);

		if (reading == READINGS || damage.form % READINGS == reading)
			put(file->path, reading == READINGS ? file->text : text);
	}
}

static int deny_counter(G_GNUC_UNUSED struct perf_event_attr *attributes, G_GNUC_UNUSED int cpu,
			G_GNUC_UNUSED int leader)
{
	errno = EACCES;
	return -1;
}

static void run(void *files, MxCursor input)
{
	const MxMachine machine = { ROOT, deny_counter };

	mkdir(EXPERIMENT, 0777);
	put_changes(files, input, 0);

	MxMonitor *monitor = mx_monitor_new(&machine, EXPERIMENT, MX_SECOND, NULL);

	for (unsigned reading = 0; reading < READINGS; reading++) {
		g_assert_true(mx_monitor_read(monitor, reading * MX_SECOND, NULL));
		put_changes(files, input, reading + 1);
	}
	g_assert_true(mx_monitor_finish(monitor, NULL));

	g_autoptr(MxPlatform) platform = mx_platform_open(EXPERIMENT, NULL);

	g_assert_cmpuint(platform->damaged_bytes, ==, 0);
	mx_remove_tree(EXPERIMENT);
}

const MxFuzzTarget mx_fuzz_machine = { "machine", start, run };
