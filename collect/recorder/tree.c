#include "collect/recorder/tree.h"

void mx_tree_init(MxProcessTree *tree, MxRecording *recording, MxAccounting *accounting,
		  MxFollow follow, pid_t root)
{
	*tree = (MxProcessTree){ .recording = recording,
				 .accounting = accounting,
				 .follow = follow,
				 .root = root,
				 .processes = g_hash_table_new_full(
					 NULL, NULL, NULL, (GDestroyNotify)mx_process_unref),
				 .undecided = g_hash_table_new(NULL, NULL),
				 .family = g_hash_table_new(NULL, NULL) };
}

void mx_tree_clear(MxProcessTree *tree)
{
	g_autoptr(GList) processes = g_hash_table_get_values(tree->processes);

	for (GList *process = processes; process; process = process->next)
		mx_process_stop(process->data, false);
	g_hash_table_unref(tree->processes);
	g_hash_table_unref(tree->undecided);
	g_hash_table_unref(tree->family);
}

static int64_t now(const MxProcessTree *tree)
{
	return tree->recording->round.time;
}

MxLiveProcess *mx_tree_process(const MxProcessTree *tree, pid_t pid)
{
	return g_hash_table_lookup(tree->processes, GINT_TO_POINTER(pid));
}

static MxLiveThread *find_thread(const MxProcessTree *tree, pid_t pid, pid_t tid)
{
	MxLiveProcess *process = mx_tree_process(tree, pid);

	return process ? g_hash_table_lookup(process->threads, GINT_TO_POINTER(tid)) : NULL;
}

static bool follows(const MxProcessTree *tree, pid_t pid, const char *name)
{
	return pid == tree->root ||
	       (tree->follow.descendants &&
		(!tree->follow.only || g_regex_match(tree->follow.only, name, 0, NULL)));
}

bool mx_tree_is_family(const MxProcessTree *tree, pid_t pid)
{
	return !tree->follow.system || pid == tree->root ||
	       g_hash_table_contains(tree->family, GINT_TO_POINTER(pid));
}

bool mx_tree_may_disturb(const MxProcessTree *tree, pid_t pid)
{
	return tree->follow.intrusive || mx_tree_is_family(tree, pid);
}

static bool refuse_write(G_GNUC_UNUSED MxMemory *memory, G_GNUC_UNUSED uint64_t address,
			 G_GNUC_UNUSED const void *bytes, G_GNUC_UNUSED size_t size)
{
	return false;
}

static void end_process(MxProcessTree *tree, pid_t pid)
{
	MxLiveProcess *process = mx_tree_process(tree, pid);

	if (!process)
		return;
	mx_process_stop(process, true);
	g_hash_table_remove(tree->processes, GINT_TO_POINTER(pid));
}

/* Ends the image that @pid had, and starts one if it is to be followed. */
static MxLiveProcess *replace_process(MxProcessTree *tree, pid_t pid, const char *origin,
				      const char *name, const MxLiveProcess *parent)
{
	MxLiveProcess *process = follows(tree, pid, name) ? mx_process_new(tree->recording, pid,
									   origin, name, parent)
							  : NULL;

	end_process(tree, pid);
	if (process && !mx_tree_may_disturb(tree, pid))
		process->target.memory.write = refuse_write;
	if (process)
		g_hash_table_insert(tree->processes, GINT_TO_POINTER(pid), process);
	return process;
}

static void start_thread(MxProcessTree *tree, const MxEvent *event, const char *name)
{
	MxLiveProcess *process = mx_tree_process(tree, event->pid);

	mx_accounting_start(tree->accounting, event,
			    process ? mx_thread_new(process, event->tid, name ?: process->info.name)
				    : NULL,
			    now(tree));
}

void mx_tree_launch(MxProcessTree *tree, char **command)
{
	g_autofree char *name = g_path_get_basename(command[0]);

	replace_process(tree, tree->root, "launch", name, NULL)->info.command = g_strdupv(command);
	start_thread(tree, &(MxEvent){ .pid = tree->root, .tid = tree->root }, name);
	tree->awaits_exec = true;
}

static void note_descent(MxProcessTree *tree, const MxEvent *event)
{
	if (tree->follow.system && event->parent_pid && mx_tree_is_family(tree, event->parent_pid))
		g_hash_table_add(tree->family, GINT_TO_POINTER(event->pid));
	else
		g_hash_table_remove(tree->family, GINT_TO_POINTER(event->pid));
}

static void on_found(MxProcessTree *tree, const MxEvent *event)
{
	if (mx_accounting_state(tree->accounting, event->tid) != MX_TASK_UNKNOWN)
		return;
	if (event->pid == event->tid)
		note_descent(tree, event);
	if (!mx_tree_process(tree, event->pid))
		replace_process(tree, event->pid, "attach", event->name,
				mx_tree_process(tree, event->parent_pid));
	start_thread(tree, event, event->name);
}

static void on_fork(MxProcessTree *tree, const MxEvent *event)
{
	const MxLiveThread *creator = find_thread(tree, event->parent_pid, event->parent_tid);

	/* An attach may have found it first. */
	if (mx_accounting_state(tree->accounting, event->tid) == MX_TASK_RUNNING)
		return;
	if (event->pid != tree->root && !tree->follow.descendants)
		return;
	if (event->pid == event->tid)
		note_descent(tree, event);
	if (event->pid == event->tid && creator) {
		const MxLiveProcess *parent = creator->process;
		MxLiveProcess *child =
			replace_process(tree, event->pid, "fork", parent->info.name, parent);

		if (child)
			mx_process_inherit(child, parent);
	}
	start_thread(tree, event, creator ? creator->kernel_name : NULL);
}

static MxLiveProcess *start_image(MxProcessTree *tree, pid_t pid, const char *name)
{
	MxLiveProcess *process =
		replace_process(tree, pid, "exec", name, mx_tree_process(tree, pid));

	mx_accounting_exec(tree->accounting, pid,
			   process ? mx_thread_new(process, pid, name) : NULL, now(tree));
	return process;
}

static void on_exec(MxProcessTree *tree, const MxEvent *event)
{
	if (event->pid == tree->root && tree->awaits_exec)
		tree->awaits_exec = false;
	else if (event->pid != tree->root && !tree->follow.descendants)
		return;
	else if (!start_image(tree, event->pid, event->name))
		g_hash_table_add(tree->undecided, GINT_TO_POINTER(event->pid));
}

static void on_map(MxProcessTree *tree, const MxEvent *event)
{
	/* perf reports an exit within the exec of a set-user-ID program, yet a CPU's events go on.
	 */
	if (tree->follow.system &&
	    mx_accounting_state(tree->accounting, event->tid) == MX_TASK_ENDED)
		g_hash_table_add(tree->undecided, GINT_TO_POINTER(event->pid));
	/* The kernel's name for it is cut short, or is a script's. The program is mapped first. */
	if (*event->map->path == '/' &&
	    g_hash_table_remove(tree->undecided, GINT_TO_POINTER(event->pid)))
		start_image(tree, event->pid, strrchr(event->map->path, '/') + 1);

	MxLiveProcess *process = mx_tree_process(tree, event->pid);

	if (process)
		mx_process_map(process, event->map);
}

static void on_exit_of_thread(MxProcessTree *tree, const MxEvent *event)
{
	MxLiveThread *thread = find_thread(tree, event->pid, event->tid);

	mx_accounting_end(tree->accounting, event->tid, now(tree));
	if (!thread)
		return;
	if (g_hash_table_size(thread->process->threads) > 1) {
		mx_thread_end(thread);
		return;
	}
	if (tree->recording->records_usage)
		mx_process_record_usage(thread->process);
	end_process(tree, event->pid);
}

static bool is_gone(const MxProcessTree *tree, const MxLiveProcess *process)
{
	GHashTableIter iterator;
	void *tid;

	g_hash_table_iter_init(&iterator, process->threads);
	while (g_hash_table_iter_next(&iterator, &tid, NULL))
		if (mx_accounting_state(tree->accounting, GPOINTER_TO_INT(tid)) != MX_TASK_UNKNOWN)
			return false;
	return true;
}

void mx_tree_sweep(MxProcessTree *tree)
{
	g_autoptr(GList) processes = g_hash_table_get_values(tree->processes);

	for (GList *process = processes; process; process = process->next)
		if (is_gone(tree, process->data))
			end_process(tree, (pid_t)((MxLiveProcess *)process->data)->info.pid);
}

MxLiveThread *mx_tree_thread(MxProcessTree *tree, const MxEvent *event)
{
	MxLiveThread *thread = find_thread(tree, event->pid, event->tid);

	/* Its start was lost to a full ring. */
	if (!thread && mx_tree_process(tree, event->pid) &&
	    mx_accounting_state(tree->accounting, event->tid) == MX_TASK_UNKNOWN) {
		start_thread(tree, event, NULL);
		thread = find_thread(tree, event->pid, event->tid);
	}
	return thread;
}

void mx_tree_handle(MxProcessTree *tree, const MxEvent *event)
{
	MxLiveThread *thread;

	switch (event->kind) {
	case MX_EVENT_FOUND:
		on_found(tree, event);
		break;
	case MX_EVENT_FORK:
		on_fork(tree, event);
		break;
	case MX_EVENT_EXEC:
		on_exec(tree, event);
		break;
	case MX_EVENT_MAP:
		on_map(tree, event);
		break;
	case MX_EVENT_EXIT:
		on_exit_of_thread(tree, event);
		break;
	case MX_EVENT_NAME:
		if ((thread = mx_tree_thread(tree, event)))
			mx_thread_rename(thread, event->name);
		break;
	default:
		break;
	}
}
