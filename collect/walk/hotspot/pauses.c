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
	GRegex *gc_operations;
	char *running; /* the pause whose end has not been seen */
	int64_t start;
	bool may_have_deoptimised;
	uint64_t collections; /* the JVM's count, as of the last pause seen */
	unsigned overflows;
};

static uint64_t count_collections(const MxVm *vm)
{
	return mx_vm_read(&vm->structs, MX_VM_COLLECTIONS,
			  mx_vm_read(&vm->structs, MX_VM_JAVA_HEAP, 0));
}

MxPauses *mx_pauses_new(MxVm *vm)
{
	MxPauses pauses = { .log = mx_event_log_open(vm, MX_VM_OPERATION_LOG),
			    .collections = count_collections(vm) };

	if (!pauses.log) {
		mx_log_warn(vm->target->log, vm->target->process,
			    "GC pauses are not recorded: this JVM has no symbols, or runs with "
			    "-XX:-LogEvents");
		return NULL;
	}
	pauses.gc_operations = g_regex_new(GC_OPERATIONS, G_REGEX_RAW, 0, NULL);
	return g_memdup2(&pauses, sizeof(pauses));
}

void mx_pauses_free(MxVm *vm)
{
	g_autofree MxPauses *pauses = vm->pauses;

	if (!pauses)
		return;
	if (pauses->overflows)
		mx_log_warn(vm->target->log, vm->target->process,
			    "%u GC pauses may be missing: the JVM's event log overflowed, which a "
			    "larger -XX:LogEventsBufferEntries prevents",
			    pauses->overflows);
	g_regex_unref(pauses->gc_operations);
	g_free(pauses->running);
	g_free(pauses->log);
}

static void take_message(void *context, int64_t time, const char *text)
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
	g_autofree char *started = g_steal_pointer(&pauses->running);

	if (!g_str_has_suffix(name, DONE)) {
		pauses->running = g_strdup(name);
		pauses->start = time;
	} else if (started && g_str_has_prefix(name, started) && pauses->start >= 0) {
		mx_stream_append(
			vm->target->events, MX_RECORD_GC_PAUSE,
			&(MxGcPauseRecord){ pauses->start, time - pauses->start, started });
		pauses->collections = count_collections(vm);
	}
}

void mx_pauses_poll(MxVm *vm)
{
	const MxRound *round = vm->target->round;
	MxPauses *pauses = vm->pauses;

	if (vm->operations_round == round->number)
		return;
	vm->operations_round = round->number;
	if (pauses && mx_event_log_read(vm, pauses->log, take_message, vm))
		return;
	vm->last_operation = mx_clock_now() - round->origin;
	if (pauses && pauses->collections < count_collections(vm)) {
		pauses->collections = count_collections(vm);
		pauses->overflows++;
	}
}

bool mx_pauses_saw_deoptimisation(MxVm *vm)
{
	bool seen = vm->pauses && vm->pauses->may_have_deoptimised;

	if (seen)
		vm->pauses->may_have_deoptimised = false;
	return seen;
}
