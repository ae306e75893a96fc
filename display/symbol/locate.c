#include "display/symbol/locate.h"

#include "common/base/error.h"
#include "common/elf/debuglink.h"
#include "common/format/layout.h"
#include "display/symbol/debuginfod.h"

/* NULL for a name that would lead out of the archive. */
static char *archive_path(const char *experiment, const char *name, const char *suffix)
{
	if (strchr(name, '/') || !name[strspn(name, ".")])
		return NULL;
	return g_strconcat(experiment, "/" MX_PATH_ARCHIVE "/", name, suffix, NULL);
}

static MxImage *open_build(const char *path, const char *build_id)
{
	g_autoptr(MxImage) image = path ? mx_image_open(path, NULL) : NULL;

	return image && !strcmp(image->build_id, build_id) ? g_steal_pointer(&image) : NULL;
}

static bool is_unchanged(const MxImage *image, const MxObjectRecord *object)
{
	if (*object->build_id)
		return !strcmp(image->build_id, object->build_id);
	return (uint64_t)image->status.st_size == object->size &&
	       mx_image_mtime(image) == object->mtime;
}

MxImage *mx_locate_original(const MxObjectRecord *object, GError **error)
{
	if (!g_path_is_absolute(object->path)) {
		mx_fail(error, MX_ERROR_CORRUPT, "%s is not a file", object->path);
		return NULL;
	}
	g_autoptr(MxImage) image = mx_image_open(object->path, error);

	if (image && !is_unchanged(image, object)) {
		mx_fail(error, MX_ERROR_CORRUPT, "%s has changed since it was recorded",
			object->path);
		return NULL;
	}
	return g_steal_pointer(&image);
}

MxImage *mx_locate_object(const MxObjectRecord *object, const char *experiment, GError **error)
{
	g_autofree char *path = archive_path(experiment, object->archive, "");
	g_autoptr(MxImage) copy = open_build(path, object->build_id);
	g_autoptr(GError) problem = NULL;
	GElf_Shdr text;

	/* A copy without sections was cut short or came from memory: the original says more. */
	if (copy && mx_image_section(copy, ".text", &text))
		return g_steal_pointer(&copy);

	MxImage *image = mx_locate_original(object, &problem) ?: g_steal_pointer(&copy);

	if (!image)
		mx_fail(error, MX_ERROR_CORRUPT, "%s, and the experiment has no intact copy of it",
			problem->message);
	return image;
}

static char *path_in(const char *directory, const char *path)
{
	g_autofree char *name = g_path_get_basename(path);

	return g_build_filename(directory, name, NULL);
}

MxImage *mx_locate_debug_file(const MxObjectRecord *object, const char *experiment,
			      const MxImage *image)
{
	g_autofree char *archived = archive_path(experiment, object->archive, MX_SUFFIX_DEBUG);

	return (archived ? mx_debug_file_at(image, archived) : NULL)
		       ?: mx_debug_file_find(image, object->path)
		       ?: mx_debuginfod_fetch(image->build_id, object->path);
}

/* The file that has the last part of @path as its name, beside @object or among the debug files. */
static MxImage *open_moved(const MxObjectRecord *object, const char *path)
{
	g_autofree char *directory = g_path_get_dirname(object->path);
	g_autofree char *beside = path_in(directory, path);
	g_auto(GStrv) roots = mx_debug_roots();
	MxImage *image = mx_image_open(beside, NULL);

	for (char **root = roots; !image && *root; root++) {
		g_autofree char *by_name = path_in(*root, path);
		g_autofree char *in_tree = g_build_filename(*root, path, NULL);

		image = mx_image_open(in_tree, NULL) ?: mx_image_open(by_name, NULL);
	}
	return image;
}

MxImage *mx_locate_package(const MxObjectRecord *object, const char *experiment)
{
	g_autofree char *archived = archive_path(experiment, object->archive, MX_SUFFIX_PACKAGE);
	g_autofree char *path = g_strconcat(object->path, MX_SUFFIX_PACKAGE, NULL);

	return (archived ? mx_image_open(archived, NULL) : NULL) ?: open_moved(object, path);
}

MxImage *mx_locate_split_file(const MxObjectRecord *object, const char *path)
{
	return mx_image_open(path, NULL) ?: open_moved(object, path);
}

MxImage *mx_locate_shared_debug_file(const MxObjectRecord *object, const char *experiment,
				     const char *link, const char *build_id)
{
	g_autofree char *archived = archive_path(experiment, build_id, MX_SUFFIX_DEBUG);
	g_autofree char *directory = g_path_get_dirname(object->path);
	g_autofree char *linked =
		g_build_filename(g_path_is_absolute(link) ? "/" : directory, link, NULL);
	g_auto(GStrv) roots = mx_debug_roots();

	if (!*build_id)
		return NULL;

	MxImage *shared = open_build(archived, build_id) ?: open_build(linked, build_id);

	for (char **root = roots; !shared && *root; root++) {
		g_autofree char *by_id = mx_debug_file_path(*root, build_id);
		g_autofree char *by_name = path_in(*root, link);
		/* Distributions link to .dwz/NAME in the root, by a path that depends on where it
		 * is. */
		g_autofree char *in_tree =
			g_build_filename(*root, strstr(link, "/.dwz/") ?: link, NULL);

		shared = open_build(by_id, build_id) ?: open_build(in_tree, build_id)
				 ?: open_build(by_name, build_id);
	}
	return shared ?: mx_debuginfod_fetch(build_id, link);
}

MxImage *mx_locate_shared_of(const MxImage *image, const MxObjectRecord *object,
			     const char *experiment)
{
	GElf_Shdr section;
	MxCursor bytes;
	const char *link;

	if (!mx_image_section(image, ".gnu_debugaltlink", &section) ||
	    !mx_image_bytes_in_file(image, section.sh_offset, section.sh_size, &bytes) ||
	    !mx_cursor_string(&bytes, &link))
		return NULL;

	g_autofree char *build_id = mx_build_id_text(bytes.at, mx_cursor_left(&bytes));

	return mx_locate_shared_debug_file(object, experiment, link, build_id);
}
