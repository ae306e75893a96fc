#include "display/serve/api.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "common/base/error.h"
#include "common/base/fence.h"
#include "common/base/file.h"
#include "display/load/group.h"
#include "display/query/sources.h"
#include "display/serve/directory.h"
#include "display/serve/worker.h"
#include "display/shell/open.h"
#include "display/web/web.h"

/* Following a long recording takes at most one part in this many of a CPU. */
#define LOAD_SHARE 4
/* Workers that are busy are not closed, so there may be this many more than the limit. */
#define MAX_EXTRA 4

struct MxApiWorkers {
	const MxServeOptions *options;
	GQueue open; /* ApiWorker; the one used last is first */
};

typedef struct {
	MxApiWorkers *workers;
	MxWorker *worker;
	GStrv names;
	MxScratch *scratch; /* if one of them is packed */

	/* These are set only in the worker. */
	MxWeb *web;
	MxExperimentStat stats[MX_MAX_VIEWED]; /* from just before @web was loaded */
	int64_t next_load; /* the monotonic time from which a recording may be loaded again */
} ApiWorker;

/* That is where the loader unpacks. */
static void use_scratch(const MxScratch *scratch)
{
	g_autofree char *path = mx_path_resolve(scratch->path);

	g_setenv("TMPDIR", path, TRUE);
}

/* The page shows what is missing, and a live recording would repeat it here at every load. */
static bool open_silently(MxShell *shell, const GPtrArray *paths, GError **error)
{
	mx_autofd int saved = dup(STDERR_FILENO);
	mx_autofd int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);

	dup2(nowhere, STDERR_FILENO);

	bool is_open = mx_shell_open(shell, paths, error);

	dup2(saved, STDERR_FILENO);
	return is_open;
}

static MxWeb *load(const ApiWorker *api, const GPtrArray *paths, GError **error)
{
	g_autoptr(MxShell) shell = mx_shell_new();

	/* The loader also takes a group file, which lists paths. */
	for (guint i = 0; i < paths->len; i++)
		if (mx_is_group(paths->pdata[i])) {
			mx_fail(error, MX_ERROR_USAGE,
				"%s is a group; mx merge makes one experiment of it",
				(char *)paths->pdata[i]);
			return NULL;
		}
	if (!open_silently(shell, paths, error))
		return NULL;
	if (!mx_shell_read_settings(shell, error)) {
		if (!*error)
			mx_fail(error, MX_ERROR_USAGE,
				"a setting in .mxrc failed; mx serve has printed which");
		return NULL;
	}
	mx_source_paths_allow(mx_source_paths(shell->analysis),
			      (const char *const *)api->workers->options->allowed->pdata);
	if (paths->len > 1)
		mx_shell_run_line(shell, NULL, "compare on");
	return mx_web_new(g_steal_pointer(&shell),
			  paths->len > 1 ? (const char *[]){ "-compare", "on", NULL } : NULL,
			  (const char *const *)paths->pdata);
}

static bool refresh(ApiWorker *api, GError **error)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(0, g_free, TRUE);
	MxExperimentStat stats[MX_MAX_VIEWED] = { 0 };
	int64_t start = g_get_monotonic_time();
	bool is_recording = false;

	if (!api->web && api->scratch)
		use_scratch(api->scratch);
	for (unsigned i = 0; api->names[i]; i++) {
		g_ptr_array_add(paths,
				mx_directory_path(api->workers->options->directory, api->names[i]));
		if (!mx_experiment_stat(paths->pdata[i], &stats[i], error))
			return false;
		is_recording |= stats[i].is_recording;
	}
	if (api->web &&
	    (!memcmp(stats, api->stats, sizeof(stats)) || (is_recording && start < api->next_load)))
		return true;
	g_clear_pointer(&api->web, mx_web_free);
	api->web = load(api, paths, error);
	memcpy(api->stats, stats, sizeof(stats));
	api->next_load = start + LOAD_SHARE * (g_get_monotonic_time() - start);
	return api->web;
}

static GBytes *answer(const char *path, GHashTable *parameters, G_GNUC_UNUSED int *status,
		      void *context)
{
	ApiWorker *api = context;
	const char *name = path + strlen(MX_API_PREFIX);
	g_autoptr(GError) error = NULL;
	/* Between two of these, the numbers on a page all come from the same samples. */
	bool may_reload =
		g_str_equal(name, "about") && !g_hash_table_contains(parameters, "loaded");

	if ((!api->web || may_reload) && !refresh(api, &error))
		return mx_http_error(error->message);
	return mx_web_answer(api->web, name, parameters);
}

static void close_worker(void *data)
{
	g_autofree ApiWorker *api = data;

	mx_worker_free(api->worker);
	mx_scratch_free(api->scratch);
	g_strfreev(api->names);
}

static void trim(MxApiWorkers *workers)
{
	for (GList *link = workers->open.tail, *newer;
	     link && workers->open.length > workers->options->max_open; link = newer) {
		ApiWorker *api = link->data;

		newer = link->prev;
		if (!newer || mx_worker_is_busy(api->worker))
			continue;
		g_queue_delete_link(&workers->open, link);
		close_worker(api);
	}
}

static void on_idle(void *api)
{
	trim(((ApiWorker *)api)->workers);
}

/* Reads no experiment. */
static ApiWorker *open_worker(MxApiWorkers *workers, const char *const *names, GError **error)
{
	static const MxWorkerType type = { answer, on_idle };
	const char *directory = workers->options->directory;
	MxScratch *scratch = NULL;

	for (const char *const *name = names; *name && !scratch; name++) {
		g_autofree char *path = mx_directory_path(directory, *name);

		if (!g_file_test(path, G_FILE_TEST_IS_DIR) &&
		    !(scratch = mx_scratch_new(directory, error))) {
			g_prefix_error(error, "%s must be unpacked, and mx ", *name);
			return NULL;
		}
	}

	ApiWorker *api = g_new(ApiWorker, 1);

	*api = (ApiWorker){ workers, mx_worker_new(&type, api), g_strdupv((char **)names),
			    .scratch = scratch };
	return api;
}

static int compare_names(const void *api, const void *names)
{
	return !g_strv_equal((const char *const *)((const ApiWorker *)api)->names, names);
}

void mx_api_workers_ask(MxApiWorkers *workers, const char *const *names, MxHttpRequest *request)
{
	GList *link = g_queue_find_custom(&workers->open, names, compare_names);
	g_autoptr(GError) error = NULL;

	if (!link && workers->open.length >= workers->options->max_open + MAX_EXTRA) {
		mx_reply_error(request, MHD_HTTP_SERVICE_UNAVAILABLE,
			       "too many experiments are being read at once: try again");
		return;
	}

	ApiWorker *api = link ? link->data : open_worker(workers, names, &error);

	if (error) {
		mx_reply_error(request, MHD_HTTP_OK, "%s", error->message);
		return;
	}
	if (link)
		g_queue_delete_link(&workers->open, link);
	g_queue_push_head(&workers->open, api);
	mx_worker_ask(api->worker, request);
	trim(workers);
}

MxApiWorkers *mx_api_workers_new(const MxServeOptions *options)
{
	return g_memdup2(&(MxApiWorkers){ options, G_QUEUE_INIT }, sizeof(MxApiWorkers));
}

void mx_api_workers_free(MxApiWorkers *workers)
{
	g_queue_clear_full(&workers->open, close_worker);
	g_free(workers);
}
