#include "collect/capture/perf/ring_copier.h"

#include <poll.h>
#include <sys/eventfd.h>

#include "collect/capture/perf/ring.h"
#include "collect/system/scheduling.h"
#include "common/base/file.h"

/* An event whose threads are all gone tells no more of its ring, which others may still fill. */
#define BLIND_MILLISECONDS 2

struct MxRingCopier {
	GPtrArray *rings;
	struct pollfd *polled; /* for each ring, and last what ends the thread */
	GThread *thread;
};

static void *run_copier(void *data)
{
	const MxRingCopier *copier = data;
	guint count = copier->rings->len;
	int timeout = -1;

	mx_scheduling_set_prompt(true);
	while (poll(copier->polled, count + 1, timeout) < 0 || !copier->polled[count].revents) {
		for (guint i = 0; i < count; i++) {
			struct pollfd *entry = &copier->polled[i];

			if (entry->revents & POLLHUP) {
				entry->fd = -1;
				timeout = BLIND_MILLISECONDS;
			}
			if (entry->revents || entry->fd < 0)
				mx_ring_copy_out(copier->rings->pdata[i]);
		}
	}
	return NULL;
}

MxRingCopier *mx_ring_copier_new(GPtrArray *rings, size_t size)
{
	MxRingCopier *copier = g_new(MxRingCopier, 1);

	copier->rings = g_ptr_array_new();
	copier->polled = g_new(struct pollfd, rings->len + 1);
	for (guint i = 0; i < rings->len; i++) {
		MxRing *ring = rings->pdata[i];

		mx_ring_extend(ring, size);
		if (!ring->source)
			continue;
		copier->polled[copier->rings->len] = (struct pollfd){ ring->fd, POLLIN, 0 };
		g_ptr_array_add(copier->rings, ring);
	}
	copier->polled[copier->rings->len] = (struct pollfd){ eventfd(0, EFD_CLOEXEC), POLLIN, 0 };
	copier->thread = copier->polled[copier->rings->len].fd < 0
				 ? NULL
				 : g_thread_try_new("mx-ring-copier", run_copier, copier, NULL);
	return copier;
}

void mx_ring_copier_free(MxRingCopier *copier)
{
	int *quit = &copier->polled[copier->rings->len].fd;

	eventfd_write(*quit, 1);
	if (copier->thread)
		g_thread_join(copier->thread);
	mx_close(quit);
	g_ptr_array_unref(copier->rings);
	g_free(copier->polled);
	g_free(copier);
}
