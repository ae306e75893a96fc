#include "collect/walk/hotspot/pauses.h"

#include "collect/system/clock.h"
#include "collect/walk/hotspot/eventlog.h"

#define OPERATION "VM operation: "
#define DONE " done"
/* Matches the names of the operations in which a collector stops the program. */
#define GC_OPERATIONS                                                                              \
	"^(G1|CGC_|CMS_|ParallelGC|Shenandoah|[XZ](MarkStart|MarkEnd|RelocateStart|Operation)|"    \
	"\\w*Collect)"

struct MxPauses {
	MxEventLog *log;
	/* Before 17, loading classes can flood that log. This one has only whole collections. */
	MxEventLog *heap_log;
	GRegex *gc_operations;
	char *running; /* the pause whose end has not been seen */
	int64_t start;
	int64_t last_end;
	bool may_have_deoptimised;
	bool heap_log_overlaps; /* with the pauses known before it was read */
	bool has_warned;
};

MxPauses *mx_pauses_new(MxVm *vm)
{
	MxPauses pauses = { .log = mx_event_log_open(vm, MX_VM_OPERATION_LOG) };

	if (!pauses.log) {
		mx_target_warn(vm->target,
			       "GC pauses are not recorded: this JVM has no symbols, or runs with "
			       "-XX:-LogEvents");
		return NULL;
	}
	pauses.heap_log = mx_event_log_open_heap(vm);
	pauses.gc_operations = g_regex_new(GC_OPERATIONS, G_REGEX_RAW, 0, NULL);
	return g_memdup2(&pauses, sizeof(pauses));
}

void mx_pauses_free(MxVm *vm)
{
	g_autofree MxPauses *pauses = vm->pauses;

	if (!pauses)
		return;
	g_regex_unref(pauses->gc_operations);
	g_free(pauses->running);
	g_free(pauses->heap_log);
	g_free(pauses->log);
}

static void start_pause(MxPauses *pauses, int64_t time, const char *name)
{
	g_free(pauses->running);
	pauses->running = g_strdup(name);
	pauses->start = time;
}

static void end_pause(MxVm *vm, int64_t time)
{
	MxPauses *pauses = vm->pauses;
	g_autofree char *name = g_steal_pointer(&pauses->running);

	if (name && pauses->start >= 0)
		mx_stream_append(vm->target->events, MX_RECORD_GC_PAUSE,
				 &(MxGcPauseRecord){ pauses->start, time - pauses->start, name });
	pauses->last_end = name ? time : pauses->last_end;
}

static void take_operation(void *context, int64_t time, const char *text)
{
	MxVm *vm = context;
	MxPauses *pauses = vm->pauses;
	const char *name = strstr(text, OPERATION);

	if (!name)
		return;
	name += strlen(OPERATION);
	vm->last_operation = MAX(vm->last_operation, time);
	/* Before 21 the log does not say what a handshake is for. */
	pauses->may_have_deoptimised |=
		strstr(name, "Deoptimize") || !strcmp(name, "HandshakeAllThreads" DONE);
	if (!g_regex_match(pauses->gc_operations, name, 0, NULL))
		return;
	if (!g_str_has_suffix(name, DONE))
		start_pause(pauses, time, name);
	else if (pauses->running && g_str_has_prefix(name, pauses->running))
		end_pause(vm, time);
}

static void take_heap_state(void *context, int64_t time, const char *text)
{
	MxVm *vm = context;
	MxPauses *pauses = vm->pauses;

	if (time <= pauses->last_end || time <= pauses->start) {
		pauses->heap_log_overlaps = true;
		return;
	}
	if (strstr(text, "Heap after GC"))
		end_pause(vm, time);
	else if (!pauses->running)
		start_pause(pauses, time, "Collection");
}

/* The log has overflowed, and before this round the last pause seen had ended at @last_end. */
static void recover(MxVm *vm, int64_t last_end)
{
	MxPauses *pauses = vm->pauses;
	bool is_complete = pauses->last_end == last_end;

	pauses->heap_log_overlaps = false;
	if (pauses->heap_log && vm->version < 17)
		is_complete = mx_event_log_read(vm, pauses->heap_log, take_heap_state, vm) ||
			      pauses->heap_log_overlaps;
	/* The logs are full from the start of an attach, of pauses that came before it. */
	if (is_complete || pauses->last_end <= 0 || pauses->has_warned)
		return;
	mx_target_warn(
		vm->target,
		"GC pauses came faster than mx could read them, so some are missing; "
		"-XX:+UnlockDiagnosticVMOptions -XX:LogEventsBufferEntries=500 prevents that");
	pauses->has_warned = true;
}

void mx_pauses_poll(MxVm *vm)
{
	const MxRound *round = vm->target->round;
	MxPauses *pauses = vm->pauses;

	if (vm->operations_round == round->number)
		return;
	vm->operations_round = round->number;
	int64_t last_end = pauses ? pauses->last_end : 0;

	if (pauses && mx_event_log_read(vm, pauses->log, take_operation, vm))
		return;
	vm->last_operation = mx_clock_now() - round->origin;
	if (pauses)
		recover(vm, last_end);
}

bool mx_pauses_saw_deoptimisation(MxVm *vm)
{
	bool seen = vm->pauses && vm->pauses->may_have_deoptimised;

	if (seen)
		vm->pauses->may_have_deoptimised = false;
	return seen;
}
