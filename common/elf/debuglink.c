#include "common/elf/debuglink.h"

#include <elfutils/libdwelf.h>
#include <string.h>
#include <zlib.h>

#define SYSTEM_DEBUG_ROOT "/usr/lib/debug"

static bool belongs_to(const MxImage *debug, const MxImage *image)
{
	GElf_Word crc;
	size_t size;
	const Bytef *bytes = g_bytes_get_data(debug->bytes, &size);

	/* A link may name the stripped file itself, with the debug file under .debug. */
	if (debug->status.st_ino == image->status.st_ino &&
	    debug->status.st_dev == image->status.st_dev)
		return false;
	if (*image->build_id)
		return !strcmp(debug->build_id, image->build_id);
	return dwelf_elf_gnu_debuglink(image->elf, &crc) && crc == crc32_z(0, bytes, size);
}

MxImage *mx_debug_file_at(const MxImage *image, const char *candidate)
{
	g_autoptr(MxImage) debug = mx_image_open(candidate, NULL);

	return debug && belongs_to(debug, image) ? g_steal_pointer(&debug) : NULL;
}

static MxImage *follow_link(const MxImage *image, const char *root, const char *path,
			    const char *subdirectory)
{
	GElf_Word crc;
	const char *link = dwelf_elf_gnu_debuglink(image->elf, &crc);

	if (!link)
		return NULL;
	g_autofree char *directory = g_path_get_dirname(path);
	g_autofree char *candidate = g_build_filename(root, directory, subdirectory, link, NULL);

	return mx_debug_file_at(image, candidate);
}

MxImage *mx_debug_file_beside(const MxImage *image, const char *path)
{
	return follow_link(image, "", path, ".debug") ?: follow_link(image, "", path, "");
}

char *mx_debug_file_path(const char *root, const char *build_id)
{
	return g_strdup_printf("%s/.build-id/%.2s/%s.debug", root, build_id, build_id + 2);
}

MxImage *mx_debug_file_under(const MxImage *image, const char *path, const char *root)
{
	g_autofree char *by_id =
		*image->build_id ? mx_debug_file_path(root, image->build_id) : NULL;

	return (by_id ? mx_debug_file_at(image, by_id) : NULL)
		       ?: follow_link(image, root, path, "");
}

char **mx_debug_roots(void)
{
	g_autofree char *list =
		g_strconcat(g_getenv("MX_DEBUG_PATH") ?: "", ":" SYSTEM_DEBUG_ROOT, NULL);

	return g_strsplit(list + strspn(list, ":"), ":", -1);
}

MxImage *mx_debug_file_find(const MxImage *image, const char *path)
{
	g_auto(GStrv) roots = mx_debug_roots();
	g_autofree char *name = g_path_get_basename(path);
	MxImage *debug = mx_debug_file_beside(image, path);

	for (char **root = roots; !debug && *root; root++) {
		g_autofree char *moved = g_build_filename(*root, name, NULL);
		g_autofree char *suffixed = g_strconcat(moved, ".debug", NULL);

		debug = mx_debug_file_under(image, path, *root)
				?: mx_debug_file_beside(image, moved)
				?: mx_debug_file_at(image, suffixed)
				?: mx_debug_file_at(image, moved);
	}
	return debug;
}
