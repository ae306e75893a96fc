#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "collect/capture/perf/enable.h"
#include "collect/system/clock.h"

static void *do_nothing(void *result)
{
	return result;
}

static void switch_on(void *is_done, void *data)
{
	MxPerfEvents *events = data;

	g_usleep(g_test_rand_int_range(0, 200));
	mx_perf_events_switch(events, events->exits, true);
	*(_Atomic bool *)is_done = true;
}

static uint64_t read_count(const MxPerfKind *kind)
{
	uint64_t sum = 0, count;

	for (guint i = 0; i < kind->fds->len; i++)
		if (read(g_array_index(kind->fds, int, i), &count, sizeof(count)) > 0)
			sum += count;
	return sum;
}

static void start_threads_during_job(GThreadPool *pool)
{
	_Atomic bool is_done = false;

	g_thread_pool_push(pool, (void *)&is_done, NULL);
	for (pthread_t thread; !atomic_load(&is_done);) {
		pthread_create(&thread, NULL, do_nothing, NULL);
		pthread_join(thread, NULL);
	}
}

/* Without the repeat, about one switch in a hundred is lost. */
static void test_switch_during_fork(void)
{
	g_autoptr(MxPerfEvents) events = mx_perf_events_new(&(MxPerfRequest){ 0 }, NULL);

	if (!events) {
		g_test_skip("perf is denied");
		return;
	}
	GThreadPool *pool = g_thread_pool_new(switch_on, events, 1, TRUE, NULL);

	g_assert_true(mx_perf_events_watch(events, gettid(), NULL));
	for (int i = 0; i < 1000; i++) {
		mx_perf_events_switch(events, events->exits, false);
		start_threads_during_job(pool);
		mx_perf_events_repeat_switches(events, mx_clock_now());

		uint64_t before = read_count(events->exits);

		g_assert_cmpuint(read_count(events->exits), >, before);
	}
	g_thread_pool_free(pool, FALSE, TRUE);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/enable/switch-during-fork", test_switch_during_fork);
	return g_test_run();
}
