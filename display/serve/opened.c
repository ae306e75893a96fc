#include "display/serve/opened.h"

#include "display/serve/viewing.h"

/* Workers that are busy are not closed, so there may be this many more than the limit. */
#define MAX_EXTRA 4

typedef struct {
	MxViewing viewing; /* first, since it is the worker's context */
	MxOpened *opened;
	MxWorker *worker;
} Entry;

struct MxOpened {
	struct event_base *base;
	const MxServeOptions *options;
	GQueue entries; /* the one used last is first */
};

static void free_entry(void *data)
{
	g_autofree Entry *entry = data;

	mx_worker_free(entry->worker);
	mx_viewing_clear(&entry->viewing);
}

static void trim(MxOpened *opened)
{
	for (GList *link = opened->entries.tail, *newer;
	     link && opened->entries.length > opened->options->max_open; link = newer) {
		Entry *entry = link->data;

		newer = link->prev;
		if (!newer || mx_worker_is_busy(entry->worker))
			continue;
		g_queue_delete_link(&opened->entries, link);
		free_entry(entry);
	}
}

static void on_idle(void *entry)
{
	trim(((Entry *)entry)->opened);
}

static Entry *open_entry(MxOpened *opened, const char *const *names, GError **error)
{
	static const MxWorkerType type = { mx_viewing_answer, on_idle };
	g_autofree Entry *entry = g_new0(Entry, 1);

	if (!mx_viewing_init(&entry->viewing, opened->options, names, error))
		return NULL;
	entry->opened = opened;
	entry->worker = mx_worker_new(opened->base, &type, entry);
	return g_steal_pointer(&entry);
}

static int compare_names(const void *entry, const void *names)
{
	return !g_strv_equal((const char *const *)((const Entry *)entry)->viewing.names, names);
}

void mx_opened_ask(MxOpened *opened, const char *const *names, MxHttpRequest *request)
{
	GList *link = g_queue_find_custom(&opened->entries, names, compare_names);
	g_autoptr(GError) error = NULL;

	if (!link && opened->entries.length >= opened->options->max_open + MAX_EXTRA) {
		mx_reply_error(request, HTTP_SERVUNAVAIL,
			       "too many experiments are being read at once: try again");
		return;
	}

	Entry *entry = link ? link->data : open_entry(opened, names, &error);

	if (error) {
		mx_reply_error(request, HTTP_OK, "%s", error->message);
		return;
	}
	if (link)
		g_queue_delete_link(&opened->entries, link);
	g_queue_push_head(&opened->entries, entry);
	mx_worker_ask(entry->worker, request);
	trim(opened);
}

MxOpened *mx_opened_new(struct event_base *base, const MxServeOptions *options)
{
	return g_memdup2(&(MxOpened){ base, options, G_QUEUE_INIT }, sizeof(MxOpened));
}

void mx_opened_free(MxOpened *opened)
{
	g_queue_clear_full(&opened->entries, free_entry);
	g_free(opened);
}
