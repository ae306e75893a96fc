libmxcollect_a_SOURCES = \
	collect/arch/x86_64/calls.c collect/arch/x86_64/calls.h \
	collect/arch/x86_64/emulate.c collect/arch/x86_64/emulate.h \
	collect/arch/x86_64/frames.c collect/arch/x86_64/frames.h \
	collect/arch/x86_64/go_switch.c collect/arch/x86_64/go_switch.h \
	collect/arch/x86_64/hotspot_frames.c collect/arch/x86_64/hotspot_frames.h \
	collect/arch/x86_64/hotspot_interpreter.c collect/arch/x86_64/hotspot_interpreter.h \
	collect/arch/x86_64/infer.c collect/arch/x86_64/infer.h \
	collect/arch/x86_64/leaf.c collect/arch/x86_64/leaf.h \
	collect/arch/x86_64/machine.c collect/arch/x86_64/machine.h \
	collect/arch/x86_64/paths.c collect/arch/x86_64/paths.h \
	collect/arch/x86_64/prologue.c collect/arch/x86_64/prologue.h \
	collect/arch/x86_64/registers.c collect/arch/x86_64/registers.h \
	collect/arch/x86_64/stopped.c collect/arch/x86_64/stopped.h \
	collect/arch/x86_64/thread_block.h \
	collect/capture/attach.c collect/capture/attach.h \
	collect/capture/blocked.c collect/capture/blocked.h \
	collect/capture/capture.c collect/capture/capture.h \
	collect/capture/census.c collect/capture/census.h \
	collect/capture/copy.c collect/capture/copy.h \
	collect/capture/event.h \
	collect/capture/goroutine.c collect/capture/goroutine.h \
	collect/capture/interval.c collect/capture/interval.h \
	collect/capture/perf.c collect/capture/perf.h \
	collect/capture/perf_enable.c collect/capture/perf_enable.h \
	collect/capture/perf_events.c collect/capture/perf_events.h \
	collect/capture/perf_record.c collect/capture/perf_record.h \
	collect/capture/pump.c collect/capture/pump.h \
	collect/capture/ring.c collect/capture/ring.h \
	collect/capture/steering.c collect/capture/steering.h \
	collect/collect.c collect/collect.h \
	collect/doctor/advice.c collect/doctor/advice.h \
	collect/doctor/doctor.c collect/doctor/doctor.h \
	collect/doctor/examine.c collect/doctor/examine.h \
	collect/limit/allowance.h \
	collect/limit/epoch.c collect/limit/epoch.h \
	collect/limit/limit.c collect/limit/limit.h \
	collect/limit/needs.c collect/limit/needs.h \
	collect/limit/sieve.c collect/limit/sieve.h \
	collect/limit/trim.c collect/limit/trim.h \
	collect/mark.c collect/mark.h \
	collect/pause.c collect/pause.h \
	collect/probe/namespace.h \
	collect/probe/probe.h \
	collect/probe/probes.c collect/probe/probes.def collect/probe/probes.h \
	collect/recorder/account.c collect/recorder/account.h \
	collect/recorder/archive.c collect/recorder/archive.h \
	collect/recorder/bulk.c collect/recorder/bulk.h \
	collect/recorder/estimates.c collect/recorder/estimates.h \
	collect/recorder/intake.c \
	collect/recorder/kernelmap.c collect/recorder/kernelmap.h \
	collect/recorder/ledger.c collect/recorder/ledger.h \
	collect/recorder/log.c collect/recorder/log.h \
	collect/recorder/naming.c collect/recorder/naming.h \
	collect/recorder/pace.c collect/recorder/pace.h \
	collect/recorder/process.c collect/recorder/process.h \
	collect/recorder/recorder.c collect/recorder/recorder.h \
	collect/recorder/stacks.c collect/recorder/stacks.h \
	collect/recorder/state.h \
	collect/recorder/system.c collect/recorder/system.h \
	collect/recorder/team.c collect/recorder/team.h \
	collect/recorder/thread.c collect/recorder/thread.h \
	collect/recorder/tree.c collect/recorder/tree.h \
	collect/run/control.c collect/run/control.h \
	collect/run/java.c collect/run/java.h \
	collect/run/launch.c collect/run/launch.h \
	collect/run/loop.c \
	collect/run/messages.c collect/run/messages.h \
	collect/run/options.c collect/run/options.h \
	collect/run/output.c collect/run/output.h \
	collect/run/run.h \
	collect/run/signals.c collect/run/signals.h \
	collect/run/start.c \
	collect/run/values.c collect/run/values.h \
	collect/run/witness.c collect/run/witness.h \
	collect/system/clock.h \
	collect/system/descriptors.c collect/system/descriptors.h \
	collect/system/host.c collect/system/host.h \
	collect/system/proc.c collect/system/proc.h \
	collect/system/scheduling.c collect/system/scheduling.h \
	collect/system/steal.c collect/system/steal.h \
	collect/walk/cfi.c collect/walk/cfi.h \
	collect/walk/expression.c collect/walk/expression.h \
	collect/walk/go.c collect/walk/go.h \
	collect/walk/goroutine.h \
	collect/walk/hotspot/blob.c collect/walk/hotspot/blob.h \
	collect/walk/hotspot/blocks.c collect/walk/hotspot/blocks.h \
	collect/walk/hotspot/codecache.c collect/walk/hotspot/codecache.h \
	collect/walk/hotspot/compilations.c collect/walk/hotspot/compilations.h \
	collect/walk/hotspot/eventlog.c collect/walk/hotspot/eventlog.h \
	collect/walk/hotspot/fields.def \
	collect/walk/hotspot/flags.c collect/walk/hotspot/flags.h \
	collect/walk/hotspot/hotspot.c collect/walk/hotspot/hotspot.h \
	collect/walk/hotspot/invalidations.c collect/walk/hotspot/invalidations.h \
	collect/walk/hotspot/methods.c collect/walk/hotspot/methods.h \
	collect/walk/hotspot/pauses.c collect/walk/hotspot/pauses.h \
	collect/walk/hotspot/scopes.c collect/walk/hotspot/scopes.h \
	collect/walk/hotspot/smap.c collect/walk/hotspot/smap.h \
	collect/walk/hotspot/structs.c collect/walk/hotspot/structs.h \
	collect/walk/hotspot/stubs.c collect/walk/hotspot/stubs.h \
	collect/walk/hotspot/subjects.c collect/walk/hotspot/subjects.h \
	collect/walk/hotspot/threads.c collect/walk/hotspot/threads.h \
	collect/walk/hotspot/unloading.c collect/walk/hotspot/unloading.h \
	collect/walk/hotspot/vm.h \
	collect/walk/jitmap.c collect/walk/jitmap.h \
	collect/walk/memory.c collect/walk/memory.h \
	collect/walk/code.c collect/walk/code.h \
	collect/walk/inferred.c collect/walk/inferred.h \
	collect/walk/moved.c collect/walk/moved.h \
	collect/walk/native.c collect/walk/native.h \
	collect/walk/object.c collect/walk/object.h \
	collect/walk/rescue.c collect/walk/rescue.h \
	collect/walk/runtime.h \
	collect/walk/space.c collect/walk/space.h \
	collect/walk/stack.h \
	collect/walk/target.c collect/walk/target.h \
	collect/walk/trial.c collect/walk/trial.h \
	collect/walk/variables.c collect/walk/variables.h \
	collect/walk/walk.h

include collect/api/local.mk
include collect/capture/readers/local.mk
include collect/platform/local.mk
include collect/probe/calls/local.mk
include collect/probe/counters/local.mk
include collect/probe/trace/local.mk
include collect/probe/waits/local.mk
include collect/trace/local.mk
include collect/walk/cpython/local.mk
include collect/walk/jit/local.mk
