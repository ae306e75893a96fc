#include "display/source/text.h"

#include <string.h>
#include <unistd.h>

#include "common/base/error.h"
#include "common/base/file.h"
#include "common/base/units.h"

#define BOM "\xef\xbb\xbf"

bool mx_source_check_size(const char *path, uint64_t size, GError **error)
{
	return size <= MX_MAX_SOURCE_BYTES ||
	       mx_fail(error, MX_ERROR_CORRUPT,
		       "%s is larger than the limit of %d MiB for a source", path,
		       MX_MAX_SOURCE_BYTES >> 20);
}

GBytes *mx_source_read_file(const char *path, int64_t *mtime, GError **error)
{
	struct stat status;
	mx_autofd int fd = mx_open_regular(path, &status, error);

	if (fd < 0 || !mx_source_check_size(path, status.st_size, error))
		return NULL;

	/* No more than the stated size: files in /proc state none, and some of them never end. */
	g_autofree char *bytes = g_malloc(status.st_size + 1);
	ssize_t size = 0;

	for (ssize_t count = 1; count && size < status.st_size; size += count) {
		count = TEMP_FAILURE_RETRY(read(fd, bytes + size, status.st_size - size));
		if (count < 0) {
			mx_fail_errno(error, "cannot read %s", path);
			return NULL;
		}
	}
	*mtime = status.st_mtim.tv_sec * MX_SECOND + status.st_mtim.tv_nsec;
	return g_bytes_new_take(g_steal_pointer(&bytes), size);
}

/* A copy without a BOM, in UTF-8 if the BOM was UTF-16's. NULL if it has a NUL. */
static char *decode(GBytes *bytes)
{
	size_t size;
	const char *text = g_bytes_get_data(bytes, &size) ?: "";
	g_autofree char *converted = NULL;

	if (size >= 2 && (!memcmp(text, "\xff\xfe", 2) || !memcmp(text, "\xfe\xff", 2)))
		text = converted =
			g_convert(text, (gssize)size, "UTF-8", "UTF-16", NULL, &size, NULL);
	if (!text || memchr(text, 0, size))
		return NULL;

	size_t skipped = size >= strlen(BOM) && !memcmp(text, BOM, strlen(BOM)) ? strlen(BOM) : 0;

	return g_strndup(text + skipped, size - skipped);
}

/* C, Java and Python all end a line at LF, CRLF or a lone CR. */
static GPtrArray *split(char *text)
{
	GPtrArray *lines = g_ptr_array_new();

	while (*text && lines->len <= MX_MAX_SOURCE_LINES) {
		char *end = text + strcspn(text, "\r\n");

		g_ptr_array_add(lines, text);
		text = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
		*end = '\0';
	}
	return lines;
}

MxSource *mx_source_new(const char *path, GBytes *bytes, GError **error)
{
	g_autoptr(MxSource) source = g_new0(MxSource, 1);
	char *text = decode(bytes);

	source->path = g_strdup(path);
	source->bytes = bytes;
	if (!text) {
		mx_fail(error, MX_ERROR_CORRUPT, "%s is not text", path);
		return NULL;
	}

	GPtrArray *lines = split(text);

	/* The first line owns the text. */
	source->line_count = lines->len;
	if (!lines->len)
		g_ptr_array_add(lines, text);
	source->lines = (char **)g_ptr_array_free(lines, FALSE);
	if (source->line_count > MX_MAX_SOURCE_LINES) {
		mx_fail(error, MX_ERROR_CORRUPT, "%s has more lines than the limit of %d", path,
			MX_MAX_SOURCE_LINES);
		return NULL;
	}
	return g_steal_pointer(&source);
}

static bool has_checksum_as(const MxSource *source, const char *checksum, const char *start,
			    const char *line_end)
{
	g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
	size_t size;
	const char *bytes = g_bytes_get_data(source->bytes, &size);
	bool ends_in_newline = size && strchr("\r\n", bytes[size - 1]);

	g_checksum_update(sum, (const guchar *)start, -1);
	for (uint32_t i = 0; i < source->line_count; i++) {
		g_checksum_update(sum, (const guchar *)source->lines[i], -1);
		if (ends_in_newline || i + 1 < source->line_count)
			g_checksum_update(sum, (const guchar *)line_end, -1);
	}
	return g_str_equal(g_checksum_get_string(sum), checksum);
}

bool mx_source_has_checksum(const MxSource *source, const char *checksum)
{
	g_autofree char *own = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, source->bytes);
	bool matches = g_str_equal(own, checksum);

	for (unsigned form = 0; !matches && form < 4; form++)
		matches = has_checksum_as(source, checksum, form & 1 ? BOM : "",
					  form & 2 ? "\r\n" : "\n");
	return matches;
}

void mx_source_free(MxSource *source)
{
	if (!source)
		return;
	if (source->lines)
		g_free(source->lines[0]);
	g_free((void *)source->lines);
	g_bytes_unref(source->bytes);
	g_free(source->warning);
	g_free(source->path);
	g_free(source);
}
