#include "display/archive/copy.h"

#include <fcntl.h>
#include <signal.h>

#include "common/base/checksum_file.h"
#include "common/base/create.h"
#include "common/base/error.h"
#include "common/base/file.h"
#include "common/format/layout.h"
#include "display/archive/store.h"

/* processes/N/threads is three deep. */
#define MAX_DEPTH 8

static const int ending_signals[] = { SIGHUP, SIGINT, SIGTERM };

static void mask_signals(int how)
{
	sigset_t set;
	struct sigaction action;

	sigemptyset(&set);
	/* One that is ignored, as under nohup, would still be seen to wait. */
	for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++)
		if (sigaction(ending_signals[i], NULL, &action) == 0 &&
		    action.sa_handler != SIG_IGN)
			sigaddset(&set, ending_signals[i]);
	sigprocmask(how, &set, NULL);
}

void mx_copy_hold_signals(void)
{
	mask_signals(SIG_BLOCK);
}

void mx_copy_release_signals(void)
{
	mask_signals(SIG_UNBLOCK);
}

bool mx_copy_check_signals(GError **error)
{
	sigset_t waiting;

	sigpending(&waiting);
	for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++)
		if (sigismember(&waiting, ending_signals[i]))
			return mx_fail(error, MX_ERROR_INTERRUPTED, "interrupted");
	return true;
}

typedef struct {
	const char *from, *to;
	MxArchiveStore *store;
} ExperimentCopy;

static bool copy_directory(const ExperimentCopy *copy, const char *inside, unsigned depth,
			   GError **error);

static bool copy_entry(const ExperimentCopy *copy, const char *directory, const char *name,
		       unsigned depth, GError **error)
{
	g_autofree char *inside = g_build_filename(directory, name, NULL);
	g_autofree char *from = g_build_filename(copy->from, inside, NULL);
	g_autofree char *to = g_build_filename(copy->to, inside, NULL);

	if (g_str_equal(inside, MX_PATH_PROVENANCE))
		return true;
	if (g_file_test(from, G_FILE_TEST_IS_SYMLINK))
		return mx_fail(error, MX_ERROR_CORRUPT,
			       "%s is a link, which may lead out of the experiment", from);
	if (g_file_test(from, G_FILE_TEST_IS_DIR)) {
		if (depth == MAX_DEPTH)
			return mx_fail(error, MX_ERROR_CORRUPT, "%s is deeper than the limit of %d",
				       from, MAX_DEPTH);
		if (!mx_create_inner_directories(AT_FDCWD, to))
			return mx_fail_errno(error, "cannot create %s", to);
		return copy_directory(copy, inside, depth + 1, error);
	}

	g_autoptr(GBytes) bytes = mx_map_regular(from, error);

	if (!bytes || !mx_checksum_file_verify(from, bytes, error))
		return false;
	if (!g_str_equal(directory, MX_PATH_ARCHIVE))
		return mx_write_file(to, bytes, error);
	return !mx_store_allows(name) || mx_store_put(copy->store, name, bytes, NULL, error);
}

static bool copy_directory(const ExperimentCopy *copy, const char *inside, unsigned depth,
			   GError **error)
{
	g_autofree char *path = g_build_filename(copy->from, inside, NULL);
	g_autoptr(GDir) entries = g_dir_open(path, 0, error);

	for (const char *name; entries && (name = g_dir_read_name(entries));)
		if (!mx_copy_check_signals(error) || !copy_entry(copy, inside, name, depth, error))
			return false;
	return entries;
}

bool mx_copy_experiment(const char *from, const char *to, GHashTable *known_files, GError **error)
{
	if (!mx_create_inner_directories(AT_FDCWD, to))
		return mx_fail_errno(error, "cannot create %s", to);

	g_autoptr(MxArchiveStore) store = mx_store_open(to, known_files, error);

	return store && copy_directory(&(ExperimentCopy){ from, to, store }, "", 0, error);
}
