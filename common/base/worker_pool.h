/* Spreads numbered jobs over the CPUs. The thread that made the pool is its worker 0. */
#pragma once

#include "common/base/error.h"

#define MX_MAX_WORKERS 16

typedef struct MxWorkerPool MxWorkerPool;

/** A @worker does one @job at a time. Unless the pool was grown, it is below MX_MAX_WORKERS. */
typedef bool (*MxJobFunc)(size_t job, unsigned worker, void *context, GError **error);

MxWorkerPool *mx_worker_pool_new(size_t jobs, MxJobFunc run, void *context);

/** Sets the other workers going. There are none for one job, on one CPU, or if none can be made. */
void mx_worker_pool_start(MxWorkerPool *pool);

/** Joins in, and waits for the others. Gives the first failure, after which no job was begun. */
bool mx_worker_pool_finish(MxWorkerPool *pool, GError **error);

/** For many batches, in place of a start. Returns how many of the @workers it could have. */
unsigned mx_worker_pool_grow(MxWorkerPool *pool, unsigned workers);

/** Does a batch of @jobs that can't fail, on so many of those @workers. Their threads stay. */
void mx_worker_pool_run(MxWorkerPool *pool, size_t jobs, unsigned workers);

/** Waits only for the jobs that have begun. */
void mx_worker_pool_free(MxWorkerPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxWorkerPool, mx_worker_pool_free)
