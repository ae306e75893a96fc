#include "display/serve/length.h"

#include <sys/mman.h>
#include <zip.h>

#include "common/base/file.h"
#include "common/format/layout.h"
#include "common/format/packed.h"
#include "common/format/reader.h"

#define MAX_LOG_BYTES (64 << 20)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_t, zip_discard)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_file_t, zip_fclose)

/* The reader wants a file, so the log is copied to one in memory. */
static int64_t last_time_in_entry(MxReader *reader, zip_t *zip, uint64_t index, int64_t *allowance)
{
	g_autoptr(zip_file_t) file = zip_fopen_index(zip, index, 0);
	mx_autofd int fd = memfd_create(MX_PATH_LOG, MFD_CLOEXEC);
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
	char buffer[1 << 16];

	for (int64_t count; file && (count = zip_fread(file, buffer, sizeof(buffer))) > 0;)
		if ((*allowance -= count) < 0 || !mx_write_all(fd, buffer, count))
			return 0;
	return mx_reader_last_time(reader, path);
}

static int64_t packed_length(MxReader *reader, const char *path)
{
	g_autoptr(zip_t) zip = zip_open(path, ZIP_RDONLY, NULL);
	int64_t length = 0, allowance = MAX_LOG_BYTES;

	for (int64_t i = 0; zip && allowance > 0 && i < zip_get_num_entries(zip, 0); i++) {
		const char *name = zip_get_name(zip, i, ZIP_FL_ENC_RAW) ?: "";

		if (!g_str_equal(name, MX_PATH_LOG) && !g_str_has_suffix(name, "/" MX_PATH_LOG))
			continue;

		int64_t last = last_time_in_entry(reader, zip, i, &allowance);

		length = MAX(length, last);
	}
	return length;
}

int64_t mx_experiment_length(const char *path, char **parts, const MxSchema *schema)
{
	g_autoptr(MxReader) reader = mx_reader_new(schema);
	int64_t length = 0;

	if (mx_is_packed(path))
		return packed_length(reader, path);
	for (char **part = parts; *part; part++) {
		g_autofree char *log = g_build_filename(*part, MX_PATH_LOG, NULL);
		int64_t last = mx_reader_last_time(reader, log);

		length = MAX(length, last);
	}
	return length;
}
