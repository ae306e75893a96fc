#include "collect/walk/hotspot/invalidations.h"

#include <stdio.h>

#include "collect/system/clock.h"
#include "collect/walk/hotspot/codecache.h"
#include "collect/walk/hotspot/eventlog.h"
#include "collect/walk/hotspot/methods.h"
#include "common/base/units.h"

#define TRAP "Uncommon trap: reason="
/* How long a trap may take to be followed by its invalidation. */
#define PATIENCE (100 * MX_MILLISECOND)
/* A successor is in place first, but may be seen a round or two later. */
#define SUCCESSOR_ROUNDS 3

/* The compilations of one method. */
typedef struct {
	uint32_t latest_id[MX_TOP_TIER + 1];
	GArray *blocks; /* of all that a later one may yet replace */
	unsigned unfreed;
} History;

typedef struct {
	int64_t time;
	int64_t seen; /* by mx, which may be late for both a trap and its invalidation */
	char reason[48], action[24];
	MxScopePlace place;
} Trap;

typedef struct {
	MxCompilation compilation;
	int64_t time; /* of its round */
	int64_t seen;
	uint64_t round;
	bool replaced;
} Waiting;

struct MxInvalidations {
	MxVm *vm;
	MxSuspectFunc suspect;
	MxEventLog *trap_log;
	GHashTable *histories; /* by method */
	GHashTable *traps;     /* the latest, by code id */
	guint traps_to_sweep_at;
	GQueue waiting;
};

static void free_history(void *history)
{
	g_array_unref(((History *)history)->blocks);
	g_free(history);
}

MxInvalidations *mx_invalidations_new(MxVm *vm, MxSuspectFunc suspect)
{
	MxInvalidations all = { .vm = vm,
				.suspect = suspect,
				.trap_log = mx_event_log_open(vm, MX_VM_DEOPT_LOG),
				.histories = g_hash_table_new_full(NULL, NULL, NULL, free_history),
				.traps = g_hash_table_new_full(NULL, NULL, NULL, g_free) };

	return g_memdup2(&all, sizeof(all));
}

/* mx may be held up within a round, whose time is then too early. */
static int64_t now(const MxInvalidations *all)
{
	return mx_clock_now() - all->vm->target->round->origin;
}

/* Nothing replaces the top tier's code. */
static bool replaces(uint32_t id, uint32_t tier, const MxCompilation *old)
{
	return old->tier < MX_TOP_TIER && tier != old->tier && id > old->id;
}

static History *history_of(MxInvalidations *all, const MxCompilation *compilation)
{
	void *key = GSIZE_TO_POINTER(compilation->method);
	History *history = g_hash_table_lookup(all->histories, key);

	if (!history) {
		history = g_new0(History, 1);
		history->blocks = g_array_new(FALSE, FALSE, sizeof(uint64_t));
		g_hash_table_insert(all->histories, key, history);
	}
	return history;
}

void mx_invalidations_add_compilation(MxInvalidations *all, const MxCompilation *compilation)
{
	History *history = history_of(all, compilation);
	uint32_t *latest = &history->latest_id[MIN(compilation->tier, MX_TOP_TIER)];

	*latest = MAX(*latest, compilation->id);
	history->unfreed++;
	for (GList *link = all->waiting.tail; link; link = link->prev) {
		Waiting *waiting = link->data;

		if (waiting->round + SUCCESSOR_ROUNDS < all->vm->target->round->number)
			break;
		waiting->replaced |=
			waiting->compilation.method == compilation->method &&
			replaces(compilation->id, compilation->tier, &waiting->compilation);
	}
	for (guint i = 0; i < history->blocks->len; i++)
		all->suspect(all->vm, g_array_index(history->blocks, uint64_t, i));
	if (compilation->tier < MX_TOP_TIER)
		g_array_append_val(history->blocks, compilation->block);
}

static void retire(History *history, const MxCompilation *compilation)
{
	GArray *blocks = history->blocks;

	for (guint i = blocks->len; i--;)
		if (g_array_index(blocks, uint64_t, i) == compilation->block)
			g_array_remove_index_fast(blocks, i);
}

void mx_invalidations_forget(MxInvalidations *all, const MxCompilation *compilation)
{
	History *history = history_of(all, compilation);

	retire(history, compilation);
	if (!--history->unfreed)
		g_hash_table_remove(all->histories, GSIZE_TO_POINTER(compilation->method));
}

void mx_invalidations_add(MxInvalidations *all, const MxCompilation *compilation)
{
	const MxRound *round = all->vm->target->round;
	History *history = history_of(all, compilation);
	Waiting waiting = { *compilation, round->time, now(all), round->number, false };

	for (uint32_t tier = 1; tier <= MX_TOP_TIER; tier++)
		waiting.replaced |= replaces(history->latest_id[tier], tier, compilation);
	retire(history, compilation);
	g_queue_push_tail(&all->waiting, g_memdup2(&waiting, sizeof(waiting)));
}

static void describe_trap(MxVm *vm, const Trap *trap, MxInvalidationRecord *invalidation)
{
	const MxJavaMethod *method =
		trap->place.method ? mx_vm_method(vm, trap->place.method) : NULL;

	invalidation->reason = trap->reason;
	invalidation->action = trap->action;
	if (!method)
		return;
	invalidation->method = mx_java_method_id(method);
	invalidation->position = MAX(trap->place.bci, 0);
	invalidation->line = mx_java_method_line(method, trap->place.bci);
}

static void record(MxInvalidations *all, int64_t before)
{
	for (const Waiting *next;
	     (next = g_queue_peek_head(&all->waiting)) && next->time < before;) {
		g_autofree Waiting *waiting = g_queue_pop_head(&all->waiting);
		g_autofree Trap *trap = NULL;
		MxInvalidationRecord invalidation = { waiting->time, waiting->compilation.code_id,
						      MX_INVALID_DEOPTIMIZED, "", .action = "" };

		g_hash_table_steal_extended(all->traps, GUINT_TO_POINTER(invalidation.code), NULL,
					    (void **)&trap);
		if (trap && waiting->seen - trap->seen < PATIENCE) {
			invalidation.time = MIN(trap->time, waiting->seen);
			describe_trap(all->vm, trap, &invalidation);
		} else if (waiting->replaced) {
			invalidation.cause = MX_INVALID_REPLACED;
		}
		mx_jitmap_invalidate(all->vm->target->jitmap, &invalidation);
	}
}

void mx_invalidations_free(MxInvalidations *all)
{
	record(all, INT64_MAX);
	g_hash_table_unref(all->histories);
	g_hash_table_unref(all->traps);
	g_free(all->trap_log);
	g_free(all);
}

/* Like "Uncommon trap: reason=unstable_if action=reinterpret pc=0x7f1c method=...". */
static void take_trap(void *context, int64_t time, const char *text)
{
	MxInvalidations *all = context;
	Trap trap = { .time = time, .seen = now(all) };
	int end = 0;

	if (time < 0 ||
	    sscanf(text, TRAP "%47s action=%23s pc=%n", trap.reason, trap.action, &end) != 2 ||
	    !end)
		return;

	uint64_t pc = strtoull(text + end, NULL, 16);
	MxBlob *blob = mx_code_cache_blob(all->vm, pc);

	if (!blob || !blob->is_method)
		return;
	trap.place = mx_blob_call_place(all->vm, blob, pc);
	/* The JVM may be gone by the time that the trap is recorded. */
	mx_vm_method(all->vm, trap.place.method);
	g_hash_table_insert(all->traps, GUINT_TO_POINTER(mx_blob_code_id(all->vm, blob)),
			    g_memdup2(&trap, sizeof(trap)));
	all->suspect(all->vm, mx_blob_block(all->vm, blob));
}

static gboolean is_harmless(G_GNUC_UNUSED void *code, void *trap, void *vm)
{
	return ((Trap *)trap)->seen < ((MxVm *)vm)->target->round->time - MX_SECOND;
}

bool mx_invalidations_poll(MxInvalidations *all)
{
	if (g_hash_table_size(all->traps) > all->traps_to_sweep_at) {
		g_hash_table_foreach_remove(all->traps, is_harmless, all->vm);
		all->traps_to_sweep_at = 2 * g_hash_table_size(all->traps);
	}
	bool has_all_traps =
		!all->trap_log || mx_event_log_read(all->vm, all->trap_log, take_trap, all);

	record(all, all->vm->target->round->time - PATIENCE);
	return has_all_traps;
}
