#include "common/base/worker_pool.h"

#include <sched.h>
#include <stdatomic.h>

struct MxWorkerPool {
	size_t jobs;
	MxJobFunc run;
	void *context;
	atomic_size_t next_job;
	atomic_bool stopped;
	GError *failure; /* of the job that stopped it */

	GPtrArray *threads;
	GAsyncQueue *orders; /* a worker's number for a thread to work as, or the pool to end one */
	GAsyncQueue *done;
	unsigned busy;
};

MxWorkerPool *mx_worker_pool_new(size_t jobs, MxJobFunc run, void *context)
{
	MxWorkerPool pool = { jobs,
			      run,
			      context,
			      .threads = g_ptr_array_new(),
			      .orders = g_async_queue_new(),
			      .done = g_async_queue_new() };

	return g_memdup2(&pool, sizeof(pool));
}

static void work(MxWorkerPool *pool, unsigned worker)
{
	for (size_t job; !pool->stopped && (job = pool->next_job++) < pool->jobs;) {
		g_autoptr(GError) failure = NULL;

		if (!pool->run(job, worker, pool->context, &failure) &&
		    !atomic_exchange(&pool->stopped, true))
			pool->failure = g_steal_pointer(&failure);
	}
}

static void *help(void *data)
{
	MxWorkerPool *pool = data;

	for (void *order; (order = g_async_queue_pop(pool->orders)) != pool;) {
		work(pool, GPOINTER_TO_UINT(order));
		g_async_queue_push(pool->done, order);
	}
	return NULL;
}

unsigned mx_worker_pool_grow(MxWorkerPool *pool, unsigned workers)
{
	for (GThread *thread; pool->threads->len + 1 < workers &&
			      (thread = g_thread_try_new("worker", help, pool, NULL));)
		g_ptr_array_add(pool->threads, thread);
	return pool->threads->len + 1;
}

static void wake(MxWorkerPool *pool, unsigned workers)
{
	while (pool->busy + 1 < workers)
		g_async_queue_push(pool->orders, GUINT_TO_POINTER(++pool->busy));
}

void mx_worker_pool_run(MxWorkerPool *pool, size_t jobs, unsigned workers)
{
	pool->jobs = jobs;
	pool->next_job = 0;
	wake(pool, workers);
	work(pool, 0);
	for (; pool->busy; pool->busy--)
		g_async_queue_pop(pool->done);
}

void mx_worker_pool_start(MxWorkerPool *pool)
{
	cpu_set_t allowed;

	if (pool->jobs < 2)
		return;

	/* GLib would count the CPUs that this process may not use. */
	size_t cpus = sched_getaffinity(0, sizeof(allowed), &allowed) ? MX_MAX_WORKERS
								      : CPU_COUNT(&allowed);

	wake(pool, mx_worker_pool_grow(pool, MIN(MIN(pool->jobs, cpus), MX_MAX_WORKERS)));
}

static void end_threads(MxWorkerPool *pool)
{
	for (guint i = 0; i < pool->threads->len; i++)
		g_async_queue_push(pool->orders, pool);
	while (pool->threads->len)
		g_thread_join(g_ptr_array_steal_index_fast(pool->threads, 0));
}

bool mx_worker_pool_finish(MxWorkerPool *pool, GError **error)
{
	work(pool, 0);
	end_threads(pool);
	if (pool->failure)
		g_propagate_error(error, g_steal_pointer(&pool->failure));
	return !pool->stopped;
}

void mx_worker_pool_free(MxWorkerPool *pool)
{
	pool->stopped = true;
	end_threads(pool);
	g_ptr_array_unref(pool->threads);
	g_async_queue_unref(pool->orders);
	g_async_queue_unref(pool->done);
	g_clear_error(&pool->failure);
	g_free(pool);
}
