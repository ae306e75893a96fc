#include "display/analysis/work.h"

#include "display/model/frames.h"

typedef enum {
	UNREAD,
	PLAIN,
	COMPILER,
	C1,
	C2,
	GC,
	LOADING,
	TRAP,
	UNPACK,
} Sign;

typedef struct {
	const char *prefix;
	Sign sign;
} Landmark;

/* clang-format off */

/* Functions of libjvm, in HotSpot 8 to 25, below which all work is of one kind. */
static const Landmark functions[] = {
	{ "CompileBroker::compiler_thread_loop", COMPILER },
	{ "CompileBroker::invoke_compiler_on_method", COMPILER },
	{ "Compiler::compile_method", C1 }, { "Compilation::", C1 },
	{ "C2Compiler::compile_method", C2 }, { "Compile::Compile", C2 },
	/* The collectors' threads */
	{ "GCTaskThread::run", GC }, { "GangWorker::", GC }, { "AbstractGangWorker::run", GC },
	{ "WorkerThread::run", GC }, { "ConcurrentGCThread::run", GC },
	{ "ConcurrentMarkThread::run", GC }, { "ConcurrentMarkSweepThread::run", GC },
	{ "ConcurrentG1RefineThread::run", GC },
	/* Their operations, and the functions that those may reach by a tail call */
	{ "VM_GC_", GC }, { "VM_GenCollect", GC }, { "VM_Serial", GC }, { "VM_Parallel", GC },
	{ "VM_G1", GC }, { "VM_CGC_", GC }, { "VM_CMS_", GC }, { "VM_Z", GC }, { "VM_X", GC },
	{ "VM_Shenandoah", GC }, { "VM_CollectForMetadataAllocation::doit", GC },
	{ "GenCollectedHeap::do_collection", GC }, { "SerialHeap::do_", GC },
	{ "PSScavenge::invoke", GC }, { "PSParallelCompact::invoke", GC },
	{ "G1CollectedHeap::do_collection", GC }, { "G1CollectedHeap::do_full_collection", GC },
	/* The slow paths of their barriers, in the program's threads */
	{ "G1BarrierSetRuntime::", GC }, { "SharedRuntime::g1_wb_", GC },
	{ "ZBarrier", GC }, { "XBarrier", GC }, { "ShenandoahRuntime::", GC },
	/* Loading and linking, but not initialising, which runs the program's own code */
	{ "SystemDictionary::resolve_", LOADING }, { "SystemDictionary::load_", LOADING },
	{ "SystemDictionary::find_dynamic_call_site", LOADING },
	{ "SystemDictionary::invoke_bootstrap_method", LOADING },
	{ "SystemDictionary::find_method_handle_invoker", LOADING }, { "KlassFactory::", LOADING },
	{ "ClassFileParser::", LOADING }, { "InstanceKlass::link_class", LOADING },
	{ "Deoptimization::uncommon_trap", TRAP }, { "Deoptimization::fetch_unroll_info", TRAP },
	{ "Deoptimization::unpack_frames", UNPACK },
	{ 0 },
};

/* For stacks that are cut short, and for a libjvm without symbols. The kernel keeps 15 bytes. */
static const Landmark thread_names[] = {
	{ "C1 CompilerThre", COMPILER }, { "C2 CompilerThre", COMPILER }, { "JVMCI", COMPILER },
	{ "GC Thread#", GC }, { "GC task thread", GC }, { "ParGC Thread#", GC },
	{ "Gang worker#", GC }, { "G1 ", GC }, { "CMS ", GC }, { "Concurrent Mark", GC },
	{ "ZWorker", GC }, { "ZDriver", GC }, { "ZDirector", GC }, { "XWorker", GC },
	{ "XDriver", GC }, { "XDirector", GC }, { "Shenandoah ", GC },
	{ 0 },
};

/* clang-format on */

static Sign look_up(const Landmark *landmarks, const char *name)
{
	for (; landmarks->prefix; landmarks++)
		if (g_str_has_prefix(name, landmarks->prefix))
			return landmarks->sign;
	return PLAIN;
}

static Sign read_frame(MxProfile *profile, const MxFrame *frame)
{
	const MxMethodRecord *method =
		&mx_method(profile->recorded, mx_scope(profile->recorded, frame->scope)->method)
			 ->record;

	if (frame->scope && !g_strcmp0(method->name, "loadClass") &&
	    !g_strcmp0(method->holder, "java/lang/ClassLoader"))
		return LOADING;
	if (frame->type != MX_FRAME_NATIVE ||
	    mx_object(profile->catalog, frame->owner)->runtime != MX_RUNTIME_HOTSPOT)
		return PLAIN;
	return look_up(functions,
		       mx_function_name(profile->catalog,
					mx_frame_physical_function(profile, frame), MX_NAME_SHORT));
}

static MxWorkKind kind_of_code(const MxCode *code)
{
	if (code->type == MX_CODE_INTERPRETER)
		return MX_WORK_INTERPRETER;
	if (code->type == MX_CODE_COMPILED)
		return code->tier >= MX_TIER_C2 ? MX_WORK_C2 : MX_WORK_C1;
	return code->type == MX_CODE_WRAPPER ? MX_WORK_NATIVE : MX_WORK_VM;
}

static bool is_dispatch(const MxCode *code)
{
	return code->type == MX_CODE_STUB &&
	       (g_str_has_prefix(code->name, "vtable") || g_str_has_prefix(code->name, "itable"));
}

/* Follows the roles, and so does not tell the compilers and collectors from the rest of the VM. */
static MxStackWork work_by_role(const MxAnalysis *analysis, uint32_t stack, MxStackWork work)
{
	const MxRecorded *recorded = analysis->profile->recorded;
	uint32_t index = mx_stack(recorded, stack)->frame;
	const MxFrame *frame = mx_frame(recorded, index);
	MxRole role = analysis->roles[stack].role;
	bool generated = frame->type == MX_FRAME_GENERATED;

	if (frame->type == MX_FRAME_UNSAMPLED)
		return (MxStackWork){ .kind = MX_WORK_UNSAMPLED };
	if (generated && (role == MX_ROLE_ENTRY || role == MX_ROLE_MANAGED))
		return (MxStackWork){ .frame = index,
				      .java = index,
				      .kind = kind_of_code(mx_code(recorded, frame->owner)),
				      .has_java = true,
				      .is_loading = work.is_loading };
	if (generated && mx_code(recorded, frame->owner)->type == MX_CODE_INTERPRETER)
		return (MxStackWork){ .java = work.java,
				      .kind = MX_WORK_INTERPRETER,
				      .has_java = true,
				      .is_loading = work.is_loading };
	work.is_dispatching |=
		generated && work.frame && is_dispatch(mx_code(recorded, frame->owner));
	if (frame->type == MX_FRAME_KERNEL || (generated && work.frame))
		return work;
	work.frame = 0;
	work.is_dispatching = false;
	work.kind = role == MX_ROLE_SYSTEM || role == MX_ROLE_SERVICE || role == MX_ROLE_ENTRY ||
				    role == MX_ROLE_MANAGED
			    ? MX_WORK_VM
			    : MX_WORK_NATIVE;
	return work;
}

static MxStackWork extend(const MxAnalysis *analysis, uint32_t stack, MxStackWork work, Sign sign)
{
	if (sign == GC)
		return (MxStackWork){ .kind = MX_WORK_GC, .has_java = work.has_java };
	if (sign == COMPILER || sign == C1 || sign == C2)
		return (MxStackWork){ .kind = MX_WORK_COMPILER,
				      .in_c1 = work.in_c1 || sign == C1,
				      .in_c2 = work.in_c2 || sign == C2 };
	if (work.kind == MX_WORK_COMPILER || work.kind == MX_WORK_GC)
		return work;
	work = work_by_role(analysis, stack, work);
	work.is_loading |= sign == LOADING;
	work.is_trapping |= sign == TRAP || sign == UNPACK;
	work.is_unpacking |= sign == UNPACK;
	return work;
}

bool mx_require_jvm(const MxProfile *profile, GError **error)
{
	for (guint i = 0; i < profile->processes->len; i++)
		if (((const MxProcess *)profile->processes->pdata[i])->is_jvm)
			return true;
	return mx_fail(error, MX_ERROR_USAGE,
		       "no HotSpot JVM was recorded; 'phases' shows how any program changes");
}

MxWork *mx_work_find(MxAnalysis *analysis, GError **error)
{
	MxProfile *profile = analysis->profile;
	const MxRecorded *recorded = profile->recorded;

	if (!mx_require_jvm(profile, error))
		return NULL;

	g_autofree uint8_t *signs = g_new0(uint8_t, recorded->frames->len);
	g_autoptr(MxWork) work = g_new(MxWork, 1);

	work->stacks = g_new(MxStackWork, recorded->stacks->len);
	work->threads = g_new(uint8_t, profile->threads->len);
	work->stacks[MX_STACK_EMPTY] = (MxStackWork){ .kind = MX_WORK_NATIVE };
	for (guint i = 1; i < recorded->stacks->len; i++) {
		const MxStack *stack = mx_stack(recorded, i);

		if (!mx_may_continue(analysis->interrupt, error))
			return NULL;
		if (signs[stack->frame] == UNREAD)
			signs[stack->frame] = read_frame(profile, mx_frame(recorded, stack->frame));
		work->stacks[i] =
			extend(analysis, i, work->stacks[stack->parent], signs[stack->frame]);
	}
	for (guint i = 0; i < profile->threads->len; i++) {
		Sign sign = look_up(thread_names, ((MxThread *)profile->threads->pdata[i])->name);

		work->threads[i] = sign == GC         ? MX_WORK_GC
				   : sign == COMPILER ? MX_WORK_COMPILER
						      : MX_WORK_VM;
	}
	return g_steal_pointer(&work);
}

MxWorkKind mx_work_of(const MxWork *work, const MxThread *thread, const MxSample *sample)
{
	const MxStackWork *own = &work->stacks[sample->stack];
	bool is_vague = !own->has_java && (own->kind == MX_WORK_VM || own->kind == MX_WORK_NATIVE);

	if (sample->subject && own->kind != MX_WORK_GC)
		return MX_WORK_COMPILER;
	return is_vague && work->threads[thread->index] != MX_WORK_VM ? work->threads[thread->index]
								      : own->kind;
}

void mx_work_free(MxWork *work)
{
	if (!work)
		return;
	g_free(work->stacks);
	g_free(work->threads);
	g_free(work);
}
