#include "common/format/packed.h"

#include <unistd.h>

#include "common/base/fence.h"
#include "common/base/file.h"
#include "common/format/layout.h"

typedef struct MxUnpackedHome {
	char *directory;
	int remover_pipe;
	unsigned copies;
	char *last_path, *last_copy;
} Home;

static void leave_session(G_GNUC_UNUSED void *context)
{
	setsid();
}

/* No handler runs on SIGKILL, but another process can see a pipe close. */
static bool start_remover(Home *home, GError **error)
{
	const char *command[] = { "/bin/sh", "-c", "read -r nothing; rm -rf -- \"$0\"",
				  home->directory, NULL };

	return g_spawn_async_with_pipes(NULL, (char **)command, (char *[]){ NULL },
					G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
					leave_session, NULL, NULL, &home->remover_pipe, NULL, NULL,
					error);
}

static void clear_home(void *data)
{
	Home *home = data;

	if (home->directory)
		mx_remove_tree(home->directory);
	mx_close(&home->remover_pipe);
	g_free(home->directory);
	g_free(home->last_path);
	g_free(home->last_copy);
}

static bool make_home(Home *home, const char *path, GError **error)
{
	home->remover_pipe = -1;
	home->directory = g_dir_make_tmp("mx-unpacked-XXXXXX", error);
	if (home->directory && start_remover(home, error)) {
		mx_fence_add(home->directory);
		return true;
	}
	g_prefix_error(error, "cannot unpack %s: ", path);
	return false;
}

static bool add_copy(Home *home, const char *path, GError **error)
{
	g_autofree char *copy = g_strdup_printf("%s/%u", home->directory, ++home->copies);

	if (!mx_unpack(path, copy, MX_PACK_LIMITS, error))
		return false;
	g_free(home->last_path);
	g_free(home->last_copy);
	home->last_path = g_strdup(path);
	home->last_copy = g_steal_pointer(&copy);
	return true;
}

static MxUnpacked *unpack_beside(const MxUnpacked *last, const char *path, GError **error)
{
	g_autoptr(MxUnpacked) unpacked = g_new0(MxUnpacked, 1);
	Home *home = unpacked->home = last ? g_rc_box_acquire(last->home) : g_rc_box_new0(Home);

	if (!last && !make_home(home, path, error))
		return NULL;
	if (g_strcmp0(home->last_path, path) && !add_copy(home, path, error))
		return NULL;
	unpacked->directory = g_strdup(home->last_copy);
	return g_steal_pointer(&unpacked);
}

MxUnpacked *mx_unpacked_next(const MxUnpacked *last, const char *path, GError **error)
{
	g_autofree char *file = mx_packed_file(path);
	MxUnpacked *unpacked = unpack_beside(last, file, error);

	if (unpacked && !g_str_equal(file, path)) {
		g_autofree char *number = g_path_get_basename(path), *whole = unpacked->directory;

		unpacked->directory = g_build_filename(whole, MX_PATH_PARTS, number, NULL);
	}
	return unpacked;
}

void mx_unpacked_free(MxUnpacked *unpacked)
{
	if (!unpacked)
		return;
	g_rc_box_release_full(unpacked->home, clear_home);
	g_free(unpacked->directory);
	g_free(unpacked);
}
