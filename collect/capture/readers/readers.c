#include "collect/capture/readers/readers.h"

#include <errno.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "common/base/file.h"

#define THREAD_STACK_BYTES (512 << 10)

typedef struct {
	MxReaders *all;
	MxCpuReader reader; /* as each of its threads starts */
	pthread_t thread, predecessor;
	bool runs;
} ReaderThread;

struct MxReaders {
	MxReaderShared shared;
	ReaderThread *threads;
	GHashTable *covered; /* the CPUs of those that run */
	bool started, lacks_threads;

	GMutex lock;
	GCond has_work;
	bool quits;
};

MxReaders *mx_readers_new(const MxReaderSettings *settings)
{
	MxReaders *readers = g_new0(MxReaders, 1);
	MxReaderShared *shared = &readers->shared;

	*shared = (MxReaderShared){ .watch_list = mx_watch_list_new(),
				    .queue = mx_sample_queue_new(),
				    .switches = settings->switches,
				    .self = getpid(),
				    .active = settings->switches ? NULL : mx_active_threads_new(),
				    .aliasing = settings->samples ? NULL : mx_aliasing_new(),
				    .interval = settings->interval,
				    .has_default_interval = settings->has_default_interval,
				    .cpu_count = (int)settings->cpus->len,
				    .kernel_frames = settings->kernel_frames,
				    .reports_preemptions = settings->reports_preemptions,
				    .stack_bytes = settings->stack_bytes,
				    .quit = eventfd(0, EFD_CLOEXEC),
				    .resting = true,
				    .may_stop = true,
				    .unsafe_delay = MX_LONGEST_LATENCY };
	g_rw_lock_init(&shared->stops);
	readers->covered = g_hash_table_new(NULL, NULL);
	readers->threads = g_new0(ReaderThread, shared->cpu_count);
	for (int i = 0; i < shared->cpu_count; i++)
		readers->threads[i] = (ReaderThread){
			readers,
			.reader = { shared, g_array_index(settings->cpus, int, i),
				    settings->samples ? settings->samples->pdata[i] : NULL,
				    .switches = settings->switches ? settings->switches->pdata[i]
								   : NULL },
		};
	return readers;
}

MxReaderShared *mx_readers_shared(MxReaders *readers)
{
	return &readers->shared;
}

static bool await_work(MxReaders *readers)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&readers->lock);

	while (readers->shared.resting && !readers->quits)
		g_cond_wait(&readers->has_work, &readers->lock);
	return !readers->quits;
}

static int create_thread(ReaderThread *own);

static void hand_over(ReaderThread *own)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&own->all->lock);

	own->predecessor = own->thread;
	if (!own->all->quits && create_thread(own))
		own->thread = own->predecessor;
}

static void *run_reader(void *data)
{
	ReaderThread *own = data;
	MxCpuReader reader = own->reader;

	if (own->predecessor)
		pthread_join(own->predecessor, NULL);
	mx_reader_begin(&reader);
	while (!reader.must_exit && await_work(own->all))
		(reader.samples ? mx_sample_with_perf : mx_sample_without_perf)(&reader);
	mx_reader_end(&reader);
	if (reader.must_exit)
		hand_over(own);
	return NULL;
}

/* Returns 0 or the error. */
static int create_thread(ReaderThread *own)
{
	int cpu = own->reader.cpu;
	cpu_set_t *set = CPU_ALLOC(cpu + 1);
	pthread_attr_t attributes;

	CPU_ZERO_S(CPU_ALLOC_SIZE(cpu + 1), set);
	CPU_SET_S(cpu, CPU_ALLOC_SIZE(cpu + 1), set);
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
	pthread_attr_setaffinity_np(&attributes, CPU_ALLOC_SIZE(cpu + 1), set);

	int failure = pthread_create(&own->thread, &attributes, run_reader, own);

	pthread_attr_destroy(&attributes);
	CPU_FREE(set);
	return failure;
}

static void start_thread(ReaderThread *own)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&own->all->lock);
	int failure = create_thread(own);

	own->runs = !failure;
	if (own->runs)
		g_hash_table_add(own->all->covered, GINT_TO_POINTER(own->reader.cpu));
	/* A CPU outside mx's cpuset is mostly outside the program's too. */
	own->all->lacks_threads |= failure && failure != EINVAL;
}

void mx_readers_set_working(MxReaders *readers, bool working)
{
	if (readers->shared.resting != working)
		return;
	g_mutex_lock(&readers->lock);
	readers->shared.resting = !working;
	g_cond_broadcast(&readers->has_work);
	g_mutex_unlock(&readers->lock);
	for (int i = 0; working && !readers->started && i < readers->shared.cpu_count; i++)
		start_thread(&readers->threads[i]);
	readers->started |= working;
}

bool mx_readers_have_started(const MxReaders *readers)
{
	return readers->started;
}

bool mx_readers_cover(const MxReaders *readers, int cpu)
{
	return g_hash_table_contains(readers->covered, GINT_TO_POINTER(cpu));
}

bool mx_readers_are_complete(const MxReaders *readers)
{
	return !readers->lacks_threads;
}

void mx_readers_allow_stops(MxReaders *readers, bool allowed)
{
	readers->shared.may_stop = allowed;
	g_rw_lock_writer_lock(&readers->shared.stops);
	g_rw_lock_writer_unlock(&readers->shared.stops);
}

void mx_readers_free(MxReaders *readers)
{
	MxReaderShared *shared = &readers->shared;

	g_mutex_lock(&readers->lock);
	shared->resting = true;
	readers->quits = true;
	g_cond_broadcast(&readers->has_work);
	g_mutex_unlock(&readers->lock);
	eventfd_write(shared->quit, 1);
	for (int i = 0; i < shared->cpu_count; i++)
		if (readers->threads[i].runs)
			pthread_join(readers->threads[i].thread, NULL);
	mx_close(&shared->quit);
	mx_sample_queue_free(shared->queue);
	mx_watch_list_free(shared->watch_list);
	g_clear_pointer(&shared->active, mx_active_threads_free);
	g_clear_pointer(&shared->aliasing, mx_aliasing_free);
	g_rw_lock_clear(&shared->stops);
	g_hash_table_unref(readers->covered);
	g_free(readers->threads);
	g_free(readers);
}
