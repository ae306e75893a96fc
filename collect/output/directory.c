#include "collect/output/directory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "collect/system/host.h"
#include "common/base/create.h"
#include "common/base/error.h"
#include "common/base/file.h"
#include "common/format/layout.h"
#include "common/format/provenance.h"

static char *expand(const char *pattern, pid_t pid)
{
	GString *name = g_string_new(NULL);

	for (const char *at = pattern; *at; at++) {
		if (*at != '%' || !at[1] || !strchr("phr%", at[1]))
			g_string_append_c(name, *at);
		else if (*++at == 'p')
			g_string_append_printf(name, "%d", pid);
		else if (*at == 'r')
			g_string_append_printf(name, "%d", (int)MAX(mx_host_rank(), 0));
		else
			g_string_append(name, *at == 'h' ? g_get_host_name() : "%");
	}
	while (name->len > 1 && name->str[name->len - 1] == '/')
		g_string_truncate(name, name->len - 1);
	if (!g_str_has_suffix(name->str, ".er"))
		g_string_append(name, ".er");
	return g_string_free(name, FALSE);
}

static bool exists(const char *path)
{
	return faccessat(AT_FDCWD, path, F_OK, AT_SYMLINK_NOFOLLOW) == 0;
}

/* One past the highest, so that the newest experiment always has the highest number. */
static char *next_default_name(void)
{
	g_autoptr(GDir) directory = g_dir_open(".", 0, NULL);
	unsigned long highest = 0;

	for (const char *name; directory && (name = g_dir_read_name(directory));) {
		char *rest = "";
		unsigned long number =
			g_str_has_prefix(name, "test.") ? strtoul(name + 5, &rest, 10) : 0;

		if (!strcmp(rest, ".er") && number < INT32_MAX)
			highest = MAX(highest, number);
	}
	for (;;) {
		g_autofree char *name = g_strdup_printf("test.%lu.er", ++highest);

		if (!exists(name))
			return g_steal_pointer(&name);
	}
}

/* A recorder holds a lock on its directory. -1 if another has it. */
static int lock_directory(const char *path)
{
	int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK)
		mx_close(&fd);
	return fd;
}

static bool can_replace(const char *path, const MxOutputSettings *settings, GError **error)
{
	mx_autofd int lock = lock_directory(path);

	if (lock < 0 && errno != EWOULDBLOCK && errno != ENOTDIR)
		return mx_fail_errno(error, "cannot open %s", path);
	if (!mx_is_experiment(path))
		return mx_fail(error, MX_ERROR_USAGE, "%s exists and is not an experiment", path);
	if (!settings->replace)
		return mx_fail(error, MX_ERROR_USAGE, "%s exists; -O replaces it", path);
	return lock >= 0 || mx_fail(error, MX_ERROR_USAGE, "%s is still being recorded", path);
}

char *mx_output_choose(const MxOutputSettings *settings, pid_t pid, GError **error)
{
	g_autofree char *path = settings->name ? expand(settings->name, pid) : next_default_name();

	return !settings->name || !exists(path) || can_replace(path, settings, error)
		       ? g_steal_pointer(&path)
		       : NULL;
}

static bool set_aside(MxOutputDirectory *output, GError **error)
{
	g_autofree char *aside = g_strdup_printf("%s.replaced-%08x", output->path, g_random_int());

	if (rename(output->path, aside) < 0)
		return mx_fail_errno(error, "cannot replace %s", output->path);
	output->replaced = g_steal_pointer(&aside);
	return true;
}

bool mx_output_create(MxOutputDirectory *output, const MxOutputSettings *settings, pid_t pid,
		      GError **error)
{
	*output = (MxOutputDirectory){ .lock = -1 };
	if (settings->is_part) {
		output->path = g_strdup(settings->name);
		if (!mx_create_inner_directories(AT_FDCWD, output->path))
			return mx_fail_errno(error, "cannot create %s", output->path);
		output->lock = lock_directory(output->path);
		return true;
	}
	/* Another mx may take a default name first. */
	do {
		g_free(output->path);
		output->path = mx_output_choose(settings, pid, error);
		if (!output->path ||
		    (settings->replace && exists(output->path) && !set_aside(output, error)))
			return false;
		if (mx_create_directory(output->path, settings->share)) {
			output->lock = lock_directory(output->path);
			return true;
		}
	} while (errno == EEXIST && !settings->name);
	mx_fail_errno(error, "cannot create %s", output->path);
	if (output->replaced)
		rename(output->replaced, output->path);
	return false;
}

static void *remove_tree(void *path)
{
	mx_remove_tree(path);
	return NULL;
}

void mx_output_commit(MxOutputDirectory *output)
{
	/* A large experiment takes longer to remove than the rings last. */
	if (output->replaced)
		output->remover = g_thread_new("remove", remove_tree, output->replaced);
}

void mx_output_abandon(MxOutputDirectory *output)
{
	mx_remove_tree(output->path);
	if (output->replaced)
		rename(output->replaced, output->path);
}

void mx_output_clear(MxOutputDirectory *output)
{
	if (output->remover)
		g_thread_join(output->remover);
	mx_close(&output->lock);
	g_free(output->path);
	g_free(output->replaced);
}

/* Which sources were used is in the debug information, which only the analyzer reads. */
void mx_output_archive_sources(MxOutputDirectory *output, const char *which, GPtrArray *warnings)
{
	const char *command[] = { "/proc/self/exe", "archive", "-q", "-s", which, "--",
				  output->path,     NULL };
	g_autoptr(GError) error = NULL;
	int status;

	mx_close(&output->lock);
	if (!g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL,
			  NULL, NULL, &status, &error) ||
	    !g_spawn_check_wait_status(status, &error))
		g_ptr_array_add(warnings, g_strdup_printf("the sources were not archived: %s",
							  error->message));
}

bool mx_output_write_manifest(const char *directory, const MxManifest *manifest, GError **error)
{
	g_autofree char *path = g_build_filename(directory, MX_PATH_MANIFEST, NULL);
	g_autoptr(GBytes) json = mx_manifest_to_json(manifest);

	if (!mx_write_file(path, json, error))
		return false;
	mx_provenance_claim(directory, directory);
	return true;
}
