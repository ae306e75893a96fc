#include "collect/walk/hotspot/safepoints.h"

#include "collect/system/clock.h"
#include "collect/walk/hotspot/eventlog.h"
#include "collect/walk/hotspot/perf_data.h"
#include "common/base/units.h"

#define OPERATION "VM operation: "
#define DONE " done"
/* Matches the names of the operations in which a collector stops the program. */
#define GC_OPERATIONS                                                                              \
	"^(G1|CGC_|CMS_|ParallelGC|Shenandoah|[XZ](MarkStart|MarkEnd|RelocateStart|Operation)|"    \
	"\\w*Collect)"
#define RUNNING INT64_MAX
#define SYNCHRONIZING 1
/* Safepoints share a sum only if that leaves none of them more than this off. */
#define MAX_ERROR MX_MILLISECOND

typedef struct {
	int64_t start, end;
	int64_t reach;   /* 0 unless it is known */
	bool is_counted; /* its reach is in a step of the sum that has been taken */
	char *operation;
	char *collection; /* the name of the one in it, or NULL */
} Safepoint;

struct MxSafepoints {
	MxEventLog *log;
	/* Before 17, loading classes can flood that log. This one has only whole collections. */
	MxEventLog *heap_log;
	GRegex *gc_operations;
	GQueue open; /* those that are not recorded yet, in order; the last may be running */

	uint64_t counter; /* the address of the JVM's sum of all reaches, or 0 */
	uint64_t count;
	int64_t counted_at;
	bool was_reaching; /* then, so the running one was not in it yet */
	int64_t unclaimed; /* the part of the last step of that sum that fitted no safepoint */

	int64_t last_gc_start, last_gc_end;
	bool may_have_deoptimised;
	bool heap_log_overlaps; /* with the pauses known before it was read */
	bool has_warned;
};

static int64_t now(const MxVm *vm)
{
	return mx_clock_now() - vm->target->round->origin;
}

MxSafepoints *mx_safepoints_new(MxVm *vm)
{
	MxSafepoints all = { .log = mx_event_log_open(vm, MX_VM_OPERATION_LOG) };

	if (!all.log) {
		mx_target_warn(vm->target,
			       "GC pauses are not recorded: this JVM has no symbols, or runs with "
			       "-XX:-LogEvents");
		return NULL;
	}
	all.heap_log = mx_event_log_open_heap(vm);
	all.gc_operations = g_regex_new(GC_OPERATIONS, G_REGEX_RAW, 0, NULL);
	return g_memdup2(&all, sizeof(all));
}

static void free_safepoint(void *data)
{
	g_autofree Safepoint *safepoint = data;

	g_free(safepoint->operation);
	g_free(safepoint->collection);
}

static void record(MxVm *vm, const Safepoint *safepoint)
{
	if (safepoint->start >= 0)
		mx_stream_append(vm->target->events,
				 safepoint->collection ? MX_RECORD_GC_PAUSE : MX_RECORD_SAFEPOINT,
				 &(MxPauseRecord){ safepoint->start,
						   safepoint->end - safepoint->start,
						   safepoint->collection ?: safepoint->operation,
						   safepoint->reach });
}

static void record_until(MxVm *vm, int64_t time)
{
	GQueue *open = &vm->safepoints->open;

	for (Safepoint *next; (next = g_queue_peek_head(open)) && next->end <= time;) {
		record(vm, next);
		free_safepoint(g_queue_pop_head(open));
	}
}

static Safepoint *running(MxSafepoints *all)
{
	Safepoint *last = g_queue_peek_tail(&all->open);

	return last && last->end == RUNNING ? last : NULL;
}

/* One whose end was missed has no length to tell. */
static void begin(MxSafepoints *all, int64_t time, const char *name)
{
	if (running(all))
		free_safepoint(g_queue_pop_tail(&all->open));
	g_queue_push_tail(&all->open,
			  g_memdup2(&(Safepoint){ time, RUNNING, .operation = g_strdup(name) },
				    sizeof(Safepoint)));
}

static void note_collection(MxSafepoints *all, const char *name)
{
	Safepoint *safepoint = running(all);

	if (!safepoint->collection)
		safepoint->collection = g_strdup(name);
	all->last_gc_start = safepoint->start;
}

static void end(MxSafepoints *all, int64_t time)
{
	Safepoint *safepoint = running(all);

	safepoint->end = MAX(time, safepoint->start);
	if (safepoint->collection)
		all->last_gc_end = time;
}

static bool stops_all_threads(const char *text, const char *name)
{
	return !strstr(text, "non-safepoint") && (!g_str_has_prefix(name, "Handshake") ||
						  g_str_has_prefix(name, "HandshakeFallback"));
}

static void take_operation(void *context, int64_t time, const char *text)
{
	MxVm *vm = context;
	MxSafepoints *all = vm->safepoints;
	const char *name = strstr(text, OPERATION);

	if (!name)
		return;
	name += strlen(OPERATION);
	vm->first_new_operation = MIN(vm->first_new_operation, time);
	vm->last_operation = MAX(vm->last_operation, time);
	/* Before 21 the log does not say what a handshake is for. */
	all->may_have_deoptimised |=
		strstr(name, "Deoptimize") || !strcmp(name, "HandshakeAllThreads" DONE);
	if (!stops_all_threads(text, name))
		return;

	bool is_inner = running(all) && (strstr(text, "nested") || strstr(text, "coalesced"));

	if (g_str_has_suffix(name, DONE)) {
		if (!is_inner && running(all) && g_str_has_prefix(name, running(all)->operation))
			end(all, time);
		return;
	}
	if (!is_inner)
		begin(all, time, name);
	if (!g_regex_match(all->gc_operations, name, 0, NULL))
		return;
	vm->last_collection = time;
	note_collection(all, name);
}

static void take_heap_state(void *context, int64_t time, const char *text)
{
	MxSafepoints *all = ((MxVm *)context)->safepoints;
	bool is_collecting = running(all) && running(all)->collection;

	if (time <= all->last_gc_end || time <= all->last_gc_start) {
		all->heap_log_overlaps = true;
	} else if (strstr(text, "Heap after GC")) {
		if (is_collecting)
			end(all, time);
	} else if (!is_collecting) {
		begin(all, time, "Collection");
		note_collection(all, "Collection");
	}
}

/* The log has overflowed, and before this round the last pause seen had ended at @last_end. */
static void recover(MxVm *vm, int64_t last_end)
{
	MxSafepoints *all = vm->safepoints;
	bool is_complete = all->last_gc_end == last_end;

	all->heap_log_overlaps = false;
	if (all->heap_log && vm->version < 17)
		is_complete = mx_event_log_read(vm, all->heap_log, take_heap_state, vm) ||
			      all->heap_log_overlaps;
	/* The logs are full from the start of an attach, of pauses that came before it. */
	if (is_complete || all->last_gc_end <= 0 || all->has_warned)
		return;
	mx_target_warn(
		vm->target,
		"GC pauses came faster than mx could read them, so some are missing; "
		"-XX:+UnlockDiagnosticVMOptions -XX:LogEventsBufferEntries=500 prevents that");
	all->has_warned = true;
}

/* How much the sum of all reaches has grown, or -1 if that is not known. */
static int64_t read_counter(MxVm *vm)
{
	MxSafepoints *all = vm->safepoints;
	uint64_t before = all->count;

	/* The JVM makes its counters after its interpreter, and before its first operation. */
	if (!all->counter && !all->counted_at && (vm->last_operation || vm->was_running))
		all->counter = mx_perf_data_find(&vm->structs, "sun.rt.safepointSyncTime");
	else if (!all->counted_at)
		return -1;

	bool is_first = !all->counted_at;
	bool is_read = all->counter && mx_memory_read(vm->structs.memory, all->counter, &all->count,
						      sizeof(all->count));

	all->was_reaching =
		is_read && all->count != before &&
		(uint32_t)mx_vm_read(&vm->structs, MX_VM_SAFEPOINT_STATE, 0) == SYNCHRONIZING;
	all->counted_at = MAX(now(vm), 1);
	return is_read && !(is_first && vm->was_running) && all->count - before <= INT32_MAX * 1024L
		       ? (int64_t)(all->count - before)
		       : -1;
}

/* How much of the latest step of the sum can be its reach. */
static int64_t room_of(const MxSafepoints *all, const Safepoint *safepoint)
{
	if (safepoint->is_counted || (safepoint->end > all->counted_at && all->was_reaching))
		return 0;
	return MAX(MIN(safepoint->end, all->counted_at) - safepoint->start, 0);
}

/* Mostly one safepoint was reached since the last round, and then @sum is exactly its reach. */
static int64_t share_reaches(MxSafepoints *all, int64_t sum)
{
	int64_t room = 0, most = 0;

	for (GList *link = all->open.head; link; link = link->next) {
		room += room_of(all, link->data);
		most = MAX(most, room_of(all, link->data));
	}

	int64_t shared = MIN(sum, room);

	for (GList *link = all->open.head; shared && link; link = link->next) {
		Safepoint *each = link->data;
		double part = (double)room_of(all, each) / (double)room;

		if (part > 0 && MIN(shared, room - most) <= MAX_ERROR)
			each->reach = MAX((int64_t)((double)shared * part), 1);
		each->is_counted |= part > 0;
	}
	return sum - shared;
}

/*
 * What fits no safepoint waits a round, since the log is read a moment behind. If it still fits
 * none, the log has left one out, as before 17 it does those without an operation.
 */
static void take_reaches(MxVm *vm, int64_t step, int64_t last_counted_at)
{
	MxSafepoints *all = vm->safepoints;
	const Safepoint *first = g_queue_peek_head(&all->open);

	if (first && first->start <= last_counted_at && !first->is_counted)
		step += all->unclaimed;
	else if (all->unclaimed && vm->version < 17)
		record(vm, &(Safepoint){ last_counted_at - all->unclaimed, last_counted_at,
					 all->unclaimed, .operation = (char *)"(not logged)" });
	all->unclaimed = share_reaches(all, step);
}

void mx_safepoints_poll(MxVm *vm)
{
	MxSafepoints *all = vm->safepoints;

	vm->last_old_operation = vm->last_operation;
	vm->first_new_operation = INT64_MAX;

	int64_t last_end = all ? all->last_gc_end : 0, last_counted_at = all ? all->counted_at : 0;
	int64_t step = all ? read_counter(vm) : -1;

	if (!all || !mx_event_log_read(vm, all->log, take_operation, vm)) {
		vm->first_new_operation = INT64_MIN;
		vm->last_operation = now(vm);
		/* From 17 on the log has only operations, so the sum includes lost ones. */
		step = vm->version >= 17 ? -1 : step;
		if (all) {
			vm->last_collection = vm->last_operation;
			recover(vm, last_end);
		}
	}
	if (!all)
		return;
	if (step >= 0)
		take_reaches(vm, step, last_counted_at);
	record_until(vm, all->counted_at);
}

bool mx_safepoints_saw_deoptimisation(MxVm *vm)
{
	bool seen = vm->safepoints && vm->safepoints->may_have_deoptimised;

	if (seen)
		vm->safepoints->may_have_deoptimised = false;
	return seen;
}

void mx_safepoints_free(MxVm *vm)
{
	g_autofree MxSafepoints *all = vm->safepoints;

	if (!all)
		return;
	record_until(vm, RUNNING - 1);
	g_queue_clear_full(&all->open, free_safepoint);
	g_regex_unref(all->gc_operations);
	g_free(all->heap_log);
	g_free(all->log);
}
