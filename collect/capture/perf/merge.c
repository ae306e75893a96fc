#include "collect/capture/perf/merge.h"

#include <glib.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "collect/capture/perf/ring.h"
#include "collect/system/clock.h"
#include "collect/system/scheduling.h"
#include "common/base/file.h"
#include "common/base/units.h"

/* An event whose threads are all gone tells no more of its ring, which others may still fill. */
#define BLIND_MILLISECONDS_PER_MIB 2

/*
 * Each sample takes the room of a deep stack, so the kernel's ring may last less than a slow round.
 * A thread that does nothing else packs its records into another, whenever it begins to fill.
 */
typedef struct {
	GPtrArray *rings;
	struct pollfd *polled; /* for each ring, and last what ends the thread */
	int blind_timeout;
	GThread *thread;
} RingCopier;

/* A storm of maps and forks wakes mx no more often than this. */
#define MIN_WAKE_INTERVAL (200 * MX_MICROSECOND)

/* A ring with a record to read. */
typedef struct {
	MxRing *ring;
	const MxPerfKind *kind;
	size_t size;
	int64_t time;
} Front;

struct MxPerf {
	MxPerfEvents *events;
	RingCopier *copier; /* or NULL */
	GArray *fronts;
	GArray *polled;                /* struct pollfd: the caller's, then the task rings' */
	GHashTable *thread_event_sets; /* TID to the event set that speaks for it */
	int64_t woken;
	pid_t self;
	uint64_t spare[MX_RING_RECORD_BYTES / sizeof(uint64_t)];
};

static void *run_copier(void *data)
{
	const RingCopier *copier = data;
	guint count = copier->rings->len;
	int timeout = -1;

	mx_scheduling_set_prompt(true);
	while (poll(copier->polled, count + 1, timeout) < 0 || !copier->polled[count].revents) {
		for (guint i = 0; i < count; i++) {
			struct pollfd *entry = &copier->polled[i];

			if (entry->revents & POLLHUP) {
				entry->fd = -1;
				timeout = copier->blind_timeout;
			}
			if (entry->revents || entry->fd < 0)
				mx_ring_copy_out(copier->rings->pdata[i]);
		}
	}
	return NULL;
}

/* Extends each of @rings. They must outlive it. Free with ring_copier_free(). */
static RingCopier *ring_copier_new(GPtrArray *rings, const MxPerfEvents *events)
{
	RingCopier *copier = g_new(RingCopier, 1);

	copier->blind_timeout =
		BLIND_MILLISECONDS_PER_MIB * MAX((int)(events->sample_ring_bytes >> 20), 1);
	copier->rings = g_ptr_array_new();
	copier->polled = g_new(struct pollfd, rings->len + 1);
	for (guint i = 0; i < rings->len; i++) {
		MxRing *ring = rings->pdata[i];

		mx_ring_extend(ring, mx_perf_events_extended_ring_bytes(events));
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

static void ring_copier_free(RingCopier *copier)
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

static RingCopier *start_copier(const MxPerfEvents *events)
{
	g_autoptr(GPtrArray) rings = g_ptr_array_new();

	for (guint i = 0; i < events->kinds->len; i++) {
		const MxPerfKind *kind = events->kinds->pdata[i];

		if (kind->attr.sample_type & PERF_SAMPLE_STACK_USER)
			g_ptr_array_extend(rings, kind->rings, NULL, NULL);
	}
	return rings->len ? ring_copier_new(rings, events) : NULL;
}

MxPerf *mx_perf_new(MxPerfEvents *events)
{
	MxPerf *perf = g_new0(MxPerf, 1);

	perf->events = events;
	perf->self = getpid();
	perf->copier = start_copier(events);
	perf->fronts = g_array_new(FALSE, FALSE, sizeof(Front));
	perf->polled = g_array_new(FALSE, TRUE, sizeof(struct pollfd));
	perf->thread_event_sets = g_hash_table_new(NULL, NULL);
	g_array_set_size(perf->polled, 1);
	for (guint i = 0; i < events->tasks->rings->len; i++) {
		struct pollfd entry = { ((MxRing *)events->tasks->rings->pdata[i])->fd, POLLIN, 0 };

		g_array_append_val(perf->polled, entry);
	}
	return perf;
}

void mx_perf_wait(MxPerf *perf, int fd, int64_t timeout)
{
	struct pollfd *polled = (struct pollfd *)perf->polled->data;
	bool in_storm = mx_clock_now() - perf->woken < MIN_WAKE_INTERVAL;
	struct timespec limit = mx_timespec(in_storm ? MIN(timeout, MIN_WAKE_INTERVAL) : timeout);

	polled[0] = (struct pollfd){ fd, POLLIN, 0 };
	if (ppoll(polled, in_storm ? 1 : perf->polled->len, &limit, NULL) <= 0)
		return;
	perf->woken = mx_clock_now();
	/* An event whose threads are all gone stays ready for ever. */
	for (guint i = 1; i < perf->polled->len; i++)
		if (polled[i].revents & POLLHUP)
			polled[i].fd = -1;
}

static bool advance(Front *front, int64_t horizon)
{
	uint32_t type;

	front->size = mx_ring_peek(front->ring, &type);
	if (!front->size)
		return false;
	front->time = (int64_t)mx_ring_word(front->ring, mx_perf_time_offset(type, front->size));
	return front->time <= horizon;
}

static void add_fronts(MxPerf *perf, const MxPerfKind *kind, int64_t horizon)
{
	for (guint i = 0; i < kind->rings->len; i++) {
		Front front = { kind->rings->pdata[i], .kind = kind };

		mx_ring_refresh(front.ring);
		if (advance(&front, horizon))
			g_array_append_val(perf->fronts, front);
	}
}

/*
 * A thread that started during an attach has the event set that it inherited and perhaps one of its
 * own. The later one is complete, so it alone speaks for the thread.
 */
static bool is_repeat(MxPerf *perf, const MxPerfRecord *record)
{
	uint32_t type = record->header->type;

	if (perf->events->event_set_count == 1 || type == PERF_RECORD_LOST)
		return false;

	void *tid = GINT_TO_POINTER(record->source_tid);
	void *event_set =
		g_hash_table_lookup(perf->events->event_sets, GSIZE_TO_POINTER(record->source));

	if (!event_set)
		return false;
	if (GPOINTER_TO_UINT(event_set) <
	    GPOINTER_TO_UINT(g_hash_table_lookup(perf->thread_event_sets, tid)))
		return true;
	if (type == PERF_RECORD_EXIT || type == PERF_RECORD_READ)
		g_hash_table_remove(perf->thread_event_sets, tid);
	else
		g_hash_table_insert(perf->thread_event_sets, tid, event_set);
	return false;
}

/* perf gives a process in another namespace pid 0, and one that has been reaped -1. */
static bool is_passed_over(const MxPerf *perf, const MxPerfRecord *record)
{
	return perf->events->request.system && record->header->type != PERF_RECORD_LOST &&
	       (record->event.pid <= 0 || record->event.pid == perf->self);
}

static void report_without_stack(const MxPerf *perf, MxEvent *event, MxEventFunc handle,
				 void *context)
{
	if (event->pid < 0)
		return;
	event->kind = event->pid ? MX_EVENT_OWN : MX_EVENT_OUTSIDE;
	event->weight = perf->events->request.interval;
	handle(event, context);
}

static void report(MxPerf *perf, const Front *front, const MxPerfHandlers *to)
{
	MxPerfRecord record;
	MxEvent *event = &record.event;

	if (!mx_perf_identify(mx_ring_record(front->ring, front->size, perf->spare), &record) ||
	    is_repeat(perf, &record))
		return;
	/* A fork may lead into the namespace, which only its body tells. */
	if (is_passed_over(perf, &record) && record.header->type != PERF_RECORD_FORK) {
		if (front->kind == perf->events->samples &&
		    record.header->type == PERF_RECORD_SAMPLE)
			report_without_stack(perf, event, to->handle, to->context);
		return;
	}
	if (front->kind->handle) {
		front->kind->handle(&record, front->kind->context);
		return;
	}
	if (!mx_perf_decode(&record) || is_passed_over(perf, &record))
		return;
	if (event->kind == MX_EVENT_SAMPLE)
		event->weight = perf->events->request.interval;
	if (event->kind == MX_EVENT_LOST && front->kind == perf->events->samples) {
		event->lost_samples = event->lost_others;
		event->lost_others = 0;
	}
	to->handle(event, to->context);
}

/* All that led to a record before @horizon was in its ring by then, so causes come first. */
void mx_perf_drain(MxPerf *perf, int64_t horizon, const MxPerfHandlers *to)
{
	for (guint i = 0; i < perf->events->kinds->len; i++)
		if (perf->events->kinds->pdata[i] != perf->events->switches)
			add_fronts(perf, perf->events->kinds->pdata[i], horizon);
	while (perf->fronts->len) {
		Front *fronts = (Front *)perf->fronts->data;
		guint first = 0;

		for (guint i = 1; i < perf->fronts->len; i++)
			if (fronts[i].time < fronts[first].time)
				first = i;
		to->reach(fronts[first].time, to->context);
		report(perf, &fronts[first], to);
		mx_ring_pop(fronts[first].ring, fronts[first].size);
		if (!advance(&fronts[first], horizon))
			g_array_remove_index_fast(perf->fronts, first);
	}
	for (guint i = 0; perf->copier && i < perf->copier->rings->len; i++)
		mx_ring_rewind(perf->copier->rings->pdata[i]);
}

void mx_perf_peek(MxPerf *perf, int64_t horizon, MxEventFunc handle, void *context)
{
	const MxPerfKind *kind = perf->events->samples;

	for (guint i = 0; kind && i < kind->rings->len; i++) {
		MxRing ring = *(MxRing *)kind->rings->pdata[i];
		Front front = { &ring, .kind = kind };

		for (mx_ring_refresh(&ring); advance(&front, horizon); ring.tail += front.size) {
			const void *bytes = mx_ring_record(&ring, front.size, perf->spare);
			MxPerfRecord record;

			if (bytes != perf->spare && mx_perf_identify(bytes, &record) &&
			    record.header->type == PERF_RECORD_SAMPLE && mx_perf_decode(&record))
				handle(&record.event, context);
		}
	}
}

void mx_perf_free(MxPerf *perf)
{
	g_clear_pointer(&perf->copier, ring_copier_free);
	g_array_unref(perf->fronts);
	g_array_unref(perf->polled);
	g_hash_table_unref(perf->thread_event_sets);
	g_free(perf);
}
