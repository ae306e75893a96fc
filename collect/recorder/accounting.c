#include "collect/recorder/accounting.h"

#include "collect/recorder/account.h"
#include "collect/system/proc.h"
#include "collect/system/steal.h"

struct MxLedger {
	MxSettlement settlement;
	bool sees_all_children, sees_every_process;
	bool expects_hits;
	unsigned loss_age;   /* in settlements */
	MxAccount *reaper;   /* one whose children's time rose at the last reading, or NULL */
	GPtrArray *accounts; /* parents before children */
	GHashTable *by_pid, *by_tid;
	int64_t reaped_used;   /* by the children that were waited for, as their parents have it */
	int64_t reaped_booked; /* to the accounts that are closed */
	int64_t first_reaped;  /* the first process's part of @reaped_used */
	MxSteal steal;
	int64_t stolen; /* about as much as was counted for processes that are gone, and not used */
};

MxLedger *mx_ledger_new(const MxLedgerSettings *settings)
{
	MxLedger ledger = { .settlement = { .settings = *settings,
					    .gap = settings->interval,
					    .lag = mx_steal_clock_lag(),
					    .pools = mx_pools_new() },
			    .sees_all_children = settings->follows_children,
			    .sees_every_process = settings->sees_every_process,
			    .accounts = g_ptr_array_new(),
			    .by_pid = g_hash_table_new(NULL, NULL),
			    .by_tid = g_hash_table_new(NULL, NULL) };

	mx_steal_update(&ledger.steal);
	return g_memdup2(&ledger, sizeof(ledger));
}

void mx_ledger_free(MxLedger *ledger)
{
	g_ptr_array_set_free_func(ledger->accounts, (GDestroyNotify)mx_account_free);
	g_ptr_array_unref(ledger->accounts);
	mx_pools_free(ledger->settlement.pools);
	g_hash_table_unref(ledger->by_pid);
	g_hash_table_unref(ledger->by_tid);
	g_free(ledger);
}

static MxAccount *account_at(const MxLedger *ledger, guint index)
{
	return ledger->accounts->pdata[index];
}

static MxAccount *find_account(const MxLedger *ledger, pid_t pid)
{
	return g_hash_table_lookup(ledger->by_pid, GINT_TO_POINTER(pid));
}

static MxTask *find_task(const MxLedger *ledger, pid_t tid)
{
	return g_hash_table_lookup(ledger->by_tid, GINT_TO_POINTER(tid));
}

void mx_ledger_start(MxLedger *ledger, const MxEvent *event, MxThread *thread, int64_t time)
{
	MxAccount *account = find_account(ledger, event->pid);
	MxAccount *parent = find_account(ledger, event->parent_pid);

	if (!account || !account->running) {
		if (account)
			account->gone = true;
		if (parent)
			parent->has_children = true;
		account = mx_account_new(event->pid, ledger->by_tid);
		account->has_children = !ledger->sees_every_process;
		g_ptr_array_add(ledger->accounts, account);
		g_hash_table_insert(ledger->by_pid, GINT_TO_POINTER(event->pid), account);
	}
	mx_account_add_task(account, event->tid, thread, time);
}

void mx_ledger_exec(MxLedger *ledger, pid_t pid, MxThread *thread, int64_t time)
{
	MxAccount *account = find_account(ledger, pid);

	if (account && account->running)
		mx_account_exec(account, thread, &ledger->settlement, time);
	/* It only seemed to have exited, and its clock has run on. */
	else if (account && !account->gone)
		mx_account_add_task(account, pid, thread, time);
	else
		mx_ledger_start(ledger, &(MxEvent){ .pid = pid, .tid = pid }, thread, time);
}

void mx_ledger_end(MxLedger *ledger, pid_t tid, int64_t time)
{
	MxTask *task = find_task(ledger, tid);

	if (task)
		mx_task_end(task, &ledger->settlement, time);
}

void mx_ledger_count(MxLedger *ledger, pid_t tid, int64_t used)
{
	MxTask *task = find_task(ledger, tid);

	if (!task || !task->ended)
		return;
	task->counted += used;
	mx_task_use(task, MIN(task->counted, task->most));
}

void mx_ledger_add_sample(MxLedger *ledger, pid_t tid, MxThread *thread,
			  const MxSampleRecord *sample)
{
	MxTask *task = find_task(ledger, tid);

	if (!task) {
		mx_thread_add_time(thread, sample, false);
		return;
	}
	mx_estimates_add(&task->samples, thread, sample, false);
	task->active = task->account->changed = true;
	task->gets_hits = false;
	task->last_active = sample->time;
}

void mx_ledger_add_hit(MxLedger *ledger, const MxEvent *event, const MxSampleRecord *sample,
		       bool is_unseen)
{
	MxTask *task = find_task(ledger, event->tid);

	if (!task || !task->thread)
		return;
	ledger->settlement.gap += (event->weight - ledger->settlement.gap) / 8;
	/* Without perf, this may be the last that is seen of its clock. */
	if (!ledger->sees_every_process)
		mx_task_read(task, event->thread_time, false);
	mx_estimates_add(&task->hits, task->thread, sample, is_unseen);
	task->gets_hits = task->active = task->account->changed = true;
	task->account->refuses &= !event->snapshot->registers.known;
	task->account->gets_hits |= event->snapshot->heap != NULL;
	task->last_active = sample->time;
}

void mx_ledger_expect_hits(MxLedger *ledger, bool of_all)
{
	ledger->expects_hits = of_all;
	ledger->settlement.all_get_hits |= of_all;
}

void mx_ledger_note_loss(MxLedger *ledger, MxUnsampledCause cause)
{
	ledger->settlement.loss = cause;
	ledger->loss_age = 0;
}

void mx_ledger_note_refusal(MxLedger *ledger, pid_t pid)
{
	MxAccount *account = find_account(ledger, pid);

	if (account)
		account->refuses = true;
}

bool mx_ledger_cancel(MxLedger *ledger, pid_t tid, int64_t weight)
{
	MxTask *task = find_task(ledger, tid);

	if (!task || task->account->excess < weight)
		return false;
	task->account->excess -= weight;
	return true;
}

void mx_ledger_book(MxLedger *ledger, pid_t tid, int64_t weight, int64_t time)
{
	MxTask *task = find_task(ledger, tid);

	if (!task)
		return;
	mx_task_book(task, weight);
	task->active = true;
	task->gets_hits = false;
	task->last_active = time;
}

MxTaskState mx_ledger_state(const MxLedger *ledger, pid_t tid)
{
	const MxTask *task = find_task(ledger, tid);

	if (!task)
		return MX_TASK_UNKNOWN;
	return task->ended ? MX_TASK_ENDED : MX_TASK_RUNNING;
}

MxThread *mx_ledger_thread(const MxLedger *ledger, pid_t tid)
{
	const MxTask *task = find_task(ledger, tid);

	return task ? task->thread : NULL;
}

GArray *mx_ledger_running(const MxLedger *ledger)
{
	GArray *pids = g_array_new(FALSE, FALSE, sizeof(pid_t));

	for (guint i = 0; i < ledger->accounts->len; i++)
		if ((account_at(ledger, i)->running || account_at(ledger, i)->unwatched) &&
		    !account_at(ledger, i)->gone)
			g_array_append_val(pids, account_at(ledger, i)->pid);
	return pids;
}

void mx_ledger_set_paused(MxLedger *ledger, bool paused)
{
	ledger->settlement.paused = paused;
	/* A parent's account of its children doesn't say when they ran, so it is a last resort. */
	ledger->sees_all_children &= !paused || !ledger->sees_every_process;
}

/* Parents are read first, so a child that is reaped meanwhile is missed, never counted twice. */
void mx_ledger_read(MxLedger *ledger)
{
	ledger->reaped_used = ledger->first_reaped = 0;
	ledger->reaper = NULL;
	for (guint i = 0; i < ledger->accounts->len; i++) {
		MxAccount *account = account_at(ledger, i);
		MxProcStat stat;

		account->gone =
			account->gone || !mx_account_read(account, ledger->settlement.paused);
		if (account->gone || !account->has_children || !ledger->sees_all_children ||
		    !mx_proc_stat(account->pid, 0, &stat))
			continue;
		ledger->reaped_used += stat.reaped_ns;
		if (stat.reaped_ns > account->reaped && !ledger->sees_every_process)
			ledger->reaper = account;
		account->reaped = stat.reaped_ns;
		if (i == 0)
			ledger->first_reaped = stat.reaped_ns;
	}
}

void mx_ledger_read_exact(MxLedger *ledger, int64_t tree_time)
{
	if (ledger->sees_all_children && ledger->accounts->len)
		ledger->reaped_used +=
			tree_time - account_at(ledger, 0)->meter.reading - ledger->first_reaped;
}

/* The last of a process's time, after its own count has stopped, shows only in its parent's. */
static void close_accounts(MxLedger *ledger, const GPtrArray *closed)
{
	for (guint i = 0; i < closed->len; i++) {
		const MxMeter *meter = &((MxAccount *)closed->pdata[i])->meter;

		/* What it used during a pause is not missing. */
		ledger->reaped_booked += meter->booked + meter->reading - meter->used;
	}
	if (ledger->settlement.paused)
		ledger->reaped_booked = ledger->reaped_used;

	int64_t missing =
		ledger->sees_all_children ? ledger->reaped_used - ledger->reaped_booked : 0;

	/* Children that were never seen have no account, and their parent's stands in. */
	if (missing > 0 && ledger->reaper) {
		mx_account_charge_children(ledger->reaper, missing, &ledger->settlement);
		ledger->reaped_booked += missing;
		missing = 0;
	}
	ledger->reaper = NULL;
	if (missing > 0 && (closed->len || ledger->settlement.in_full))
		ledger->reaped_booked += missing;
	if (!closed->len && ledger->settlement.in_full && ledger->accounts->len)
		mx_account_charge_exit(account_at(ledger, 0), missing);
	for (guint i = 0; i < closed->len; i++) {
		MxAccount *account = closed->pdata[i];

		mx_account_charge_exit(account, missing / closed->len);
		if (find_account(ledger, account->pid) == account)
			g_hash_table_remove(ledger->by_pid, GINT_TO_POINTER(account->pid));
		mx_account_free(account);
	}
}

/*
 * perf's counts include steal. They give way as far as the parents' accounts are short of them,
 * but those also lack orphans, so by no more than the machine's steal explains.
 */
static double find_stolen_part(MxLedger *ledger)
{
	int64_t unconfirmed = 0, counted = 0, surplus = ledger->reaped_booked - ledger->reaped_used;

	for (guint i = 0; i < ledger->accounts->len; i++) {
		const MxAccount *account = account_at(ledger, i);

		unconfirmed += mx_account_unconfirmed(account);
		counted += account->gone ? account->meter.reading : 0;
	}
	counted += unconfirmed;
	surplus = ledger->sees_all_children ? MIN(surplus + counted, unconfirmed) : unconfirmed;
	if (surplus <= 0 || !ledger->sees_every_process)
		return 0;
	ledger->settlement.steal = mx_steal_update(&ledger->steal);
	ledger->stolen += (int64_t)(ledger->settlement.steal * (double)counted);
	surplus = MIN(surplus, ledger->stolen);
	ledger->stolen = MIN(ledger->stolen - surplus, unconfirmed);
	return (double)surplus / (double)unconfirmed;
}

void mx_ledger_settle(MxLedger *ledger, int64_t time, bool in_full, bool pays_all)
{
	MxSettlement *settlement = &ledger->settlement;
	g_autoptr(GPtrArray) closed = g_ptr_array_new();
	guint kept = 0;

	settlement->previous = settlement->time;
	settlement->time = time;
	settlement->in_full = in_full;
	settlement->pays_all = in_full || pays_all;
	for (guint i = 0; i < ledger->accounts->len; i++) {
		MxAccount *account = account_at(ledger, i);

		/* One that started since the reading and is gone may have events to come. */
		if (!account->was_read && !account->gone &&
		    !mx_account_read(account, settlement->paused))
			account->gone = !account->running;
	}
	settlement->stolen = find_stolen_part(ledger);
	for (guint i = 0; i < ledger->accounts->len; i++) {
		MxAccount *account = account_at(ledger, i);

		mx_account_settle(account, settlement);
		account->excess =
			account->meter.booked - account->meter.used - settlement->settings.slack;
		if (account->gone)
			g_ptr_array_add(closed, account);
		else
			ledger->accounts->pdata[kept++] = account;
	}
	g_ptr_array_set_size(ledger->accounts, (gint)kept);
	close_accounts(ledger, closed);
	mx_pools_settle(settlement->pools, time, MX_BRIEF_GAPS * settlement->gap,
			settlement->pays_all);
	settlement->all_get_hits = ledger->expects_hits;
	if (ledger->loss_age++)
		settlement->loss = MX_UNSAMPLED_UNKNOWN;
}
