#include "common/base/worker_pool.h"

#include <sched.h>
#include <stdatomic.h>

struct MxWorkerPool {
	size_t jobs;
	MxJobFunc run;
	void *context;
	atomic_size_t next_job;
	atomic_uint last_worker;
	atomic_bool stopped;
	GError *failure; /* of the job that stopped it */
	GThread *threads[MX_MAX_WORKERS];
};

MxWorkerPool *mx_worker_pool_new(size_t jobs, MxJobFunc run, void *context)
{
	return g_memdup2(&(MxWorkerPool){ .jobs = jobs, .run = run, .context = context },
			 sizeof(MxWorkerPool));
}

static void work(MxWorkerPool *pool, unsigned worker, size_t until)
{
	for (size_t job;
	     !pool->stopped && pool->next_job < until && (job = pool->next_job++) < pool->jobs;) {
		g_autoptr(GError) failure = NULL;

		if (!pool->run(job, worker, pool->context, &failure) &&
		    !atomic_exchange(&pool->stopped, true))
			pool->failure = g_steal_pointer(&failure);
	}
}

static void *help(void *data)
{
	MxWorkerPool *pool = data;

	work(pool, ++pool->last_worker, pool->jobs);
	return NULL;
}

void mx_worker_pool_start(MxWorkerPool *pool)
{
	cpu_set_t allowed;

	if (pool->jobs < 2)
		return;

	/* GLib would count the CPUs that this process may not use. */
	size_t cpus = sched_getaffinity(0, sizeof(allowed), &allowed) ? MX_MAX_WORKERS
								      : CPU_COUNT(&allowed);

	for (size_t i = 1; i < MIN(pool->jobs, cpus) && i < MX_MAX_WORKERS; i++)
		pool->threads[i] = g_thread_try_new("load", help, pool, NULL);
}

bool mx_worker_pool_may_continue(const MxWorkerPool *pool, GError **error)
{
	return !pool->stopped || mx_fail(error, MX_ERROR_INTERRUPTED, "interrupted");
}

void mx_worker_pool_help(MxWorkerPool *pool, size_t jobs)
{
	work(pool, 0, jobs);
}

static void wait_for_others(MxWorkerPool *pool)
{
	for (unsigned i = 1; i < MX_MAX_WORKERS; i++)
		g_clear_pointer(&pool->threads[i], g_thread_join);
}

bool mx_worker_pool_finish(MxWorkerPool *pool, GError **error)
{
	work(pool, 0, pool->jobs);
	wait_for_others(pool);
	if (pool->failure)
		g_propagate_error(error, g_steal_pointer(&pool->failure));
	return !pool->stopped;
}

void mx_worker_pool_free(MxWorkerPool *pool)
{
	pool->stopped = true;
	wait_for_others(pool);
	g_clear_error(&pool->failure);
	g_free(pool);
}
