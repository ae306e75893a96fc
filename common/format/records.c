#include "common/format/records.h"

#include <glib.h>
#include <inttypes.h>

#include "common/format/layout.h"

/* clang-format off */
#define FIELD(record, member, coding, ...) \
	{ .name = #member, .type = MX_FIELD_##coding, .offset = offsetof(Mx##record##Record, member), __VA_ARGS__ }

const MxRecordType mx_record_types[MX_RECORD_KINDS] = {
	[MX_RECORD_SAMPLE] = { "sample", sizeof(MxSampleRecord), .timed = true, .fields = {
		FIELD(Sample, time, DELTA),
		FIELD(Sample, stack, DELTA),
		FIELD(Sample, weight, UINT),
		FIELD(Sample, cpu, SINT),
		FIELD(Sample, event, UINT),
		FIELD(Sample, subject, DELTA),
		FIELD(Sample, gil, UINT, .optional = true),
		FIELD(Sample, label, UINT, .optional = true),
	} },
	[MX_RECORD_SWITCH] = { "switch", sizeof(MxSwitchRecord), .timed = true, .optional = true, .fields = {
		FIELD(Switch, time, DELTA),
		FIELD(Switch, state, UINT),
		FIELD(Switch, cpu, SINT),
		FIELD(Switch, waker, UINT),
	} },
	[MX_RECORD_LABEL] = { "label", sizeof(MxLabelRecord), .optional = true, .fields = {
		FIELD(Label, id, DELTA),
		FIELD(Label, text, STRING),
	} },
	[MX_RECORD_HEAP] = { "heap", sizeof(MxHeapRecord), .timed = true, .optional = true, .fields = {
		FIELD(Heap, time, DELTA),
		FIELD(Heap, bytes, DELTA),
	} },
	[MX_RECORD_SIZES] = { "sizes", sizeof(MxSizesRecord), .timed = true, .optional = true, .fields = {
		FIELD(Sizes, time, DELTA),
		FIELD(Sizes, thread, UINT),
		FIELD(Sizes, what, UINT),
		FIELD(Sizes, count, UINT),
		FIELD(Sizes, least, UINT),
		FIELD(Sizes, most, UINT),
		FIELD(Sizes, longest, UINT),
	} },
	[MX_RECORD_FRAME] = { "frame", sizeof(MxFrameRecord), .fields = {
		FIELD(Frame, id, DELTA),
		FIELD(Frame, type, UINT),
		FIELD(Frame, owner, UINT),
		FIELD(Frame, offset, SINT),
		FIELD(Frame, scope, DELTA),
	} },
	[MX_RECORD_STACK] = { "stack", sizeof(MxStackRecord), .fields = {
		FIELD(Stack, id, DELTA),
		FIELD(Stack, back, UINT),
		FIELD(Stack, frame, DELTA),
	} },
	[MX_RECORD_OBJECT] = { "object", sizeof(MxObjectRecord), .fields = {
		FIELD(Object, id, DELTA),
		FIELD(Object, path, STRING),
		FIELD(Object, build_id, STRING),
		FIELD(Object, archive, STRING),
		FIELD(Object, size, UINT),
		FIELD(Object, mtime, SINT),
		FIELD(Object, runtime, UINT),
	} },
	[MX_RECORD_MAP] = { "map", sizeof(MxMapRecord), .timed = true, .fields = {
		FIELD(Map, time, DELTA),
		FIELD(Map, start, DELTA),
		FIELD(Map, size, UINT),
		FIELD(Map, object, UINT),
		FIELD(Map, offset, UINT),
	} },
	[MX_RECORD_UNMAP] = { "unmap", sizeof(MxUnmapRecord), .timed = true, .fields = {
		FIELD(Unmap, time, DELTA),
		FIELD(Unmap, start, DELTA),
		FIELD(Unmap, size, UINT),
	} },
	[MX_RECORD_METHOD] = { "method", sizeof(MxMethodRecord), .fields = {
		FIELD(Method, id, DELTA),
		FIELD(Method, runtime, UINT),
		FIELD(Method, holder, STRING),
		FIELD(Method, name, STRING),
		FIELD(Method, signature, STRING),
		FIELD(Method, file, STRING),
		FIELD(Method, size, UINT, .optional = true),
	} },
	[MX_RECORD_SCOPE] = { "scope", sizeof(MxScopeRecord), .fields = {
		FIELD(Scope, id, DELTA),
		FIELD(Scope, back, UINT),
		FIELD(Scope, method, DELTA),
		FIELD(Scope, position, SINT),
		FIELD(Scope, line, UINT),
	} },
	[MX_RECORD_CODE] = { "code", sizeof(MxCodeRecord), .timed = true, .fields = {
		FIELD(Code, time, DELTA),
		FIELD(Code, id, DELTA),
		FIELD(Code, type, UINT),
		FIELD(Code, start, DELTA),
		FIELD(Code, size, UINT),
		FIELD(Code, name, STRING),
		FIELD(Code, method, DELTA),
		FIELD(Code, tier, UINT),
		FIELD(Code, compile_id, DELTA),
		FIELD(Code, osr, UINT),
		FIELD(Code, duration, UINT),
		FIELD(Code, found, UINT),
	} },
	[MX_RECORD_INVALIDATION] = { "invalidation", sizeof(MxInvalidationRecord), .timed = true, .fields = {
		FIELD(Invalidation, time, DELTA),
		FIELD(Invalidation, code, DELTA),
		FIELD(Invalidation, cause, UINT),
		FIELD(Invalidation, reason, STRING, .optional = true),
		FIELD(Invalidation, action, STRING, .optional = true),
		FIELD(Invalidation, method, UINT, .optional = true),
		FIELD(Invalidation, position, UINT, .optional = true),
		FIELD(Invalidation, line, UINT, .optional = true),
	} },
	[MX_RECORD_CODE_COPY] = { "code_copy", sizeof(MxCodeCopyRecord), .optional = true, .fields = {
		FIELD(CodeCopy, code, DELTA),
		FIELD(CodeCopy, offset, DELTA),
	} },
	[MX_RECORD_CODE_END] = { "code_end", sizeof(MxCodeEndRecord), .timed = true, .fields = {
		FIELD(CodeEnd, time, DELTA),
		FIELD(CodeEnd, code, UINT),
	} },
	[MX_RECORD_THREAD] = { "thread", sizeof(MxThreadRecord), .timed = true, .fields = {
		FIELD(Thread, time, DELTA),
		FIELD(Thread, id, DELTA),
		FIELD(Thread, tid, DELTA),
		FIELD(Thread, reuse, UINT),
	} },
	[MX_RECORD_THREAD_NAME] = { "thread_name", sizeof(MxThreadNameRecord), .timed = true, .fields = {
		FIELD(ThreadName, time, DELTA),
		FIELD(ThreadName, thread, DELTA),
		FIELD(ThreadName, name, STRING),
		FIELD(ThreadName, group, STRING),
		FIELD(ThreadName, parent, STRING),
		FIELD(ThreadName, renamed, UINT, .optional = true),
	} },
	[MX_RECORD_THREAD_END] = { "thread_end", sizeof(MxThreadEndRecord), .timed = true, .fields = {
		FIELD(ThreadEnd, time, DELTA),
		FIELD(ThreadEnd, thread, DELTA),
	} },
	[MX_RECORD_USAGE] = { "usage", sizeof(MxUsageRecord), .timed = true, .fields = {
		FIELD(Usage, time, DELTA),
		FIELD(Usage, user_ns, UINT),
		FIELD(Usage, system_ns, UINT),
		FIELD(Usage, resident_bytes, UINT),
		FIELD(Usage, minor_faults, UINT),
		FIELD(Usage, major_faults, UINT),
		FIELD(Usage, threads, UINT),
		FIELD(Usage, peak_bytes, UINT, .optional = true),
	} },
	[MX_RECORD_GC_PAUSE] = { "gc_pause", sizeof(MxPauseRecord), .timed = true, .fields = {
		FIELD(Pause, time, DELTA),
		FIELD(Pause, duration, UINT),
		FIELD(Pause, name, STRING),
		FIELD(Pause, reach, UINT, .optional = true),
	} },
	[MX_RECORD_SAFEPOINT] = { "safepoint", sizeof(MxPauseRecord), .timed = true, .optional = true, .fields = {
		FIELD(Pause, time, DELTA),
		FIELD(Pause, duration, UINT),
		FIELD(Pause, name, STRING),
		FIELD(Pause, reach, UINT),
	} },
	[MX_RECORD_JIT] = { "jit", sizeof(MxJitRecord), .timed = true, .optional = true, .fields = {
		FIELD(Jit, time, DELTA),
		FIELD(Jit, c1_queue, UINT),
		FIELD(Jit, c2_queue, UINT),
		FIELD(Jit, code_bytes, DELTA),
		FIELD(Jit, cache_bytes, DELTA),
		FIELD(Jit, stopped, UINT),
	} },
	[MX_RECORD_SPAN] = { "span", sizeof(MxSpanRecord), .timed = true, .optional = true, .fields = {
		FIELD(Span, time, DELTA),
		FIELD(Span, duration, UINT),
		FIELD(Span, pid, DELTA),
		FIELD(Span, tid, DELTA),
		FIELD(Span, name, UINT),
		FIELD(Span, task, UINT),
	} },
	[MX_RECORD_REFUSAL] = { "refusal", sizeof(MxRefusalRecord), .timed = true, .optional = true, .fields = {
		FIELD(Refusal, time, DELTA),
		FIELD(Refusal, compile_id, DELTA),
		FIELD(Refusal, path, STRING),
		FIELD(Refusal, callee, STRING),
		FIELD(Refusal, reason, STRING),
	} },
	[MX_RECORD_SEGMENT] = { "segment", sizeof(MxSegmentRecord), .timed = true, .optional = true, .fields = {
		FIELD(Segment, time, DELTA),
		FIELD(Segment, duration, UINT),
		FIELD(Segment, size, UINT),
		FIELD(Segment, records, UINT),
		FIELD(Segment, checksum, UINT),
	} },
	[MX_RECORD_OPTION] = { "option", sizeof(MxOptionRecord), .optional = true, .fields = {
		FIELD(Option, name, STRING),
		FIELD(Option, value, STRING),
	} },
	[MX_RECORD_PROCESS_END] = { "process_end", sizeof(MxProcessEndRecord), .timed = true, .fields = {
		FIELD(ProcessEnd, time, DELTA),
	} },
	[MX_RECORD_KERNEL_SYMBOL] = { "kernel_symbol", sizeof(MxKernelSymbolRecord), .fields = {
		FIELD(KernelSymbol, start, SINT),
		FIELD(KernelSymbol, size, UINT),
		FIELD(KernelSymbol, name, STRING),
		FIELD(KernelSymbol, module, STRING),
	} },
	[MX_RECORD_PERIOD] = { "period", sizeof(MxPeriodRecord), .timed = true, .fields = {
		FIELD(Period, time, DELTA),
	} },
	[MX_RECORD_MARK] = { "mark", sizeof(MxMarkRecord), .timed = true, .fields = {
		FIELD(Mark, time, DELTA),
		FIELD(Mark, name, STRING),
	} },
	[MX_RECORD_STATE] = { "state", sizeof(MxStateRecord), .timed = true, .fields = {
		FIELD(State, time, DELTA),
		FIELD(State, paused, UINT),
		FIELD(State, interval, UINT),
	} },
	[MX_RECORD_LOST] = { "lost", sizeof(MxLostRecord), .timed = true, .fields = {
		FIELD(Lost, time, DELTA),
		FIELD(Lost, samples, UINT),
		FIELD(Lost, others, UINT),
	} },
	[MX_RECORD_NOTE] = { "note", sizeof(MxNoteRecord), .timed = true, .fields = {
		FIELD(Note, time, DELTA),
		FIELD(Note, warning, UINT),
		FIELD(Note, process, UINT),
		FIELD(Note, text, STRING),
		FIELD(Note, topic, UINT, .optional = true),
	} },
	[MX_RECORD_DROPPED] = { "dropped", sizeof(MxDroppedRecord), .timed = true, .optional = true, .fields = {
		FIELD(Dropped, time, DELTA),
		FIELD(Dropped, limit, UINT),
		FIELD(Dropped, samples, UINT),
		FIELD(Dropped, processes, UINT),
	} },
	[MX_RECORD_END] = { "end", sizeof(MxEndRecord), .timed = true, .fields = {
		FIELD(End, time, DELTA),
		FIELD(End, exit_status, SINT),
		FIELD(End, signal, UINT),
		FIELD(End, processes, UINT),
		FIELD(End, samples, UINT),
		FIELD(End, peak_bytes, UINT, .optional = true),
	} },
};
/* clang-format on */

char *mx_thread_stream_name(const MxThreadRecord *thread)
{
	if (!thread->reuse)
		return g_strdup_printf("%" PRIu64 MX_SUFFIX_SAMPLES, thread->tid);
	return g_strdup_printf("%" PRIu64 ".%" PRIu64 MX_SUFFIX_SAMPLES, thread->tid,
			       thread->reuse);
}
