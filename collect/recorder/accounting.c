#include "collect/recorder/accounting.h"

#include "collect/recorder/account.h"
#include "collect/system/cpu_times.h"
#include "collect/system/proc.h"

struct MxAccounting {
	MxSettlement settlement;
	bool sees_all_children, sees_every_process;
	bool only_readers;
	unsigned loss_age;   /* in settlements */
	MxAccount *reaper;   /* one whose children's time rose at the last reading, or NULL */
	GPtrArray *accounts; /* parents before children */
	GHashTable *by_pid, *by_tid;
	int64_t reaped_used; /* by the children that were waited for, as their parents have it */
	int64_t reaped_accounted; /* to the accounts that are closed */
	int64_t first_reaped;     /* the first process's part of @reaped_used */
	int64_t own_reaped;       /* mx's own account of its children, at the start */
	MxSteal steal;
	int64_t stolen; /* about as much as was counted for processes that are gone, and not used */
};

MxAccounting *mx_accounting_new(const MxAccountingSettings *settings)
{
	MxAccounting accounting = { .settlement = { .settings = *settings,
						    .gap = settings->interval,
						    .lag = mx_cpu_clock_lag(),
						    .pools = mx_pools_new() },
				    .sees_all_children = settings->follows_children,
				    .sees_every_process = settings->sees_every_process,
				    .own_reaped = mx_cpu_time_of_children(),
				    .accounts = g_ptr_array_new(),
				    .by_pid = g_hash_table_new(NULL, NULL),
				    .by_tid = g_hash_table_new(NULL, NULL) };

	mx_steal_update(&accounting.steal);
	return g_memdup2(&accounting, sizeof(accounting));
}

void mx_accounting_free(MxAccounting *accounting)
{
	g_ptr_array_set_free_func(accounting->accounts, (GDestroyNotify)mx_account_free);
	g_ptr_array_unref(accounting->accounts);
	mx_pools_free(accounting->settlement.pools);
	g_hash_table_unref(accounting->by_pid);
	g_hash_table_unref(accounting->by_tid);
	g_free(accounting);
}

static MxAccount *account_at(const MxAccounting *accounting, guint index)
{
	return accounting->accounts->pdata[index];
}

static MxAccount *find_account(const MxAccounting *accounting, pid_t pid)
{
	return g_hash_table_lookup(accounting->by_pid, GINT_TO_POINTER(pid));
}

static MxTask *find_task(const MxAccounting *accounting, pid_t tid)
{
	return g_hash_table_lookup(accounting->by_tid, GINT_TO_POINTER(tid));
}

void mx_accounting_start(MxAccounting *accounting, const MxEvent *event, MxLiveThread *thread,
			 int64_t time)
{
	MxAccount *account = find_account(accounting, event->pid);
	MxAccount *parent = find_account(accounting, event->parent_pid);

	if (!account || !account->running) {
		if (account)
			account->gone = true;
		if (parent)
			parent->has_children = true;
		account = mx_account_new(event->pid, accounting->by_tid);
		account->has_children = !accounting->sees_every_process;
		g_ptr_array_add(accounting->accounts, account);
		g_hash_table_insert(accounting->by_pid, GINT_TO_POINTER(event->pid), account);
	}
	mx_account_add_task(account, event->tid, thread, time);
}

void mx_accounting_exec(MxAccounting *accounting, pid_t pid, MxLiveThread *thread, int64_t time)
{
	MxAccount *account = find_account(accounting, pid);

	if (account && account->running)
		mx_account_exec(account, thread, &accounting->settlement, time);
	/* It only seemed to have exited, and its clock has run on. */
	else if (account && !account->gone)
		mx_account_add_task(account, pid, thread, time);
	else
		mx_accounting_start(accounting, &(MxEvent){ .pid = pid, .tid = pid }, thread, time);
}

void mx_accounting_end(MxAccounting *accounting, pid_t tid, int64_t time)
{
	MxTask *task = find_task(accounting, tid);

	if (task)
		mx_task_end(task, &accounting->settlement, time);
}

void mx_accounting_count(MxAccounting *accounting, pid_t tid, int64_t used)
{
	MxTask *task = find_task(accounting, tid);

	if (!task || !task->ended)
		return;
	task->counted += used;
	mx_task_use(task, MIN(task->counted, task->most));
}

void mx_accounting_add_sample(MxAccounting *accounting, pid_t tid, MxLiveThread *thread,
			      const MxSampleRecord *sample)
{
	MxTask *task = find_task(accounting, tid);

	if (!task) {
		mx_thread_add_time(thread, sample, false);
		return;
	}
	mx_estimates_add(&task->clock_samples, thread, sample, false);
	task->active = task->account->changed = true;
	task->uses_readers = false;
	task->last_active = sample->time;
}

void mx_accounting_add_reader_sample(MxAccounting *accounting, const MxEvent *event,
				     const MxSampleRecord *sample, bool is_unseen)
{
	MxTask *task = find_task(accounting, event->tid);

	if (!task || !task->thread)
		return;
	accounting->settlement.gap += (event->weight - accounting->settlement.gap) / 8;
	/* Without perf, this may be the last that is seen of its clock. */
	if (!accounting->sees_every_process)
		mx_task_read(task, event->thread_time, false);
	mx_estimates_add(&task->reader_samples, task->thread, sample, is_unseen);
	task->uses_readers = task->active = task->account->changed = true;
	task->account->refuses &= !event->snapshot->registers.known;
	task->account->uses_readers |= event->snapshot->heap != NULL;
	task->last_active = sample->time;
}

void mx_accounting_set_only_readers(MxAccounting *accounting, bool of_all)
{
	accounting->only_readers = of_all;
	accounting->settlement.all_use_readers |= of_all;
}

void mx_accounting_note_loss(MxAccounting *accounting, MxUnsampledCause cause)
{
	accounting->settlement.loss = cause;
	accounting->loss_age = 0;
}

void mx_accounting_note_stop(MxAccounting *accounting)
{
	accounting->settlement.was_stopped = true;
	mx_accounting_note_loss(accounting, MX_UNSAMPLED_LOST);
}

void mx_accounting_note_refusal(MxAccounting *accounting, pid_t pid)
{
	MxAccount *account = find_account(accounting, pid);

	if (account)
		account->refuses = true;
}

bool mx_accounting_cancel(MxAccounting *accounting, pid_t tid, int64_t weight)
{
	MxTask *task = find_task(accounting, tid);

	if (!task || task->account->excess < weight)
		return false;
	task->account->excess -= weight;
	return true;
}

void mx_accounting_add_time(MxAccounting *accounting, pid_t tid, int64_t weight, int64_t time)
{
	MxTask *task = find_task(accounting, tid);

	if (!task)
		return;
	mx_task_add_time(task, weight);
	task->active = true;
	task->uses_readers = false;
	task->last_active = time;
}

MxTaskState mx_accounting_state(const MxAccounting *accounting, pid_t tid)
{
	const MxTask *task = find_task(accounting, tid);

	if (!task)
		return MX_TASK_UNKNOWN;
	return task->ended ? MX_TASK_ENDED : MX_TASK_RUNNING;
}

MxLiveThread *mx_accounting_thread(const MxAccounting *accounting, pid_t tid)
{
	const MxTask *task = find_task(accounting, tid);

	return task ? task->thread : NULL;
}

GArray *mx_accounting_running(const MxAccounting *accounting)
{
	GArray *pids = g_array_new(FALSE, FALSE, sizeof(pid_t));

	for (guint i = 0; i < accounting->accounts->len; i++)
		if ((account_at(accounting, i)->running || account_at(accounting, i)->unwatched) &&
		    !account_at(accounting, i)->gone)
			g_array_append_val(pids, account_at(accounting, i)->pid);
	return pids;
}

void mx_accounting_set_paused(MxAccounting *accounting, bool paused)
{
	accounting->settlement.paused = paused;
	/* A parent's account of its children doesn't say when they ran, so it is a last resort. */
	accounting->sees_all_children &= !paused || !accounting->sees_every_process;
}

/* Parents are read first, so a child that is reaped meanwhile is missed, never counted twice. */
void mx_accounting_read(MxAccounting *accounting)
{
	/* Without perf, orphans are mx's children. */
	accounting->reaped_used = accounting->sees_every_process
					  ? 0
					  : mx_cpu_time_of_children() - accounting->own_reaped;
	accounting->first_reaped = 0;
	accounting->reaper = NULL;
	for (guint i = 0; i < accounting->accounts->len; i++) {
		MxAccount *account = account_at(accounting, i);
		MxProcStat stat;

		account->gone =
			account->gone || !mx_account_read(account, accounting->settlement.paused);
		if (account->gone || !account->has_children || !accounting->sees_all_children ||
		    !mx_proc_stat(account->pid, 0, &stat))
			continue;
		accounting->reaped_used += stat.reaped_ns;
		if (stat.reaped_ns > account->reaped && !accounting->sees_every_process)
			accounting->reaper = account;
		account->reaped = stat.reaped_ns;
		if (i == 0)
			accounting->first_reaped = stat.reaped_ns;
	}
}

void mx_accounting_read_exact(MxAccounting *accounting, int64_t tree_time)
{
	if (accounting->sees_all_children && accounting->accounts->len)
		accounting->reaped_used += tree_time - account_at(accounting, 0)->times.reading -
					   accounting->first_reaped;
}

/* The last of a process's time, after its own count has stopped, shows only in its parent's. */
static void close_accounts(MxAccounting *accounting, const GPtrArray *closed)
{
	for (guint i = 0; i < closed->len; i++) {
		const MxCpuTimes *times = &((MxAccount *)closed->pdata[i])->times;

		/* What it used during a pause is not missing. */
		accounting->reaped_accounted += times->accounted + times->reading - times->used;
	}
	if (accounting->settlement.paused)
		accounting->reaped_accounted = accounting->reaped_used;

	int64_t missing = accounting->sees_all_children
				  ? accounting->reaped_used - accounting->reaped_accounted
				  : 0;

	/* Children that were never seen have no account, and their parent's stands in. */
	if (missing > 0 && accounting->reaper) {
		mx_account_charge_children(accounting->reaper, missing, &accounting->settlement);
		accounting->reaped_accounted += missing;
		missing = 0;
	}
	accounting->reaper = NULL;
	if (missing > 0 && (closed->len || accounting->settlement.in_full))
		accounting->reaped_accounted += missing;
	if (!closed->len && accounting->settlement.in_full && accounting->accounts->len)
		mx_account_charge_exit(account_at(accounting, 0), missing);
	for (guint i = 0; i < closed->len; i++) {
		MxAccount *account = closed->pdata[i];

		mx_account_charge_exit(account, missing / closed->len);
		if (find_account(accounting, account->pid) == account)
			g_hash_table_remove(accounting->by_pid, GINT_TO_POINTER(account->pid));
		mx_account_free(account);
	}
}

/*
 * perf's counts include steal. They give way as far as the parents' accounts are short of them,
 * but those also lack orphans, so by no more than the machine's steal explains.
 */
static double find_stolen_part(MxAccounting *accounting)
{
	int64_t unconfirmed = 0, counted = 0,
		surplus = accounting->reaped_accounted - accounting->reaped_used;

	for (guint i = 0; i < accounting->accounts->len; i++) {
		const MxAccount *account = account_at(accounting, i);

		unconfirmed += mx_account_unconfirmed(account);
		counted += account->gone ? account->times.reading : 0;
	}
	counted += unconfirmed;
	surplus = accounting->sees_all_children ? MIN(surplus + counted, unconfirmed) : unconfirmed;
	if (surplus <= 0 || !accounting->sees_every_process)
		return 0;
	accounting->settlement.steal = mx_steal_update(&accounting->steal);
	accounting->stolen += (int64_t)(accounting->settlement.steal * (double)counted);
	surplus = MIN(surplus, accounting->stolen);
	accounting->stolen = MIN(accounting->stolen - surplus, unconfirmed);
	return (double)surplus / (double)unconfirmed;
}

void mx_accounting_settle(MxAccounting *accounting, int64_t time, bool in_full, bool pays_all)
{
	MxSettlement *settlement = &accounting->settlement;
	g_autoptr(GPtrArray) closed = g_ptr_array_new();
	guint kept = 0;

	settlement->previous = settlement->time;
	settlement->time = time;
	settlement->in_full = in_full;
	settlement->pays_all = in_full || pays_all || settlement->was_stopped;
	for (guint i = 0; i < accounting->accounts->len; i++) {
		MxAccount *account = account_at(accounting, i);

		/* One that started since the reading and is gone may have events to come. */
		if (!account->was_read && !account->gone &&
		    !mx_account_read(account, settlement->paused))
			account->gone = !account->running;
	}
	settlement->stolen = find_stolen_part(accounting);
	for (guint i = 0; i < accounting->accounts->len; i++) {
		MxAccount *account = account_at(accounting, i);

		mx_account_settle(account, settlement);
		account->excess =
			account->times.accounted - account->times.used - settlement->settings.slack;
		if (account->gone)
			g_ptr_array_add(closed, account);
		else
			accounting->accounts->pdata[kept++] = account;
	}
	g_ptr_array_set_size(accounting->accounts, (gint)kept);
	close_accounts(accounting, closed);
	mx_pools_settle(settlement->pools, time, MX_BRIEF_GAPS * settlement->gap,
			settlement->pays_all);
	settlement->all_use_readers = accounting->only_readers;
	settlement->was_stopped = false;
	if (accounting->loss_age++)
		settlement->loss = MX_UNSAMPLED_UNKNOWN;
}
