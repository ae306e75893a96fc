#include "common/format/packed.h"

#include <unistd.h>

#include "common/base/error.h"
#include "common/base/file.h"

static void leave_session(G_GNUC_UNUSED void *context)
{
	setsid();
}

/* No handler runs on SIGKILL, but another process can see a pipe close. */
static bool start_janitor(MxUnpacked *unpacked, GError **error)
{
	const char *command[] = { "/bin/sh", "-c", "read -r nothing; rm -rf -- \"$0\"",
				  unpacked->parent, NULL };

	return g_spawn_async_with_pipes(NULL, (char **)command, (char *[]){ NULL },
					G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
					leave_session, NULL, NULL, &unpacked->lifeline, NULL, NULL,
					error);
}

MxUnpacked *mx_unpacked_new(const char *path, GError **error)
{
	char *parent = g_dir_make_tmp("mx-unpacked-XXXXXX", error);

	if (!parent) {
		g_prefix_error(error, "cannot unpack %s: ", path);
		return NULL;
	}
	g_autoptr(MxUnpacked) unpacked = g_new(MxUnpacked, 1);

	*unpacked = (MxUnpacked){ g_build_filename(parent, "experiment", NULL), parent, -1 };
	return start_janitor(unpacked, error) &&
			       mx_unpack(path, unpacked->directory, MX_PACK_LIMITS, error)
		       ? g_steal_pointer(&unpacked)
		       : NULL;
}

void mx_unpacked_free(MxUnpacked *unpacked)
{
	if (!unpacked)
		return;
	mx_remove_tree(unpacked->parent);
	mx_close(&unpacked->lifeline);
	g_free(unpacked->directory);
	g_free(unpacked->parent);
	g_free(unpacked);
}
