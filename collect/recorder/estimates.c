#include "collect/recorder/estimates.h"

#include "common/base/units.h"

/* With fewer, how many there are would say too much about where they are. */
#define ENOUGH 16
#define LONGEST_WAIT (300 * MX_MILLISECOND)
/* More than chance explains was used where no sample could fall. */
#define MAX_FACTOR 6

typedef struct {
	MxLiveThread *thread;  /* a reference */
	MxSampleRecord sample; /* without a stack, it is time that a brief life had */
	bool is_unseen;
} Estimate;

typedef struct {
	MxEstimates samples, debts;
} ProgramPool;

struct MxPools {
	GHashTable *by_program;
	ProgramPool rare;
};

static void append(MxEstimates *estimates, const Estimate *entries, guint count, int64_t weight,
		   int64_t time)
{
	if (!estimates->entries) {
		estimates->entries = g_array_new(FALSE, FALSE, sizeof(Estimate));
		estimates->since = time;
	}
	g_array_append_vals(estimates->entries, entries, count);
	estimates->weight += weight;
}

void mx_estimates_add(MxEstimates *estimates, MxLiveThread *thread, const MxSampleRecord *sample,
		      bool is_unseen)
{
	append(estimates, &(Estimate){ mx_thread_ref(thread), *sample, is_unseen }, 1,
	       (int64_t)sample->weight, sample->time);
}

static void empty(MxEstimates *estimates)
{
	g_clear_pointer(&estimates->entries, g_array_unref);
	estimates->weight = 0;
}

static void move(MxEstimates *to, MxEstimates *from, int64_t time)
{
	if (from->entries)
		append(to, (Estimate *)from->entries->data, from->entries->len, from->weight, time);
	empty(from);
}

static bool is_old(const MxEstimates *estimates, int64_t time)
{
	return estimates->entries && time - estimates->since >= LONGEST_WAIT;
}

bool mx_estimates_are_due(const MxEstimates *estimates, int64_t time)
{
	return is_old(estimates, time) || (estimates->entries && estimates->entries->len >= ENOUGH);
}

int64_t mx_estimates_pay(MxEstimates *estimates, int64_t amount)
{
	int64_t left = CLAMP(amount, 0, MAX_FACTOR * estimates->weight), rest = amount - left;

	for (guint i = 0; estimates->entries && i < estimates->entries->len; i++) {
		Estimate *entry = &g_array_index(estimates->entries, Estimate, i);
		int64_t weight = (int64_t)entry->sample.weight;
		int64_t part = (int64_t)((__int128)left * weight / MAX(estimates->weight, 1));

		estimates->weight -= weight;
		left -= part;
		entry->sample.weight = part;
		if (part && entry->sample.stack)
			mx_thread_add_time(entry->thread, &entry->sample, entry->is_unseen);
		else if (part)
			mx_thread_charge(entry->thread, entry->sample.time, part,
					 MX_UNSAMPLED_BRIEF);
		mx_thread_unref(entry->thread);
	}
	empty(estimates);
	return rest;
}

MxPools *mx_pools_new(void)
{
	MxPools *pools = g_new0(MxPools, 1);

	pools->by_program = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	return pools;
}

void mx_pools_free(MxPools *pools)
{
	mx_pools_settle(pools, 0, 0, true);
	g_hash_table_unref(pools->by_program);
	g_free(pools);
}

void mx_pools_add(MxPools *pools, MxLiveThread *thread, MxEstimates *samples, int64_t amount,
		  int64_t time)
{
	const char *program = thread->process->info.name;
	ProgramPool *pool = g_hash_table_lookup(pools->by_program, program);

	if (!pool)
		g_hash_table_insert(pools->by_program, g_strdup(program),
				    pool = g_new0(ProgramPool, 1));
	move(&pool->samples, samples, samples->since);
	if (amount > 0)
		mx_estimates_add(&pool->debts, thread,
				 &(MxSampleRecord){ .time = time, .weight = amount }, true);
}

static bool is_due(const ProgramPool *pool, int64_t time)
{
	return mx_estimates_are_due(&pool->samples, time) || is_old(&pool->debts, time);
}

static void pay(ProgramPool *pool)
{
	mx_estimates_pay(&pool->debts, mx_estimates_pay(&pool->samples, pool->debts.weight));
}

void mx_pools_settle(MxPools *pools, int64_t time, int64_t least, bool in_full)
{
	GHashTableIter iterator;
	ProgramPool *pool;

	g_hash_table_iter_init(&iterator, pools->by_program);
	while (g_hash_table_iter_next(&iterator, NULL, (void **)&pool)) {
		if (!in_full && !is_due(pool, time))
			continue;
		if (pool->debts.weight >= least)
			pay(pool);
		move(&pools->rare.samples, &pool->samples, time);
		move(&pools->rare.debts, &pool->debts, time);
		g_hash_table_iter_remove(&iterator);
	}
	if (in_full || is_due(&pools->rare, time))
		pay(&pools->rare);
}
