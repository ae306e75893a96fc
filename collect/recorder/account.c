#include "collect/recorder/account.h"

#include "collect/system/proc.h"
#include "common/base/file.h"
#include "common/base/units.h"

/* With more threads than this, the idle ones are asked only once a second. */
#define FEW_THREADS 64
/* By chance, a thread may run for so many gaps without a reader's sample. */
#define SLACK_GAPS 8
/* A thread is busy if it has run for this part of its life. */
#define BUSY_PART 20

static void set_thread(MxTask *task, MxLiveThread *thread)
{
	if (task->thread)
		mx_thread_unref(task->thread);
	task->thread = thread ? mx_thread_ref(thread) : NULL;
}

static void unlist_task(MxTask *task)
{
	if (g_hash_table_lookup(task->account->by_tid, GINT_TO_POINTER(task->tid)) == task)
		g_hash_table_remove(task->account->by_tid, GINT_TO_POINTER(task->tid));
}

static void free_task(MxTask *task)
{
	unlist_task(task);
	mx_estimates_pay(&task->reader_samples, 0);
	mx_estimates_pay(&task->clock_samples, 0);
	mx_close(&task->clock);
	set_thread(task, NULL);
	g_free(task);
}

static MxTask *task_at(const MxAccount *account, guint index)
{
	return account->tasks->pdata[index];
}

MxAccount *mx_account_new(pid_t pid, GHashTable *by_tid)
{
	MxAccount account = { .pid = pid, .by_tid = by_tid, .tasks = g_ptr_array_new() };

	return g_memdup2(&account, sizeof(account));
}

void mx_account_free(MxAccount *account)
{
	g_ptr_array_set_free_func(account->tasks, (GDestroyNotify)free_task);
	g_ptr_array_unref(account->tasks);
	g_free(account);
}

void mx_account_add_task(MxAccount *account, pid_t tid, MxLiveThread *thread, int64_t time)
{
	MxTask *task = g_new(MxTask, 1);

	*task = (MxTask){ .account = account,
			  .tid = tid,
			  .clock = -1,
			  .born = time,
			  .last_active = time,
			  .last_read = time,
			  .active = true };
	set_thread(task, thread);
	g_ptr_array_add(account->tasks, task);
	g_hash_table_insert(account->by_tid, GINT_TO_POINTER(tid), task);
	account->running++;
}

void mx_account_exec(MxAccount *account, MxLiveThread *thread, const MxSettlement *settlement,
		     int64_t time)
{
	account->uses_readers = account->refuses = false;
	for (guint i = 0; i < account->tasks->len; i++) {
		MxTask *task = task_at(account, i);

		if (task->ended)
			continue;
		unlist_task(task);
		/* /proc can't tell which thread it was, so this may be another's clock now. */
		if (account->tasks->len > 1 && !settlement->settings.sees_every_process)
			task->times.reading = MAX(task->times.reading,
						  mx_proc_thread_time(account->pid, account->pid));
		task->tid = account->pid;
		mx_close(&task->clock);
		task->last_active = time;
		set_thread(task, thread);
		g_hash_table_insert(account->by_tid, GINT_TO_POINTER(task->tid), task);
		return;
	}
}

void mx_task_end(MxTask *task, const MxSettlement *settlement, int64_t time)
{
	if (task->ended)
		return;
	task->ended = true;
	task->last_active = time;
	task->most = task->times.used + MAX(time - task->last_read, 0) + settlement->lag;
	task->account->running--;
	task->account->changed = true;
}

void mx_task_use(MxTask *task, int64_t used)
{
	if (used <= task->times.used)
		return;
	task->account->tasks_used += used - task->times.used;
	task->times.used = used;
}

void mx_task_add_time(MxTask *task, int64_t weight)
{
	task->times.accounted += weight;
	task->account->times.accounted += weight;
}

static void charge(MxTask *task, int64_t amount, MxUnsampledCause cause)
{
	if (amount <= 0)
		return;
	mx_task_add_time(task, amount);
	if (task->thread)
		mx_thread_charge(task->thread, task->last_active, amount, cause);
}

/* perf lets go of a set-user-ID program within its exec, before anything is mapped. */
static MxUnsampledCause cause_after_end(const MxTask *task)
{
	const MxProcessInfo *image = task->thread ? &task->thread->process->info : NULL;

	return image && !image->executable && g_str_equal(image->origin, "exec")
		       ? MX_UNSAMPLED_PROTECTED
		       : MX_UNSAMPLED_EXIT;
}

void mx_account_charge_exit(MxAccount *account, int64_t amount)
{
	charge(task_at(account, 0), amount, cause_after_end(task_at(account, 0)));
}

void mx_account_charge_children(MxAccount *account, int64_t amount, const MxSettlement *settlement)
{
	MxTask *task = task_at(account, 0);

	/* It is not the account's own time, so that does not count it. */
	if (task->thread)
		mx_thread_charge(task->thread, (settlement->previous + settlement->time) / 2,
				 amount, MX_UNSAMPLED_BRIEF);
}

bool mx_account_read(MxAccount *account, bool paused)
{
	int64_t reading = mx_proc_time(account->pid);
	int64_t step = reading - account->times.reading;

	account->was_read = true;
	if (step < 0)
		return false;
	account->times.reading = reading;
	account->times.used += paused ? 0 : step;
	account->changed |= step > 0;
	return true;
}

bool mx_task_read(MxTask *task, int64_t reading, bool paused)
{
	int64_t step = reading - task->times.reading;

	if (step <= 0)
		return false;
	task->times.reading = reading;
	if (!paused)
		mx_task_use(task, task->times.used + step);
	return true;
}

static void read_task(MxTask *task, const MxSettlement *settlement)
{
	MxProcSchedule schedule = { 0 };
	MxProcStat stat;

	if (mx_proc_schedule(task->account->pid, task->tid, &task->clock, &schedule) &&
	    schedule.time)
		task->last_read = settlement->time;
	task->active = mx_task_read(task, schedule.time, settlement->paused);
	if (task->active && !settlement->paused)
		task->last_active =
			MAX(task->last_active, (settlement->previous + settlement->time) / 2);
	/* It may get no sample to tell its name. The first thread's may be that of an unseen exec.
	 */
	if (task->active && task->thread && task->tid != task->account->pid &&
	    !settlement->settings.sees_every_process &&
	    mx_proc_stat(task->account->pid, task->tid, &stat))
		mx_thread_notice_name(task->thread, stat.name, schedule.time);
}

int64_t mx_account_unconfirmed(const MxAccount *account)
{
	int64_t used = account->tasks_used;

	/* A thread may have no count, but its samples. */
	for (guint i = 0; i < account->tasks->len; i++) {
		const MxTask *task = task_at(account, i);

		if (task->clock_samples.entries)
			used += MAX(task->times.accounted + task->clock_samples.weight -
					    task->times.used,
				    0);
	}
	return account->gone ? MAX(used - account->times.used, 0) : 0;
}

/* What the clock of @task may lack of its samples. A tick or a switch brings it up to date. */
static int64_t find_lag(const MxTask *task, const MxSettlement *settlement)
{
	return !task->ended && task->last_active > settlement->time - settlement->lag
		       ? settlement->lag
		       : 0;
}

/* The part of its tasks' waiting samples that a process has @room for, once one has ended. */
static double find_sample_share(const MxAccount *account, const MxSettlement *settlement,
				int64_t room)
{
	int64_t sum = 0, later = 0;

	if (account->running == account->tasks->len)
		return 1;
	room = MAX(room, 0) + (account->gone || settlement->in_full ? 0 : settlement->lag);
	for (guint i = 0; i < account->tasks->len; i++) {
		const MxTask *task = task_at(account, i);
		int64_t weight = task->clock_samples.weight;
		int64_t lag = MIN(find_lag(task, settlement), weight);

		sum += weight;
		room += lag;
		later += CLAMP(task->last_active - settlement->time, 0, weight - lag);
	}

	/* The process's clock may have been read before those samples, or, if mx was held up,
	 * after. */
	int64_t since =
		later && !account->gone ? mx_proc_time(account->pid) - account->times.reading : -1;

	room += since < 0 ? later : MIN(later, since);
	/* That room is an estimate, in which the steal of a whole life may have been taken off. */
	if (account->gone)
		room = MAX(room, (int64_t)((double)sum * (1 - settlement->steal)));
	return room < sum ? (double)room / (double)sum : 1;
}

/* perf's clock runs on while a hypervisor has the CPU, but a thread's own does not. */
static void pay_samples(MxTask *task, const MxSettlement *settlement, double share)
{
	int64_t amount = (int64_t)((double)task->clock_samples.weight * share);

	if (!task->ended && task->last_read == settlement->time)
		amount =
			CLAMP(task->times.used + find_lag(task, settlement) - task->times.accounted,
			      0, amount);
	mx_estimates_pay(&task->clock_samples, amount);
	mx_task_add_time(task, amount);
}

static bool uses_readers(const MxTask *task, const MxSettlement *settlement)
{
	return task->uses_readers || task->account->uses_readers || settlement->all_use_readers;
}

/* Whether a busy thread is brief shows only when it ends. Until then its time stays its own. */
static bool is_brief(const MxTask *task, const MxSettlement *settlement)
{
	return task->times.used < MX_BRIEF_GAPS * settlement->gap &&
	       (task->ended || task->account->gone || settlement->in_full ||
		task->times.used <= (settlement->time - task->born) / BUSY_PART);
}

static bool is_pooled(const MxTask *task, const MxSettlement *settlement)
{
	return task->thread && uses_readers(task, settlement) && !task->account->unwatched &&
	       !task->account->refuses && is_brief(task, settlement);
}

static bool pays_reader_samples(const MxTask *task, const MxSettlement *settlement)
{
	return task->ended || task->account->gone || settlement->pays_all ||
	       !uses_readers(task, settlement) || is_pooled(task, settlement) ||
	       mx_estimates_are_due(&task->reader_samples, settlement->time);
}

/* How much of what @task is owed its next samples may still cover. */
static int64_t find_slack(const MxTask *task, const MxSettlement *settlement)
{
	if (task->reader_samples.entries)
		return pays_reader_samples(task, settlement) ? 0 : INT64_MAX;
	if (task->ended || settlement->in_full || is_pooled(task, settlement))
		return 0;
	return uses_readers(task, settlement) ? SLACK_GAPS * settlement->gap
					      : settlement->settings.slack;
}

static int64_t find_owed(const MxTask *task, const MxSettlement *settlement)
{
	int64_t owed = MAX(task->times.used - task->times.accounted, 0);

	if (!task->ended || task->counted)
		return owed;
	/* Without perf it leaves no count, and has run on for a while since its clock was read. */
	if (!settlement->settings.sees_every_process)
		return is_pooled(task, settlement)
			       ? MAX(owed, task->reader_samples.weight)
			       : owed + MIN(settlement->gap, settlement->settings.interval) / 2;

	/* perf tells no count of a thread that was there before it, but does tell when it ended. */
	int64_t unread = MAX(task->last_active - settlement->previous, 0);

	return MAX(owed, MIN(owed + unread, 2 * task->reader_samples.weight));
}

/* Sets the tasks' claims and returns their sum. Takes what they may keep from @budget. */
static int64_t gather_claims(MxAccount *account, const MxSettlement *settlement, int64_t *budget)
{
	int64_t sum = 0;

	for (guint i = 0; i < account->tasks->len; i++) {
		MxTask *task = task_at(account, i);
		int64_t owed = find_owed(task, settlement);
		int64_t kept = MIN(owed, find_slack(task, settlement));

		task->claim = owed - kept;
		task->rest = 0;
		*budget -= kept;
		sum += task->claim;
	}
	return sum;
}

/* No thread's own count covers the work of exiting, so those that ended share what is left. */
static void share_rest(MxAccount *account, const MxSettlement *settlement, int64_t rest)
{
	int64_t ended = account->tasks->len - account->running;

	for (guint i = 0; ended && i < account->tasks->len; i++)
		if (task_at(account, i)->ended)
			task_at(account, i)->rest = rest / ended;
	if (!ended && (settlement->in_full || rest > settlement->settings.slack)) {
		task_at(account, 0)->rest = rest;
		task_at(account, 0)->last_active = (settlement->previous + settlement->time) / 2;
	}
}

static MxUnsampledCause find_cause(const MxTask *task, const MxSettlement *settlement,
				   int64_t amount)
{
	const MxAccountingSettings *settings = &settlement->settings;
	bool is_end = task->ended || settlement->in_full;

	if (!settings->interval)
		return MX_UNSAMPLED_OFF;
	if (task->account->unwatched || task->account->refuses)
		return MX_UNSAMPLED_PROTECTED;
	if (is_end &&
	    amount <= (uses_readers(task, settlement) ? 2 * settlement->gap : settings->slack))
		return MX_UNSAMPLED_BRIEF;
	if (settlement->loss)
		return settlement->loss;
	if (settings->by_ptrace)
		return MX_UNSAMPLED_UNSAFE;
	return settings->sees_kernel || uses_readers(task, settlement) ? MX_UNSAMPLED_BRIEF
								       : MX_UNSAMPLED_KERNEL;
}

static MxUnsampledCause find_cause_of_rest(const MxTask *task, const MxSettlement *settlement)
{
	if (!task->ended)
		return MX_UNSAMPLED_BRIEF;

	MxUnsampledCause cause = cause_after_end(task);

	/* Without a count, its last calls can't be told from its exit. Both are in the kernel. */
	if (cause == MX_UNSAMPLED_EXIT && !task->counted && !uses_readers(task, settlement) &&
	    find_cause(task, settlement, task->rest) == MX_UNSAMPLED_KERNEL)
		return MX_UNSAMPLED_KERNEL;
	return cause;
}

static void add_to_pool(MxTask *task, const MxSettlement *settlement, MxEstimates *reader_samples,
			int64_t amount)
{
	mx_task_add_time(task, amount);
	if (amount || reader_samples->entries)
		mx_pools_add(settlement->pools, task->thread, reader_samples, amount,
			     task->last_active);
}

static void pay(MxTask *task, const MxSettlement *settlement, int64_t amount)
{
	if (is_pooled(task, settlement)) {
		add_to_pool(task, settlement, &task->reader_samples, amount);
	} else {
		/* What it has used back on the clock, or while they were stopped, is not theirs. */
		int64_t theirs = uses_readers(task, settlement) && !settlement->was_stopped
					 ? amount
					 : MIN(amount, task->reader_samples.weight);
		int64_t unpaid = amount;

		if (pays_reader_samples(task, settlement))
			unpaid -= theirs - mx_estimates_pay(&task->reader_samples, theirs);
		mx_task_add_time(task, amount - unpaid);
		charge(task, unpaid, find_cause(task, settlement, unpaid));
	}
	/* Without perf, the rest is mostly of threads that were never seen, or not to their end. */
	if (task->account->unwatched || !settlement->settings.interval)
		charge(task, task->rest, find_cause(task, settlement, task->rest));
	else if (!settlement->settings.sees_every_process && task->thread)
		add_to_pool(task, settlement, &(MxEstimates){ 0 }, task->rest);
	else
		charge(task, task->rest, find_cause_of_rest(task, settlement));
}

static void drop_ended_tasks(MxAccount *account)
{
	guint kept = 0;

	for (guint i = 0; i < account->tasks->len; i++) {
		MxTask *task = task_at(account, i);

		if (task->ended)
			free_task(task);
		else
			account->tasks->pdata[kept++] = task;
	}
	g_ptr_array_set_size(account->tasks, (gint)kept);
}

static void check_unwatched(MxAccount *account, const MxSettlement *settlement)
{
	MxTask *task = task_at(account, 0);
	bool was_known = account->unwatched;

	account->unwatched = !account->gone && mx_proc_live_thread(account->pid);
	for (guint i = 0; account->unwatched && i < account->tasks->len; i++)
		task_at(account, i)->last_active =
			MAX(task_at(account, i)->last_active,
			    (settlement->previous + settlement->time) / 2);
	if (account->unwatched && !was_known && task->thread)
		mx_target_warn(
			&task->thread->process->target,
			"process %d ran a set-user-ID or unreadable program, which this user may "
			"not sample: its time is <Unsampled>, and its children are not followed",
			account->pid);
}

/* The process's clock says how much is owed. Its threads' clocks only say by whom. */
void mx_account_settle(MxAccount *account, const MxSettlement *settlement)
{
	if (!account->running)
		check_unwatched(account, settlement);
	if (!account->changed && !account->gone && !settlement->pays_all)
		return;

	bool asks_all = settlement->in_full || account->running <= FEW_THREADS ||
			settlement->time / MX_SECOND != account->last_full_scan / MX_SECOND;
	int64_t used = account->times.used + (int64_t)((double)mx_account_unconfirmed(account) *
						       (1 - settlement->stolen));
	double sample_share =
		find_sample_share(account, settlement, used - account->times.accounted);

	for (guint i = 0; i < account->tasks->len; i++) {
		MxTask *task = task_at(account, i);

		if (!task->ended && (asks_all || task->active))
			read_task(task, settlement);
		pay_samples(task, settlement, sample_share);
	}

	int64_t budget = used - account->times.accounted;
	int64_t claims = gather_claims(account, settlement, &budget);
	double share = claims > budget ? (double)MAX(budget, 0) / (double)MAX(claims, 1) : 1;

	if (asks_all && budget > claims)
		share_rest(account, settlement, budget - claims);
	account->changed = !asks_all;
	for (guint i = 0; i < account->tasks->len; i++) {
		MxTask *task = task_at(account, i);

		pay(task, settlement, (int64_t)((double)task->claim * share));
		account->changed |= task->reader_samples.entries != NULL;
	}
	if (account->running)
		drop_ended_tasks(account);
	if (asks_all)
		account->last_full_scan = settlement->time;
}
