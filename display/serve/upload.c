#include "display/serve/upload.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/error.h"
#include "common/base/text.h"
#include "common/format/layout.h"
#include "common/format/manifest.h"
#include "common/format/merged.h"
#include "common/format/packed.h"
#include "display/serve/directory.h"
#include "display/serve/worker.h"

#define MAX_ACTIVE 8
#define MAX_NAME_BYTES 200
/* Real experiments grow 2 to 5 times as they are unpacked. */
#define MAX_GROWTH 16

typedef struct {
	MxUploads *uploads;
	MxHttpRequest *request;
	char *name;
	MxScratch *scratch;
	char *file; /* called @name, in @scratch */
	MxWorker *worker;
} Upload;

static void free_upload(void *data)
{
	g_autofree Upload *upload = data;

	g_queue_remove(&upload->uploads->active, upload);
	mx_worker_free(upload->worker);
	mx_scratch_free(upload->scratch);
	g_free(upload->name);
	g_free(upload->file);
}

static void cut_suffix(char *name, const char *suffix)
{
	size_t length = strlen(name);

	if (length > strlen(suffix) && !g_ascii_strcasecmp(name + length - strlen(suffix), suffix))
		name[length - strlen(suffix)] = '\0';
}

/* rename() would replace an empty directory, and not all file systems know RENAME_NOREPLACE. */
static char *publish(const Upload *upload, const char *unpacked, GError **error)
{
	g_autofree char *stem = g_strdup(upload->name);

	cut_suffix(stem, MX_SUFFIX_PACKED);
	cut_suffix(stem, ".er");
	for (unsigned number = 1;; number++) {
		g_autofree char *name = number > 1 ? g_strdup_printf("%s-%u.er", stem, number)
						   : g_strconcat(stem, ".er", NULL);
		g_autofree char *path =
			mx_directory_path(upload->uploads->options->directory, name);
		bool is_ours = mkdir(path, 0700) == 0;

		if (!is_ours && errno == EEXIST)
			continue;
		if (is_ours && rename(unpacked, path) == 0)
			return g_steal_pointer(&name);
		mx_fail_errno(error, "cannot create %s", name);
		if (is_ours)
			rmdir(path);
		return NULL;
	}
}

static bool check_manifests(const char *path, GError **error)
{
	g_auto(GStrv) parts = mx_experiment_parts(path, error);

	for (char **part = parts; part && *part; part++) {
		g_autoptr(MxManifest) manifest = mx_manifest_read(*part, error);

		if (!manifest)
			return false;
	}
	return parts;
}

static GBytes *unpack(G_GNUC_UNUSED const char *path, G_GNUC_UNUSED GHashTable *parameters,
		      int *status, void *context)
{
	const Upload *upload = context;
	uint64_t max_upload = upload->uploads->options->max_upload;
	g_autofree char *unpacked = g_strconcat(upload->file, ".er", NULL);
	MxPackLimits limits = MX_PACK_LIMITS;
	g_autoptr(GError) error = NULL;
	g_autofree char *name = NULL;

	limits.bytes = MIN(limits.bytes / MAX_GROWTH, max_upload) * MAX_GROWTH;
	limits.is_shared = upload->uploads->options->share;
	if (mx_unpack(upload->file, unpacked, limits, &error) && check_manifests(unpacked, &error))
		name = publish(upload, unpacked, &error);
	if (name) {
		*status = MHD_HTTP_CREATED;
		return mx_http_json(json_pack("{ss}", "name", name));
	}

	g_autoptr(GString) message = g_string_new(error->message);

	g_string_replace(message, unpacked, upload->name, 0);
	g_string_replace(message, upload->file, upload->name, 0);
	*status = error->domain == G_FILE_ERROR && error->code == G_FILE_ERROR_NOSPC
			  ? MHD_HTTP_INSUFFICIENT_STORAGE
			  : MHD_HTTP_UNPROCESSABLE_CONTENT;
	return mx_http_error(message->str);
}

static void on_received(int failure, void *context)
{
	static const MxWorkerType type = { unpack, free_upload };
	Upload *upload = context;

	if (failure) {
		mx_reply_error(upload->request, MHD_HTTP_INSUFFICIENT_STORAGE,
			       "cannot receive %s: %s", upload->name, g_strerror(failure));
		free_upload(upload);
		return;
	}
	upload->worker = mx_worker_new(&type, upload);
	mx_worker_ask(upload->worker, upload->request);
}

static void start(MxUploads *uploads, MxHttpRequest *request, const char *name)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(MxScratch) scratch = mx_scratch_new(uploads->options->directory, &error);
	g_autofree char *file = scratch ? g_build_filename(scratch->path, name, NULL) : NULL;
	int fd = file ? open(file, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600) : -1;

	if (fd < 0) {
		mx_reply_error(request, MHD_HTTP_INSUFFICIENT_STORAGE, "cannot receive %s: %s",
			       name, error ? error->message : g_strerror(errno));
		return;
	}

	Upload *upload = g_new(Upload, 1);

	*upload = (Upload){
		.uploads = uploads,
		.request = request,
		.name = g_strdup(name),
		.scratch = g_steal_pointer(&scratch),
		.file = g_steal_pointer(&file),
	};
	mx_http_receive(request, fd, on_received, upload);
	g_queue_push_tail(&uploads->active, upload);
}

static bool is_plain_name(const char *name)
{
	g_autofree char *printable = mx_text_printable(name);

	return mx_directory_is_name(name) && strlen(name) <= MAX_NAME_BYTES &&
	       g_str_equal(name, printable);
}

void mx_uploads_take(MxUploads *uploads, MxHttpRequest *request, const char *name)
{
	const char *length = mx_http_header(request, "Content-Length") ?: "";
	uint64_t most = uploads->options->max_upload, size = g_ascii_strtoull(length, NULL, 10);
	g_autofree char *limit = g_format_size_full(most, G_FORMAT_SIZE_IEC_UNITS);

	name = name ?: "upload";
	if (!most)
		mx_reply_error(request, MHD_HTTP_FORBIDDEN, "this server takes no uploads");
	else if (!*length || mx_http_header(request, "Transfer-Encoding"))
		mx_reply_error(request, MHD_HTTP_LENGTH_REQUIRED,
			       "an upload must state its length");
	else if (size > most)
		mx_reply_error(
			request, MHD_HTTP_CONTENT_TOO_LARGE,
			"the file is larger than the limit of %s; mx serve --max-upload raises it",
			limit);
	else if (!size)
		mx_reply_error(request, MHD_HTTP_UNPROCESSABLE_CONTENT, "the file is empty");
	else if (!is_plain_name(name))
		mx_reply_error(request, MHD_HTTP_BAD_REQUEST,
			       "a name has at most %d bytes, no slash, no control character and no "
			       "dot at its start",
			       MAX_NAME_BYTES);
	else if (uploads->active.length >= MAX_ACTIVE)
		mx_reply_error(request, MHD_HTTP_SERVICE_UNAVAILABLE,
			       "%d uploads are under way: try again", MAX_ACTIVE);
	else
		start(uploads, request, name);
}

void mx_uploads_clear(MxUploads *uploads)
{
	for (GList *link = uploads->active.head, *next; link; link = next) {
		next = link->next;
		if (((Upload *)link->data)->worker)
			free_upload(link->data);
	}
}
