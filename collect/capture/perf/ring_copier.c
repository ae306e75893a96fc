#include "collect/capture/perf/ring_copier.h"

#include <poll.h>
#include <sys/eventfd.h>

#include "collect/capture/perf/ring.h"
#include "collect/system/scheduling.h"
#include "common/base/file.h"

/* An event whose threads are all gone tells no more of its ring, which others may still fill. */
#define BLIND_MILLISECONDS 2

struct MxPump {
	GPtrArray *rings;
	struct pollfd *polled; /* for each ring, and last what ends the thread */
	GThread *thread;
};

static void *run_pump(void *data)
{
	const MxPump *pump = data;
	guint count = pump->rings->len;
	int timeout = -1;

	mx_scheduling_set_prompt(true);
	while (poll(pump->polled, count + 1, timeout) < 0 || !pump->polled[count].revents) {
		for (guint i = 0; i < count; i++) {
			struct pollfd *entry = &pump->polled[i];

			if (entry->revents & POLLHUP) {
				entry->fd = -1;
				timeout = BLIND_MILLISECONDS;
			}
			if (entry->revents || entry->fd < 0)
				mx_ring_pump(pump->rings->pdata[i]);
		}
	}
	return NULL;
}

MxPump *mx_pump_new(GPtrArray *rings, size_t size)
{
	MxPump *pump = g_new(MxPump, 1);

	pump->rings = g_ptr_array_new();
	pump->polled = g_new(struct pollfd, rings->len + 1);
	for (guint i = 0; i < rings->len; i++) {
		MxRing *ring = rings->pdata[i];

		mx_ring_extend(ring, size);
		if (!ring->feed)
			continue;
		pump->polled[pump->rings->len] = (struct pollfd){ ring->fd, POLLIN, 0 };
		g_ptr_array_add(pump->rings, ring);
	}
	pump->polled[pump->rings->len] = (struct pollfd){ eventfd(0, EFD_CLOEXEC), POLLIN, 0 };
	pump->thread = pump->polled[pump->rings->len].fd < 0
			       ? NULL
			       : g_thread_try_new("mx-pump", run_pump, pump, NULL);
	return pump;
}

void mx_pump_free(MxPump *pump)
{
	int *quit = &pump->polled[pump->rings->len].fd;

	eventfd_write(*quit, 1);
	if (pump->thread)
		g_thread_join(pump->thread);
	mx_close(quit);
	g_ptr_array_unref(pump->rings);
	g_free(pump->polled);
	g_free(pump);
}
