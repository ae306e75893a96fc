#include "common/format/manifest.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "common/base/array.h"
#include "common/base/error.h"
#include "common/base/file.h"
#include "common/format/document.h"
#include "common/format/layout.h"
#include "common/format/packed.h"

static const MxMember manifest_members[] = {
	{ "version", NULL, MX_MEMBER_INTEGER, offsetof(MxManifest, version) },
	{ "recorder", NULL, MX_MEMBER_STRING, offsetof(MxManifest, recorder) },
	{ "command", NULL, MX_MEMBER_STRINGS, offsetof(MxManifest, command) },
	{ "directory", NULL, MX_MEMBER_STRING, offsetof(MxManifest, directory) },
	{ "comments", NULL, MX_MEMBER_STRINGS, offsetof(MxManifest, comments) },
	{ "name", "host", MX_MEMBER_STRING, offsetof(MxManifest, host) },
	{ "kernel", "host", MX_MEMBER_STRING, offsetof(MxManifest, kernel) },
	{ "architecture", "host", MX_MEMBER_STRING, offsetof(MxManifest, architecture) },
	{ "cpu_model", "host", MX_MEMBER_STRING, offsetof(MxManifest, cpu_model) },
	{ "cpus", "host", MX_MEMBER_INTEGER, offsetof(MxManifest, cpus) },
	{ "usable_cpus", "host", MX_MEMBER_OPTIONAL_INTEGER, offsetof(MxManifest, usable_cpus) },
	{ "page_size", "host", MX_MEMBER_INTEGER, offsetof(MxManifest, page_size) },
	{ "memory_bytes", "host", MX_MEMBER_INTEGER, offsetof(MxManifest, memory_bytes) },
	{ "monotonic_ns", "clocks", MX_MEMBER_INTEGER, offsetof(MxManifest, monotonic_ns) },
	{ "realtime_ns", "clocks", MX_MEMBER_INTEGER, offsetof(MxManifest, realtime_ns) },
	{ "capture", "settings", MX_MEMBER_STRING, offsetof(MxManifest, capture) },
	{ "interval_ns", "settings", MX_MEMBER_INTEGER, offsetof(MxManifest, interval_ns) },
	{ "stack_bytes", "settings", MX_MEMBER_INTEGER, offsetof(MxManifest, stack_bytes) },
	{ "period_ns", "settings", MX_MEMBER_INTEGER, offsetof(MxManifest, period_ns) },
	{ "kernel_frames", "settings", MX_MEMBER_BOOLEAN, offsetof(MxManifest, kernel_frames) },
	{ "attached", "settings", MX_MEMBER_BOOLEAN, offsetof(MxManifest, attached) },
	{ "follow", "settings", MX_MEMBER_STRING, offsetof(MxManifest, follow) },
	{ "archive", "settings", MX_MEMBER_STRING, offsetof(MxManifest, archive) },
	{ 0 },
};

static const MxMember event_members[] = {
	{ "name", NULL, MX_MEMBER_STRING, offsetof(MxEventType, name) },
	{ "title", NULL, MX_MEMBER_STRING, offsetof(MxEventType, title) },
	{ "unit", NULL, MX_MEMBER_STRING, offsetof(MxEventType, unit) },
	{ 0 },
};

static const MxMember process_members[] = {
	{ "pid", NULL, MX_MEMBER_INTEGER, offsetof(MxProcessInfo, pid) },
	{ "parent", NULL, MX_MEMBER_INTEGER, offsetof(MxProcessInfo, parent) },
	{ "start_ns", NULL, MX_MEMBER_INTEGER, offsetof(MxProcessInfo, start_ns) },
	{ "origin", NULL, MX_MEMBER_STRING, offsetof(MxProcessInfo, origin) },
	{ "name", NULL, MX_MEMBER_STRING, offsetof(MxProcessInfo, name) },
	{ "executable", NULL, MX_MEMBER_STRING, offsetof(MxProcessInfo, executable) },
	{ "command", NULL, MX_MEMBER_STRINGS, offsetof(MxProcessInfo, command) },
	{ 0 },
};

static void clear_event(void *event)
{
	mx_document_clear(event_members, event);
}

MxManifest *mx_manifest_new(void)
{
	MxManifest *manifest = g_new0(MxManifest, 1);

	manifest->version = MX_FORMAT_VERSION;
	manifest->rank = -1;
	manifest->events = mx_array_new(sizeof(MxEventType), clear_event);
	return manifest;
}

unsigned mx_manifest_add_event(MxManifest *manifest, const char *name, const char *title,
			       const char *unit)
{
	MxEventType event = { g_strdup(name), g_strdup(title), g_strdup(unit) };

	g_array_append_val(manifest->events, event);
	return manifest->events->len - 1;
}

void mx_manifest_free(MxManifest *manifest)
{
	if (!manifest)
		return;
	mx_document_clear(manifest_members, manifest);
	g_array_unref(manifest->events);
	mx_schema_free(manifest->schema);
	g_free(manifest);
}

GBytes *mx_manifest_to_json(const MxManifest *manifest)
{
	json_auto_t *document = json_pack("{ss}", "format", MX_FORMAT_NAME);
	json_t *events = json_array();

	mx_document_set(document, manifest_members, manifest);
	if (manifest->rank >= 0)
		json_object_set_new(document, "rank", json_integer(manifest->rank));
	for (guint i = 0; i < manifest->events->len; i++) {
		json_t *event = json_object();

		mx_document_set(event, event_members,
				&g_array_index(manifest->events, MxEventType, i));
		json_array_append_new(events, event);
	}
	json_object_set_new(document, "events", events);
	json_object_set_new(document, "records", mx_schema_to_json());
	return mx_document_dump(document);
}

static bool has_format(const json_t *document, const char *name)
{
	return !g_strcmp0(json_string_value(json_object_get(document, "format")), name);
}

static json_t *load_from_directory(const char *directory, GError **error)
{
	g_autofree char *path = g_build_filename(directory, MX_PATH_MANIFEST, NULL);
	struct stat status;

	if (stat(directory, &status) < 0) {
		mx_fail_errno(error, "cannot open the experiment %s", directory);
		return NULL;
	}

	int cause = stat(path, &status) < 0 ? errno : 0;

	if (cause == ENOENT || cause == ENOTDIR) {
		mx_fail(error, MX_ERROR_CORRUPT, "%s is not an mx experiment: it has no %s",
			directory, MX_PATH_MANIFEST);
		return NULL;
	}
	if (cause == EACCES) {
		mx_fail_errno(
			error,
			"cannot open the experiment %s, which its owner has not shared (--share)",
			directory);
		return NULL;
	}
	return mx_document_load(path, error);
}

json_t *mx_manifest_load(const char *directory, GError **error)
{
	json_auto_t *document = mx_is_packed(directory) ? mx_packed_load_manifest(directory, error)
							: load_from_directory(directory, error);

	if (document && !has_format(document, MX_FORMAT_NAME) &&
	    !has_format(document, MX_FORMAT_MERGED)) {
		mx_fail(error, MX_ERROR_CORRUPT,
			"%s is not an mx experiment: its format is not '%s'", directory,
			MX_FORMAT_NAME);
		return NULL;
	}
	return json_incref(document);
}

bool mx_is_experiment(const char *directory)
{
	json_auto_t *document = mx_manifest_load(directory, NULL);

	return document;
}

bool mx_can_name_experiment(const char *path)
{
	g_autofree char *last = g_path_get_basename(path);

	return last[strspn(last, "./")];
}

bool mx_is_being_recorded(const char *directory)
{
	mx_autofd int fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	return fd >= 0 && mx_is_experiment(directory) && flock(fd, LOCK_SH | LOCK_NB) < 0 &&
	       errno == EWOULDBLOCK;
}

static bool fill_manifest(MxManifest *manifest, const json_t *document, GError **error)
{
	const json_t *events = json_object_get(document, "events");
	const json_t *rank = json_object_get(document, "rank");

	if (!mx_document_get(document, manifest_members, manifest, error))
		return false;
	if (manifest->version < 1)
		return mx_fail(error, MX_ERROR_CORRUPT, "its version is below 1");
	if (json_is_integer(rank))
		manifest->rank = MAX(json_integer_value(rank), -1);
	if (!json_array_size(events))
		return mx_fail(error, MX_ERROR_CORRUPT, "it lists no events");
	g_array_set_size(manifest->events, json_array_size(events));
	for (guint i = 0; i < manifest->events->len; i++)
		if (!mx_document_get(json_array_get(events, i), event_members,
				     &g_array_index(manifest->events, MxEventType, i), error))
			return false;
	manifest->schema = mx_schema_from_json(json_object_get(document, "records"), error);
	return manifest->schema;
}

MxManifest *mx_manifest_read(const char *directory, GError **error)
{
	json_auto_t *document = mx_manifest_load(directory, error);

	if (!document)
		return NULL;
	if (has_format(document, MX_FORMAT_MERGED)) {
		mx_fail(error, MX_ERROR_USAGE, "%s is a merged experiment, not a single recording",
			directory);
		return NULL;
	}
	int64_t version = json_integer_value(json_object_get(document, "version"));

	if (version > MX_FORMAT_VERSION) {
		mx_fail(error, MX_ERROR_UNSUPPORTED,
			"%s has format version %" PRId64
			" and this mx reads up to %d: use a newer mx",
			directory, version, MX_FORMAT_VERSION);
		return NULL;
	}
	g_autoptr(MxManifest) manifest = mx_manifest_new();

	if (!fill_manifest(manifest, document, error)) {
		g_prefix_error(error, "%s/%s is damaged: ", directory, MX_PATH_MANIFEST);
		return NULL;
	}
	return g_steal_pointer(&manifest);
}

bool mx_process_info_read(MxProcessInfo *info, const char *directory, GError **error)
{
	g_autofree char *path = g_build_filename(directory, MX_PATH_PROCESS, NULL);
	json_auto_t *document = mx_document_load(path, error);

	if (!document)
		return false;
	if (mx_document_get(document, process_members, info, error))
		return true;
	g_prefix_error(error, "%s is damaged: ", path);
	mx_process_info_clear(info);
	return false;
}

GBytes *mx_process_info_to_json(const MxProcessInfo *info)
{
	json_auto_t *document = json_object();

	mx_document_set(document, process_members, info);
	return mx_document_dump(document);
}

void mx_process_info_clear(MxProcessInfo *info)
{
	mx_document_clear(process_members, info);
}
