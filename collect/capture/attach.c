#include "collect/capture/attach.h"

#include <errno.h>
#include <unistd.h>

#include "collect/event/maps.h"
#include "collect/system/proc.h"
#include "common/base/error.h"

/* Threads that keep starting inherit their events, so the search need not catch up with them. */
#define MAX_PASSES 4

void mx_attach_add_descendants(GArray *pids)
{
	g_autoptr(GHashTable) seen = mx_proc_id_set(pids);

	g_hash_table_add(seen, GINT_TO_POINTER(getpid()));
	for (guint i = 0; i < pids->len; i++) {
		g_autoptr(GArray) children = mx_proc_children(g_array_index(pids, pid_t, i));

		for (guint j = 0; j < children->len; j++)
			if (g_hash_table_add(seen,
					     GINT_TO_POINTER(g_array_index(children, pid_t, j))))
				g_array_append_val(pids, g_array_index(children, pid_t, j));
	}
}

static GArray *list_tree(pid_t pid, bool descendants)
{
	GArray *tree = g_array_new(FALSE, FALSE, sizeof(pid_t));

	g_array_append_val(tree, pid);
	if (descendants)
		mx_attach_add_descendants(tree);
	return tree;
}

int64_t mx_attach_count_threads(pid_t pid, bool descendants)
{
	g_autoptr(GArray) tree = list_tree(pid, descendants);
	int64_t count = 0;
	MxProcStat stat;

	for (guint i = 0; i < tree->len; i++)
		if (mx_proc_stat(g_array_index(tree, pid_t, i), 0, &stat))
			count += (int64_t)stat.usage.threads;
	return count;
}

static bool refuse(GError **error)
{
	return mx_fail(error, MX_ERROR_USAGE, "it belongs to another user or may not be traced");
}

bool mx_attach_may_watch(pid_t pid, GError **error)
{
	return mx_perf_allows_thread(mx_proc_live_thread(pid)) || refuse(error);
}

static bool watch_threads(MxPerfEvents *events, pid_t pid, bool is_root, GHashTable *seen,
			  GError **error)
{
	g_autoptr(GArray) tids = mx_proc_threads(pid);

	for (guint i = 0; i < tids->len; i++) {
		pid_t tid = g_array_index(tids, pid_t, i);
		g_autoptr(GError) problem = NULL;

		if (!g_hash_table_add(seen, GINT_TO_POINTER(tid)) ||
		    mx_perf_events_watch(events, tid, &problem) || errno == ESRCH)
			continue;
		if (errno != EACCES) {
			g_propagate_error(error, g_steal_pointer(&problem));
			return false;
		}
		if (is_root)
			return refuse(error);
	}
	return true;
}

GArray *mx_attach_watch(MxPerfEvents *events, pid_t pid, GError **error)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

	for (int pass = 1;; pass++) {
		g_autoptr(GArray) tree = list_tree(pid, events->request.descendants);
		guint known = g_hash_table_size(seen);

		for (guint i = 0; i < tree->len; i++)
			if (!watch_threads(events, g_array_index(tree, pid_t, i), i == 0, seen,
					   error))
				return NULL;
		if (((MxPerfKind *)events->kinds->pdata[events->kinds->len - 1])->rings->len <
		    events->cpus->len) {
			mx_fail(error, MX_ERROR_USAGE, "it has exited");
			return NULL;
		}
		if (g_hash_table_size(seen) == known || pass == MAX_PASSES)
			return g_steal_pointer(&tree);
	}
}

static void describe_threads(MxEvent event, MxEventFunc handle, void *context)
{
	g_autoptr(GArray) tids = mx_proc_threads(event.pid);

	event.kind = MX_EVENT_FOUND;
	for (guint i = 0; i < tids->len; i++) {
		MxProcStat stat;

		event.tid = g_array_index(tids, pid_t, i);
		if (!mx_proc_stat(event.pid, event.tid, &stat) || stat.exiting)
			continue;
		event.name = stat.name;
		event.parent_pid = stat.parent;
		handle(&event, context);
	}
}

void mx_attach_describe(const GArray *pids, bool all_watched, int64_t time, MxEventFunc handle,
			void *context)
{
	for (guint i = 0; i < pids->len; i++) {
		pid_t pid = g_array_index(pids, pid_t, i);
		MxEvent event = { .time = time, .pid = pid, .tid = pid };
		g_autofree char *maps = mx_proc_read(mx_proc_live_thread(pid), "maps", NULL);
		g_autoptr(GHashTable) known = NULL;

		/* The maps of a process that this user may not watch can't be read either. */
		if (maps || all_watched)
			describe_threads(event, handle, context);
		if (maps)
			mx_maps_report(event, maps, &known, handle, context);
	}
}
