#include "collect/probe/trace/sites.h"

#define NONE MX_TRACE_EVENTS

typedef struct {
	MxTraceEvent count, bytes, time;
} Events;

static const Events leak_events = { MX_TRACE_LEAK_COUNT, MX_TRACE_LEAK_BYTES, NONE };

static Events events_of(MxMessageKind kind)
{
	switch (kind) {
	case MX_MESSAGE_ALLOCATE:
		return (Events){ MX_TRACE_ALLOC_COUNT, MX_TRACE_ALLOC_BYTES, NONE };
	case MX_MESSAGE_READ:
		return (Events){ MX_TRACE_READ_COUNT, MX_TRACE_READ_BYTES, MX_TRACE_READ_TIME };
	case MX_MESSAGE_WRITE:
		return (Events){ MX_TRACE_WRITE_COUNT, MX_TRACE_WRITE_BYTES, MX_TRACE_WRITE_TIME };
	case MX_MESSAGE_OTHER:
		return (Events){ MX_TRACE_OTHER_COUNT, NONE, MX_TRACE_OTHER_TIME };
	case MX_MESSAGE_ERROR:
		return (Events){ MX_TRACE_ERROR_COUNT, NONE, MX_TRACE_ERROR_TIME };
	default:
		return (Events){ MX_TRACE_SYNC_COUNT, NONE, MX_TRACE_SYNC_TIME };
	}
}

static guint hash_key(const void *data)
{
	const MxTraceSiteKey *key = data;

	return (guint)(key->stack + key->object + ((uintptr_t)key->thread >> 4) * 257 +
		       (uint64_t)key->kind * 16 + key->size_class);
}

static gboolean keys_equal(const void *a, const void *b)
{
	return !memcmp(a, b, sizeof(MxTraceSiteKey));
}

static void free_site(void *data)
{
	mx_thread_unref(((MxTraceSite *)data)->key.thread);
	g_free(data);
}

void mx_trace_sites_init(MxTraceSites *sites, const int *events)
{
	*sites =
		(MxTraceSites){ .events = events,
				.all = g_hash_table_new_full(hash_key, keys_equal, free_site, NULL),
				.recent = g_new0(MxTraceSite *, 1),
				.recent_size = 1,
				.listed = g_ptr_array_new() };
}

void mx_trace_sites_clear(MxTraceSites *sites)
{
	g_hash_table_unref(sites->all);
	g_ptr_array_unref(sites->listed);
	g_free(sites->recent);
}

MxTraceSite **mx_trace_sites_hint(const MxTraceSites *sites, const MxTraceSiteKey *key)
{
	return &sites->recent[hash_key(key) & (sites->recent_size - 1)];
}

static void keep_hints_sparse(MxTraceSites *sites)
{
	if (g_hash_table_size(sites->all) < sites->recent_size / 8)
		return;
	g_free(sites->recent);
	sites->recent_size *= 2;
	sites->recent = g_new0(MxTraceSite *, sites->recent_size);
}

static void remove_site(MxTraceSites *sites, MxTraceSite *site)
{
	*mx_trace_sites_hint(sites, &site->key) = NULL;
	g_hash_table_remove(sites->all, site);
}

MxTraceSite *mx_trace_sites_find(MxTraceSites *sites, const MxTraceSiteKey *key, bool *is_new)
{
	MxTraceSite *site = *mx_trace_sites_hint(sites, key);

	if (!site || !keys_equal(site, key))
		site = g_hash_table_lookup(sites->all, key);
	*is_new = !site;
	if (!site) {
		site = g_new0(MxTraceSite, 1);
		site->key = *key;
		mx_thread_ref(key->thread);
		g_hash_table_add(sites->all, site);
		keep_hints_sparse(sites);
	}
	return *mx_trace_sites_hint(sites, key) = site;
}

void mx_sums_add(MxSums *sums, int64_t time, uint64_t bytes, uint64_t duration)
{
	if (!sums->count++) {
		sums->time = time;
		sums->least = bytes;
	}
	sums->time = MIN(sums->time, time);
	sums->bytes += bytes;
	sums->least = MIN(sums->least, bytes);
	sums->most = MAX(sums->most, bytes);
	sums->duration += duration;
	sums->longest = MAX(sums->longest, duration);
}

void mx_trace_sites_write(const MxTraceSites *sites, const MxTraceSite *site, MxTraceEvent event,
			  int64_t time, uint64_t weight)
{
	if (event != NONE && weight && sites->events[event] >= 0)
		mx_thread_append(site->key.thread, MX_RECORD_SAMPLE,
				 &(MxSampleRecord){ .time = time,
						    .stack = site->stack,
						    .weight = weight,
						    .cpu = -1,
						    .event = sites->events[event],
						    .label = site->label });
}

static void write_sums(const MxTraceSites *sites, const MxTraceSite *site, Events events,
		       const MxSums *sums)
{
	const MxLiveThread *thread = site->key.thread;

	mx_trace_sites_write(sites, site, events.count, sums->time, sums->count);
	mx_trace_sites_write(sites, site, events.bytes, sums->time, sums->bytes);
	mx_trace_sites_write(sites, site, events.time, sums->time, sums->duration);
	if (events.bytes != NONE)
		mx_stream_append(thread->process->events, MX_RECORD_SIZES,
				 &(MxSizesRecord){ sums->time, thread->record.id, events.count,
						   sums->count, sums->least, sums->most,
						   sums->longest });
}

void mx_trace_sites_write_leaks(const MxTraceSites *sites, const MxTraceSite *site,
				const MxSums *sums)
{
	write_sums(sites, site, leak_events, sums);
}

static bool is_needed(const MxTraceSites *sites, const MxTraceSite *site)
{
	return site->live_count || (site->peak == sites->peak && site->bytes_at_peak);
}

/* One that has been busy stays listed, since it is likely to be so again. */
void mx_trace_sites_flush(MxTraceSites *sites)
{
	guint kept = 0;

	for (guint i = 0; i < sites->listed->len; i++) {
		MxTraceSite *site = sites->listed->pdata[i];

		site->is_listed = site->sums.count;
		if (site->is_listed && !site->is_left_out)
			write_sums(sites, site, events_of(site->key.kind), &site->sums);
		site->sums = (MxSums){ 0 };
		if (site->is_listed)
			sites->listed->pdata[kept++] = site;
		else if (!is_needed(sites, site))
			remove_site(sites, site);
	}
	g_ptr_array_set_size(sites->listed, (int)kept);
}
