/*
 * If there are too many threads, each pool gets a lane, and the lanes that are left go to the
 * busiest threads. If there are too many pools, the least busy share one.
 */
#include "display/analysis/timeline/lanes.h"

#include "common/base/array.h"
#include "display/analysis/group/keys.h"

/* A thread with less of the CPU time is not worth telling from the rest of its pool. */
#define NOTABLE_PERCENT 1

typedef struct LaneCandidate LaneCandidate;

/* A thread, a set or a pool. */
struct LaneCandidate {
	const char *name;
	int64_t cpu;
	LaneCandidate *pool; /* of a thread or set */
	uint32_t members;    /* of a pool: those that have no lane of their own */
	bool has_lane;
	bool is_split;
	uint32_t lane; /* once it is made */
};

typedef struct {
	MxGrouping *grouping;
	GPtrArray *parts; /* LaneCandidate, by the grouping's items */
} LaneCandidates;

static void clear_parts(LaneCandidates *parts)
{
	mx_grouping_free(parts->grouping);
	g_ptr_array_unref(parts->parts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LaneCandidates, clear_parts)

/* Neither key looks at the sample, and there are no more threads than a grouping has room for. */
static LaneCandidate *part_of(LaneCandidates *parts, const MxThread *thread)
{
	GError *failure = NULL;
	const MxGroup *group = mx_grouping_find(parts->grouping, thread, NULL, &failure);

	g_assert_no_error(failure);
	if (group->item == parts->parts->len)
		g_ptr_array_add(parts->parts, g_memdup2(&(LaneCandidate){ .name = group->name },
							sizeof(LaneCandidate)));
	return parts->parts->pdata[group->item];
}

static int compare_parts(const void *a, const void *b)
{
	int64_t first = (*(LaneCandidate *const *)a)->cpu,
		second = (*(LaneCandidate *const *)b)->cpu;

	return MX_COMPARE(second, first);
}

static GPtrArray *busiest_first(const LaneCandidates *parts)
{
	GPtrArray *sorted = g_ptr_array_new();

	g_ptr_array_extend(sorted, parts->parts, NULL, NULL);
	g_ptr_array_sort(sorted, compare_parts);
	return sorted;
}

static void share_out(const LaneCandidates *threads, const LaneCandidates *pools, uint32_t room,
		      int64_t total)
{
	g_autoptr(GPtrArray) sorted_pools = busiest_first(pools);
	g_autoptr(GPtrArray) sorted_threads = busiest_first(threads);
	uint32_t used = MIN(sorted_pools->len, room);
	bool all_fit = sorted_threads->len <= room;

	for (guint i = 0; i < sorted_pools->len; i++)
		((LaneCandidate *)sorted_pools->pdata[i])->has_lane =
			sorted_pools->len <= room || i + 1 < room;
	for (guint i = 0; i < sorted_threads->len; i++) {
		LaneCandidate *thread = sorted_threads->pdata[i], *pool = thread->pool;
		bool is_notable = all_fit || thread->cpu >= MAX(total / 100 * NOTABLE_PERCENT, 1);

		if (!pool->has_lane || (pool->members > 1 && (used == room || !is_notable)))
			continue;
		used += pool->members > 1;
		pool->members--;
		thread->has_lane = pool->is_split = true;
	}
}

static void clear_lane(void *lane)
{
	g_free(((MxLane *)lane)->name);
	g_ptr_array_unref(((MxLane *)lane)->members);
}

static uint32_t add_lane(MxLanes *self, MxLaneKind kind, const char *name)
{
	MxLane lane = { kind, g_strdup(name), .members = g_ptr_array_new(), .start = INT64_MAX,
			.end = INT64_MIN };

	g_array_append_val(self->lanes, lane);
	return self->lanes->len - 1;
}

static void join(MxLanes *self, uint32_t index, const MxThread *thread, int64_t cpu)
{
	MxLane *lane = &g_array_index(self->lanes, MxLane, index);

	self->by_thread[thread->index] = index;
	lane->threads++;
	g_ptr_array_add(lane->members, (void *)thread);
	lane->cpu += cpu;
	lane->start = MIN(lane->start, thread->start);
	lane->end = MAX(lane->end, thread->end);
}

static uint32_t find_lane(MxLanes *self, LaneCandidate *own, LaneCandidate *others)
{
	LaneCandidate *part = own->has_lane ? own : own->pool->has_lane ? own->pool : others;
	MxLaneKind kind = part->is_split ? MX_LANE_REST_OF_POOL : MX_LANE_POOL;

	if (part != own->pool)
		kind = part == own ? MX_LANE_THREAD : MX_LANE_OTHERS;
	return part->lane = part->lane ?: add_lane(self, kind, part->name);
}

static MxLanes *make_lanes(LaneCandidates *threads, const MxActivity *activity, const bool *shown,
			   bool only_total)
{
	const GPtrArray *all = threads->grouping->analysis->profile->threads;
	MxLanes *self = g_new(MxLanes, 1);
	LaneCandidate others = { .name = "<Others>" };

	*self = (MxLanes){ mx_array_new(sizeof(MxLane), clear_lane),
			   g_new0(uint32_t, all->len + 1) };
	add_lane(self, MX_LANE_TOTAL, "<Total>");
	for (guint i = 0; i < all->len; i++) {
		int64_t cpu = activity->cpu_by_thread[i];

		if (shown[i])
			join(self, 0, all->pdata[i], cpu);
		if (!shown[i] || only_total)
			continue;

		LaneCandidate *own = part_of(threads, all->pdata[i]);
		uint32_t lane = find_lane(self, own, &others);

		join(self, lane, all->pdata[i], cpu);
		if (own->has_lane && !threads->grouping->sets[i])
			g_array_index(self->lanes, MxLane, lane).only = all->pdata[i];
	}
	return self;
}

MxLanes *mx_lanes_plan(MxAnalysis *analysis, const MxActivity *activity, const bool *shown,
		       uint32_t most, GError **error)
{
	const GPtrArray *all = analysis->profile->threads;
	g_auto(LaneCandidates) threads = { mx_grouping_new(analysis, &mx_group_by_thread, error),
					   g_ptr_array_new_with_free_func(g_free) };
	g_auto(LaneCandidates) pools = {
		threads.grouping ? mx_grouping_new(analysis, &mx_group_by_pool, error) : NULL,
		g_ptr_array_new_with_free_func(g_free)
	};

	if (!pools.grouping)
		return NULL;
	for (guint i = 0; i < all->len; i++) {
		if (!shown[i])
			continue;

		LaneCandidate *own = part_of(&threads, all->pdata[i]),
			      *pool = part_of(&pools, all->pdata[i]);

		pool->members += !own->pool;
		own->pool = pool;
		own->cpu += activity->cpu_by_thread[i];
		pool->cpu += activity->cpu_by_thread[i];
	}
	share_out(&threads, &pools, most - 1, activity->cpu);
	return make_lanes(&threads, activity, shown, most == 1);
}

void mx_lanes_free(MxLanes *lanes)
{
	g_array_unref(lanes->lanes);
	g_free(lanes->by_thread);
	g_free(lanes);
}
