#include "display/serve/api-workers.h"

#include "display/serve/api.h"

/* Workers that are busy are not closed, so there may be this many more than the limit. */
#define MAX_EXTRA 4

typedef struct {
	MxApi api; /* first, since it is the worker's context */
	MxApiWorkers *workers;
	MxWorker *worker;
} ApiWorker;

struct MxApiWorkers {
	const MxServeOptions *options;
	GQueue entries; /* the one used last is first */
};

static void free_entry(void *data)
{
	g_autofree ApiWorker *entry = data;

	mx_worker_free(entry->worker);
	mx_api_clear(&entry->api);
}

static void trim(MxApiWorkers *workers)
{
	for (GList *link = workers->entries.tail, *newer;
	     link && workers->entries.length > workers->options->max_open; link = newer) {
		ApiWorker *entry = link->data;

		newer = link->prev;
		if (!newer || mx_worker_is_busy(entry->worker))
			continue;
		g_queue_delete_link(&workers->entries, link);
		free_entry(entry);
	}
}

static void on_idle(void *entry)
{
	trim(((ApiWorker *)entry)->workers);
}

static ApiWorker *open_entry(MxApiWorkers *workers, const char *const *names, GError **error)
{
	static const MxWorkerType type = { mx_api_answer, on_idle };
	g_autofree ApiWorker *entry = g_new0(ApiWorker, 1);

	if (!mx_api_init(&entry->api, workers->options, names, error))
		return NULL;
	entry->workers = workers;
	entry->worker = mx_worker_new(&type, entry);
	return g_steal_pointer(&entry);
}

static int compare_names(const void *entry, const void *names)
{
	return !g_strv_equal((const char *const *)((const ApiWorker *)entry)->api.names, names);
}

void mx_api_workers_ask(MxApiWorkers *workers, const char *const *names, MxHttpRequest *request)
{
	GList *link = g_queue_find_custom(&workers->entries, names, compare_names);
	g_autoptr(GError) error = NULL;

	if (!link && workers->entries.length >= workers->options->max_open + MAX_EXTRA) {
		mx_reply_error(request, MHD_HTTP_SERVICE_UNAVAILABLE,
			       "too many experiments are being read at once: try again");
		return;
	}

	ApiWorker *entry = link ? link->data : open_entry(workers, names, &error);

	if (error) {
		mx_reply_error(request, MHD_HTTP_OK, "%s", error->message);
		return;
	}
	if (link)
		g_queue_delete_link(&workers->entries, link);
	g_queue_push_head(&workers->entries, entry);
	mx_worker_ask(entry->worker, request);
	trim(workers);
}

MxApiWorkers *mx_api_workers_new(const MxServeOptions *options)
{
	return g_memdup2(&(MxApiWorkers){ options, G_QUEUE_INIT }, sizeof(MxApiWorkers));
}

void mx_api_workers_free(MxApiWorkers *workers)
{
	g_queue_clear_full(&workers->entries, free_entry);
	g_free(workers);
}
