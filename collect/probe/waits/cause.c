#include "collect/probe/waits/cause.h"

#include "collect/arch/arch.h"

/* A JVM waits for everything on a futex. */
static const struct {
	const char *prefix;
	MxWaitReason reason;
} functions[] = {
	{ "JVM_Sleep", { MX_WAIT_SLEEP, NULL } },
	{ "JVM_MonitorWait", { MX_WAIT_LOCK, MX_LABEL_JAVA_WAIT } },
	{ "Unsafe_Park", { MX_WAIT_LOCK, MX_LABEL_JAVA_PARK } },
	{ "_ZN13ObjectMonitor5enterE", { MX_WAIT_LOCK, MX_LABEL_JAVA_MONITOR } },
	{ "_ZN13ObjectMonitor6EnterIE", { MX_WAIT_LOCK, MX_LABEL_JAVA_MONITOR } },
	{ "_ZN13ObjectMonitor14enter_internalE", { MX_WAIT_LOCK, MX_LABEL_JAVA_MONITOR } },
	{ "_ZN13ObjectMonitor26enter_with_contention_markE",
	  { MX_WAIT_LOCK, MX_LABEL_JAVA_MONITOR } },
};

typedef struct {
	uint64_t start, size;
	const MxWaitReason *reason;
} WaitSymbol;

struct MxWaitSymbols {
	GArray *functions; /* WaitSymbol, by offset in the JVM's file; NULL until it is mapped */
	uint32_t jvm;      /* its object id */
	WaitSymbol python; /* _PyRuntime, in which the GIL is the only thing to wait for */
	bool python_sought;
};

MxWaitSymbols *mx_wait_symbols_new(void)
{
	return g_new0(MxWaitSymbols, 1);
}

void mx_wait_symbols_free(MxWaitSymbols *symbols)
{
	g_clear_pointer(&symbols->functions, g_array_unref);
	g_free(symbols);
}

static void add_function(const char *name, const GElf_Sym *symbol, void *context)
{
	for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
		if (g_str_has_prefix(name, functions[i].prefix))
			g_array_append_vals(context,
					    &(WaitSymbol){ symbol->st_value, symbol->st_size,
							   &functions[i].reason },
					    1);
}

static void find_jvm(MxWaitSymbols *symbols, const MxMapping *mapping)
{
	uint64_t bias;

	if (!mapping || !mx_mapping_bias(mapping, &bias))
		return;
	symbols->jvm = mapping->object_id;
	symbols->functions = g_array_new(FALSE, FALSE, sizeof(WaitSymbol));
	mx_object_visit_symbols(mapping->object, add_function, symbols->functions);
	for (guint i = 0; i < symbols->functions->len; i++)
		g_array_index(symbols->functions, WaitSymbol, i).start +=
			bias - mapping->start + mapping->offset;
}

static void find_python(MxWaitSymbols *symbols, const MxMapping *mapping)
{
	GElf_Sym symbol;
	uint64_t bias;

	symbols->python_sought = true;
	if (mapping && mx_mapping_bias(mapping, &bias) &&
	    mx_object_find_symbol(mapping->object, "_PyRuntime", &symbol))
		symbols->python = (WaitSymbol){ symbol.st_value + bias, symbol.st_size, NULL };
}

/* The outermost of the JVM's innermost frames decides: Object.wait() enters its monitor too. */
static const MxWaitReason *ask_jvm(const MxWaitSymbols *symbols, const MxFrames *frames)
{
	const MxWaitReason *reason = NULL;

	for (const MxRawFrame *frame = frames->frames;
	     frame < frames->frames + frames->depth && frame->type == MX_FRAME_NATIVE; frame++) {
		for (guint i = 0; frame->owner == symbols->jvm && i < symbols->functions->len;
		     i++) {
			const WaitSymbol *function =
				&g_array_index(symbols->functions, WaitSymbol, i);

			if (frame->offset - function->start < function->size)
				reason = function->reason;
		}
	}
	return reason;
}

MxWaitReason mx_wait_reason_of_lock(MxWaitSymbols *symbols, MxLiveProcess *process,
				    uint64_t address, const MxFrames *frames)
{
	MxTarget *target = &process->target;

	if (target->seen[MX_RUNTIME_CPYTHON] && !symbols->python_sought)
		find_python(symbols, mx_space_find_runtime(target->space, MX_RUNTIME_CPYTHON));
	if (address - symbols->python.start < symbols->python.size)
		return (MxWaitReason){ MX_WAIT_LOCK, MX_LABEL_GIL };
	if (target->seen[MX_RUNTIME_HOTSPOT] && !symbols->functions)
		find_jvm(symbols, mx_space_find_runtime(target->space, MX_RUNTIME_HOTSPOT));

	const MxWaitReason *reason = symbols->functions ? ask_jvm(symbols, frames) : NULL;

	return reason ? *reason : (MxWaitReason){ MX_WAIT_LOCK, NULL };
}

MxWaitReason mx_wait_reason(MxWaitSymbols *symbols, MxLiveProcess *process,
			    const MxBlocked *blocked, const MxFrames *frames)
{
	MxWaitCause cause = blocked->is_stopped
				    ? MX_WAIT_OTHER
				    : mx_call_wait_cause(blocked->call, blocked->arguments);

	if (cause != MX_WAIT_LOCK)
		return (MxWaitReason){ cause, NULL };
	return mx_wait_reason_of_lock(symbols, process, blocked->arguments[0], frames);
}
