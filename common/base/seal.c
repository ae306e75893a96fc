#include "common/base/seal.h"

#include <libdeflate.h>
#include <unistd.h>

#include "common/base/error.h"
#include "common/base/file.h"

static char *seal_path(const char *path)
{
	g_autofree char *directory = g_path_get_dirname(path);
	g_autofree char *name = g_path_get_basename(path);

	return g_strdup_printf("%s/.%s.crc", directory, name);
}

static GBytes *make_seal(GBytes *contents)
{
	size_t size;
	const void *bytes = g_bytes_get_data(contents, &size);
	char *text = g_strdup_printf("%08x\n", libdeflate_crc32(0, bytes, size));

	return g_bytes_new_take(text, strlen(text));
}

void mx_seal(const char *path)
{
	g_autofree char *beside = seal_path(path);
	g_autoptr(GBytes) contents = mx_map_regular(path, NULL);
	g_autoptr(GBytes) seal = contents ? make_seal(contents) : NULL;

	unlink(beside);
	if (seal)
		mx_write_file(beside, seal, NULL);
}

bool mx_seal_check(const char *path, GBytes *contents, GError **error)
{
	g_autofree char *beside = seal_path(path);
	g_autoptr(GBytes) seal = mx_map_regular(beside, NULL);
	g_autoptr(GBytes) actual = seal ? make_seal(contents) : NULL;

	return !seal || g_bytes_equal(seal, actual) ||
	       mx_fail(error, MX_ERROR_CORRUPT, "%s is damaged: its checksum is wrong", path);
}
