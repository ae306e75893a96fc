#include "display/serve/list.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <zip.h>

#include "common/base/error.h"
#include "common/base/fence.h"
#include "common/base/file.h"
#include "common/base/text.h"
#include "common/base/units.h"
#include "common/format/layout.h"
#include "common/format/manifest.h"
#include "common/format/merged.h"
#include "common/format/packed.h"
#include "common/format/reader.h"
#include "display/serve/directory.h"

#define MAX_COMMAND_SHOWN 2000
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

/* The last time in its logs, without loading or unpacking it; or 0. */
static int64_t find_length(const char *path, char **parts, const MxSchema *schema)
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

static void set_text(json_t *row, const char *key, const char *text)
{
	g_autofree char *cut = g_strndup(text, MAX_COMMAND_SHOWN);
	g_autofree char *printable = mx_text_printable(cut);

	json_object_set_new(row, key, json_string(printable));
}

static bool describe(json_t *row, const char *path, GError **error)
{
	MxExperimentStat totals;

	if (!mx_experiment_stat(path, &totals, error))
		return false;
	json_object_set_new(row, "bytes", json_integer(totals.bytes));
	json_object_set_new(row, "recording", json_boolean(totals.is_recording));

	g_auto(GStrv) parts = mx_experiment_parts(path, error);
	g_autoptr(MxManifest) manifest = parts ? mx_manifest_read(parts[0], error) : NULL;

	if (!manifest)
		return false;

	g_autofree char *command = mx_text_command_line((const char *const *)manifest->command);
	double start = mx_seconds(manifest->realtime_ns);
	double seconds = totals.is_recording
				 ? MAX((double)g_get_real_time() / G_USEC_PER_SEC - start, 0)
				 : mx_seconds(find_length(path, parts, manifest->schema));

	set_text(row, "command", command);
	set_text(row, "host", manifest->host);
	json_object_set_new(row, "start", json_real(start));
	json_object_set_new(row, "seconds", json_real(seconds));
	json_object_set_new(row, "parts", json_integer(g_strv_length(parts)));
	return true;
}

/* NULL for what is no experiment. One that is named like one is listed with its problem. */
static json_t *make_row(const char *path, const char *name)
{
	g_autoptr(GError) error = NULL;

	if (!g_str_has_suffix(name, ".er") && !g_str_has_suffix(name, ".er" MX_SUFFIX_PACKED) &&
	    !mx_is_experiment(path))
		return NULL;

	json_t *row = json_pack("{sb}", "packed", mx_is_packed(path));

	if (json_object_set_new(row, "name", json_string(name)) < 0) {
		set_text(row, "name", name);
		mx_fail(&error, MX_ERROR_UNSUPPORTED, "its name is not UTF-8: rename it");
	}
	if (error || !describe(row, path, &error))
		set_text(row, "problem", error->message);
	return row;
}

/* Going through thousands of processes' files is too slow for every look at the list. */
static char *make_key(const char *path)
{
	static const char *const telling[] = { NULL, MX_PATH_LOG, MX_PATH_ARCHIVE };
	GString *key = g_string_new(path);

	for (size_t i = 0; i < G_N_ELEMENTS(telling); i++) {
		g_autofree char *file = g_build_filename(path, telling[i], NULL);
		struct stat status = { 0 };

		lstat(file, &status);
		g_string_append_printf(key, " %lu %ld.%ld", status.st_ino, status.st_ctim.tv_sec,
				       status.st_ctim.tv_nsec);
	}
	return g_string_free(key, FALSE);
}

static void add_row(const MxExperimentList *listing, const char *name, json_t *rows, json_t *known)
{
	g_autofree char *path = mx_directory_path(listing->options->directory, name);
	g_autofree char *key = make_key(path);
	json_t *row = json_incref(json_object_get(listing->known, key)) ?: make_row(path, name);

	if (!row)
		return;
	if (json_is_false(json_object_get(row, "recording")) && !json_object_get(row, "problem"))
		json_object_set_nocheck(known, key, row);
	json_array_append_new(rows, row);
}

static GBytes *answer(G_GNUC_UNUSED const char *path, G_GNUC_UNUSED GHashTable *parameters,
		      int *status, void *context)
{
	MxExperimentList *listing = context;
	const char *directory = listing->options->directory;
	g_autofree char *real = mx_path_resolve(directory);
	g_autoptr(GError) error = NULL;
	g_autoptr(GDir) entries = g_dir_open(directory, 0, &error);

	if (!entries) {
		*status = MHD_HTTP_INTERNAL_SERVER_ERROR;
		return mx_http_error(error->message);
	}

	json_t *rows = json_array(), *known = json_object();
	json_t *list = json_pack("{sosI}", "experiments", rows, "max_upload",
				 (json_int_t)listing->options->max_upload);

	mx_fence_raise();
	mx_fence_add(real);
	/* The logs of packed experiments are read from memory. */
	mx_fence_add_descriptors();
	for (const char *name; (name = g_dir_read_name(entries));)
		if (mx_directory_serves(listing->options, name))
			add_row(listing, name, rows, known);
	json_decref(listing->known);
	listing->known = known;
	set_text(list, "directory", real);
	return mx_http_json(list);
}

const MxWorkerType mx_list_worker = { .answer = answer };
