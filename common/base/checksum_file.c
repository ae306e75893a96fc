#include "common/base/checksum_file.h"

#include <libdeflate.h>
#include <unistd.h>

#include "common/base/error.h"
#include "common/base/file.h"

static char *checksum_path(const char *path)
{
	g_autofree char *directory = g_path_get_dirname(path);
	g_autofree char *name = g_path_get_basename(path);

	return g_strdup_printf("%s/.%s.crc", directory, name);
}

static GBytes *make_checksum(GBytes *contents)
{
	size_t size;
	const void *bytes = g_bytes_get_data(contents, &size);
	char *text = g_strdup_printf("%08x\n", libdeflate_crc32(0, bytes, size));

	return g_bytes_new_take(text, strlen(text));
}

void mx_checksum_file_write(const char *path)
{
	g_autofree char *beside = checksum_path(path);
	g_autoptr(GBytes) contents = mx_map_regular(path, NULL);
	g_autoptr(GBytes) checksum = contents ? make_checksum(contents) : NULL;

	unlink(beside);
	if (checksum)
		mx_write_file(beside, checksum, NULL);
}

bool mx_checksum_file_verify(const char *path, GBytes *contents, GError **error)
{
	g_autofree char *beside = checksum_path(path);
	g_autoptr(GBytes) checksum = mx_map_regular(beside, NULL);
	g_autoptr(GBytes) actual = checksum ? make_checksum(contents) : NULL;

	return !checksum || g_bytes_equal(checksum, actual) ||
	       mx_fail(error, MX_ERROR_CORRUPT, "%s is damaged: its checksum is wrong", path);
}
