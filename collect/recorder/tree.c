#include "collect/recorder/tree.h"

void mx_tree_init(MxTree *tree, MxRecording *recording, MxLedger *ledger, MxFollow follow,
		  pid_t root)
{
	*tree = (MxTree){ .recording = recording,
			  .ledger = ledger,
			  .follow = follow,
			  .root = root,
			  .processes = g_hash_table_new_full(NULL, NULL, NULL,
							     (GDestroyNotify)mx_process_unref),
			  .undecided = g_hash_table_new(NULL, NULL),
			  .family = g_hash_table_new(NULL, NULL) };
}

void mx_tree_clear(MxTree *tree)
{
	g_autoptr(GList) processes = g_hash_table_get_values(tree->processes);

	for (GList *process = processes; process; process = process->next)
		mx_process_stop(process->data, false);
	g_hash_table_unref(tree->processes);
	g_hash_table_unref(tree->undecided);
	g_hash_table_unref(tree->family);
}

static int64_t now(const MxTree *tree)
{
	return tree->recording->round.time;
}

MxProcess *mx_tree_process(const MxTree *tree, pid_t pid)
{
	return g_hash_table_lookup(tree->processes, GINT_TO_POINTER(pid));
}

static MxThread *find_thread(const MxTree *tree, pid_t pid, pid_t tid)
{
	MxProcess *process = mx_tree_process(tree, pid);

	return process ? g_hash_table_lookup(process->threads, GINT_TO_POINTER(tid)) : NULL;
}

static bool follows(const MxTree *tree, pid_t pid, const char *name)
{
	return pid == tree->root ||
	       (tree->follow.descendants &&
		(!tree->follow.only || g_regex_match(tree->follow.only, name, 0, NULL)));
}

bool mx_tree_is_family(const MxTree *tree, pid_t pid)
{
	return !tree->follow.system || pid == tree->root ||
	       g_hash_table_contains(tree->family, GINT_TO_POINTER(pid));
}

bool mx_tree_may_disturb(const MxTree *tree, pid_t pid)
{
	return tree->follow.intrusive || mx_tree_is_family(tree, pid);
}

static bool refuse_write(G_GNUC_UNUSED MxMemory *memory, G_GNUC_UNUSED uint64_t address,
			 G_GNUC_UNUSED const void *bytes, G_GNUC_UNUSED size_t size)
{
	return false;
}

static void end_process(MxTree *tree, pid_t pid)
{
	MxProcess *process = mx_tree_process(tree, pid);

	if (!process)
		return;
	mx_process_stop(process, true);
	g_hash_table_remove(tree->processes, GINT_TO_POINTER(pid));
}

/* Ends the image that @pid had, and starts one if it is to be followed. */
static MxProcess *replace_process(MxTree *tree, pid_t pid, const char *origin, const char *name,
				  const MxProcess *parent)
{
	MxProcess *process = follows(tree, pid, name)
				     ? mx_process_new(tree->recording, pid, origin, name, parent)
				     : NULL;

	end_process(tree, pid);
	if (process && !mx_tree_may_disturb(tree, pid))
		process->target.memory.write = refuse_write;
	if (process)
		g_hash_table_insert(tree->processes, GINT_TO_POINTER(pid), process);
	return process;
}

static void start_thread(MxTree *tree, const MxEvent *event, const char *name)
{
	MxProcess *process = mx_tree_process(tree, event->pid);

	mx_ledger_start(tree->ledger, event,
			process ? mx_thread_new(process, event->tid, name ?: process->info.name)
				: NULL,
			now(tree));
}

void mx_tree_launch(MxTree *tree, char **command)
{
	g_autofree char *name = g_path_get_basename(command[0]);

	replace_process(tree, tree->root, "launch", name, NULL)->info.command = g_strdupv(command);
	start_thread(tree, &(MxEvent){ .pid = tree->root, .tid = tree->root }, name);
	tree->awaits_exec = true;
}

static void note_descent(MxTree *tree, const MxEvent *event)
{
	if (tree->follow.system && event->parent_pid && mx_tree_is_family(tree, event->parent_pid))
		g_hash_table_add(tree->family, GINT_TO_POINTER(event->pid));
	else
		g_hash_table_remove(tree->family, GINT_TO_POINTER(event->pid));
}

static void on_found(MxTree *tree, const MxEvent *event)
{
	if (mx_ledger_state(tree->ledger, event->tid) != MX_TASK_UNKNOWN)
		return;
	if (event->pid == event->tid)
		note_descent(tree, event);
	if (!mx_tree_process(tree, event->pid))
		replace_process(tree, event->pid, "attach", event->name,
				mx_tree_process(tree, event->parent_pid));
	start_thread(tree, event, event->name);
}

static void on_fork(MxTree *tree, const MxEvent *event)
{
	const MxThread *creator = find_thread(tree, event->parent_pid, event->parent_tid);

	/* An attach may have found it first. */
	if (mx_ledger_state(tree->ledger, event->tid) == MX_TASK_RUNNING)
		return;
	if (event->pid != tree->root && !tree->follow.descendants)
		return;
	if (event->pid == event->tid)
		note_descent(tree, event);
	if (event->pid == event->tid && creator) {
		const MxProcess *parent = creator->process;
		MxProcess *child =
			replace_process(tree, event->pid, "fork", parent->info.name, parent);

		if (child)
			mx_process_inherit(child, parent);
	}
	start_thread(tree, event, creator ? creator->kernel_name : NULL);
}

static MxProcess *start_image(MxTree *tree, pid_t pid, const char *name)
{
	MxProcess *process = replace_process(tree, pid, "exec", name, mx_tree_process(tree, pid));

	mx_ledger_exec(tree->ledger, pid, process ? mx_thread_new(process, pid, name) : NULL,
		       now(tree));
	return process;
}

static void on_exec(MxTree *tree, const MxEvent *event)
{
	if (event->pid == tree->root && tree->awaits_exec)
		tree->awaits_exec = false;
	else if (event->pid != tree->root && !tree->follow.descendants)
		return;
	else if (!start_image(tree, event->pid, event->name))
		g_hash_table_add(tree->undecided, GINT_TO_POINTER(event->pid));
}

static void on_map(MxTree *tree, const MxEvent *event)
{
	/* perf reports an exit within the exec of a set-user-ID program, yet a CPU's events go on.
	 */
	if (tree->follow.system && mx_ledger_state(tree->ledger, event->tid) == MX_TASK_ENDED)
		g_hash_table_add(tree->undecided, GINT_TO_POINTER(event->pid));
	/* The kernel's name for it is cut short, or is a script's. The program is mapped first. */
	if (*event->map->path == '/' &&
	    g_hash_table_remove(tree->undecided, GINT_TO_POINTER(event->pid)))
		start_image(tree, event->pid, strrchr(event->map->path, '/') + 1);

	MxProcess *process = mx_tree_process(tree, event->pid);

	if (process)
		mx_process_map(process, event->map);
}

static void on_exit_of_thread(MxTree *tree, const MxEvent *event)
{
	MxThread *thread = find_thread(tree, event->pid, event->tid);

	mx_ledger_end(tree->ledger, event->tid, now(tree));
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

static bool is_gone(const MxTree *tree, const MxProcess *process)
{
	GHashTableIter iterator;
	void *tid;

	g_hash_table_iter_init(&iterator, process->threads);
	while (g_hash_table_iter_next(&iterator, &tid, NULL))
		if (mx_ledger_state(tree->ledger, GPOINTER_TO_INT(tid)) != MX_TASK_UNKNOWN)
			return false;
	return true;
}

void mx_tree_sweep(MxTree *tree)
{
	g_autoptr(GList) processes = g_hash_table_get_values(tree->processes);

	for (GList *process = processes; process; process = process->next)
		if (is_gone(tree, process->data))
			end_process(tree, (pid_t)((MxProcess *)process->data)->info.pid);
}

MxThread *mx_tree_thread(MxTree *tree, const MxEvent *event)
{
	MxThread *thread = find_thread(tree, event->pid, event->tid);

	/* Its start was lost to a full ring. */
	if (!thread && mx_tree_process(tree, event->pid) &&
	    mx_ledger_state(tree->ledger, event->tid) == MX_TASK_UNKNOWN) {
		start_thread(tree, event, NULL);
		thread = find_thread(tree, event->pid, event->tid);
	}
	return thread;
}

void mx_tree_handle(MxTree *tree, const MxEvent *event)
{
	MxThread *thread;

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
