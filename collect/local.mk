libmxcollect_a_SOURCES = \
	collect/collect.c \
	collect/doctor.c \
	collect/mark.c \
	collect/messages.c collect/messages.h \
	collect/option_values.c collect/option_values.h \
	collect/pause.c \
	collect/platform.c \
	collect/subcommands.h \
	collect/arch/arch.h \
	collect/arch/frame_rule.c \
	collect/arch/x86_64/calls.c \
	collect/arch/x86_64/emulate.c \
	collect/arch/x86_64/frames.c \
	collect/arch/x86_64/go_switch.c \
	collect/arch/x86_64/hotspot.c \
	collect/arch/x86_64/infer.c \
	collect/arch/x86_64/machine.c collect/arch/x86_64/machine.h \
	collect/arch/x86_64/prologue.c \
	collect/arch/x86_64/registers.c collect/arch/x86_64/registers.h \
	collect/arch/x86_64/stopped.c \
	collect/arch/x86_64/uprobe.c \
	collect/capture/attach.c collect/capture/attach.h \
	collect/capture/capture.c collect/capture/capture.h \
	collect/capture/interval.c collect/capture/interval.h \
	collect/capture/proc_poll.c collect/capture/proc_poll.h \
	collect/capture/sampler_choice.c collect/capture/sampler_choice.h \
	collect/capture/perf/enable.c collect/capture/perf/enable.h \
	collect/capture/perf/events.c collect/capture/perf/events.h \
	collect/capture/perf/merge.c collect/capture/perf/merge.h \
	collect/capture/perf/record.c collect/capture/perf/record.h \
	collect/capture/perf/ring.c collect/capture/perf/ring.h \
	collect/capture/readers/active_threads.c collect/capture/readers/active_threads.h \
	collect/capture/readers/aliasing.c collect/capture/readers/aliasing.h \
	collect/capture/readers/clock.c collect/capture/readers/clock.h \
	collect/capture/readers/hold.c collect/capture/readers/hold.h \
	collect/capture/readers/latency.h \
	collect/capture/readers/reader.c collect/capture/readers/reader.h \
	collect/capture/readers/readers.c collect/capture/readers/readers.h \
	collect/capture/readers/sample_queue.c collect/capture/readers/sample_queue.h \
	collect/capture/readers/stops.c collect/capture/readers/stops.h \
	collect/capture/readers/switches.c collect/capture/readers/switches.h \
	collect/capture/readers/tick.c collect/capture/readers/tick.h \
	collect/capture/readers/watch_list.c collect/capture/readers/watch_list.h \
	collect/capture/readers/with_perf.c \
	collect/capture/readers/without_perf.c \
	collect/capture/stack/blocked.c collect/capture/stack/blocked.h \
	collect/capture/stack/copy.c collect/capture/stack/copy.h \
	collect/doctor/advice.c \
	collect/doctor/examine.c collect/doctor/examine.h \
	collect/event/event.h \
	collect/event/maps.c collect/event/maps.h \
	collect/limit/cut_point.c collect/limit/cut_point.h \
	collect/limit/limit.c collect/limit/limit.h \
	collect/limit/rewriter.c collect/limit/rewriter.h \
	collect/limit/trim.c collect/limit/trim.h \
	collect/memory/goroutine.h \
	collect/memory/memory.c collect/memory/memory.h \
	collect/memory/reads.c collect/memory/reads.h \
	collect/memory/stack.h \
	collect/output/archive_quota.h \
	collect/output/directory.c collect/output/directory.h \
	collect/output/log.c collect/output/log.h \
	collect/platform/cgroup.c \
	collect/platform/cpu.c \
	collect/platform/daemon.c collect/platform/daemon.h \
	collect/platform/devices.c \
	collect/platform/hardware.c \
	collect/platform/memory.c \
	collect/platform/monitor.c collect/platform/monitor.h \
	collect/platform/pressure.c \
	collect/platform/probe.c \
	collect/platform/socket.c collect/platform/socket.h \
	collect/platform/source.h \
	collect/platform/topology.c collect/platform/topology.h \
	collect/probe/probe.h \
	collect/probe/probes.c collect/probe/probes.def collect/probe/probes.h \
	collect/probe/calls/calls.c \
	collect/probe/calls/pattern.c collect/probe/calls/pattern.h \
	collect/probe/calls/sites.c collect/probe/calls/sites.h \
	collect/probe/calls/tracefs.c collect/probe/calls/tracefs.h \
	collect/probe/calls/watch.c collect/probe/calls/watch.h \
	collect/probe/calls/writer.c collect/probe/calls/writer.h \
	collect/probe/counters/choice.c collect/probe/counters/choice.h \
	collect/probe/counters/core_events.c collect/probe/counters/core_events.h \
	collect/probe/counters/cores.c collect/probe/counters/cores.h \
	collect/probe/counters/counter.c collect/probe/counters/counter.h \
	collect/probe/counters/counters.c \
	collect/probe/counters/list.c collect/probe/counters/list.h \
	collect/probe/counters/meter.c collect/probe/counters/meter.h \
	collect/probe/counters/pfm.c collect/probe/counters/pfm.h \
	collect/probe/counters/presets.c \
	collect/probe/counters/throttle.c collect/probe/counters/throttle.h \
	collect/probe/trace/blocks.c collect/probe/trace/blocks.h \
	collect/probe/trace/definitions.c collect/probe/trace/definitions.h \
	collect/probe/trace/heap.c collect/probe/trace/heap.h \
	collect/probe/trace/preload.c collect/probe/trace/preload.h \
	collect/probe/trace/reader.c collect/probe/trace/reader.h \
	collect/probe/trace/sites.c collect/probe/trace/sites.h \
	collect/probe/trace/trace.c \
	collect/probe/trace/traced.c collect/probe/trace/traced.h \
	collect/probe/waits/cause.c collect/probe/waits/cause.h \
	collect/probe/waits/waiter.c collect/probe/waits/waiter.h \
	collect/probe/waits/waits.c \
	collect/recorder/account.c collect/recorder/account.h \
	collect/recorder/accounting.c collect/recorder/accounting.h \
	collect/recorder/archive.c collect/recorder/archive.h \
	collect/recorder/backpressure.c collect/recorder/backpressure.h \
	collect/recorder/estimates.c collect/recorder/estimates.h \
	collect/recorder/events.c \
	collect/recorder/kernelmap.c collect/recorder/kernelmap.h \
	collect/recorder/naming.c collect/recorder/naming.h \
	collect/recorder/process.c collect/recorder/process.h \
	collect/recorder/recorder.c collect/recorder/recorder.h \
	collect/recorder/span_ring.c collect/recorder/span_ring.h \
	collect/recorder/spans.c collect/recorder/spans.h \
	collect/recorder/stacks.c collect/recorder/stacks.h \
	collect/recorder/state.h \
	collect/recorder/system.c collect/recorder/system.h \
	collect/recorder/thread.c collect/recorder/thread.h \
	collect/recorder/tree.c collect/recorder/tree.h \
	collect/run/control.c collect/run/control.h \
	collect/run/group_signals.c collect/run/group_signals.h \
	collect/run/java.c collect/run/java.h \
	collect/run/launch.c collect/run/launch.h \
	collect/run/loop.c \
	collect/run/options.h \
	collect/run/repeat.c collect/run/repeat.h \
	collect/run/run.h \
	collect/run/signals.c collect/run/signals.h \
	collect/run/start.c \
	collect/system/clock.h \
	collect/system/cpu_times.c collect/system/cpu_times.h \
	collect/system/host.c collect/system/host.h \
	collect/system/namespace.h \
	collect/system/proc.c collect/system/proc.h \
	collect/system/scheduling.c collect/system/scheduling.h \
	collect/system/script.c collect/system/script.h \
	collect/system/sysfs.c collect/system/sysfs.h \
	collect/walk/native.c collect/walk/native.h \
	collect/walk/parallel_walk.c collect/walk/parallel_walk.h \
	collect/walk/quirks.c collect/walk/quirks.h \
	collect/walk/walker.c collect/walk/walker.h \
	collect/walk/cpython/build.c collect/walk/cpython/build.h \
	collect/walk/cpython/chain.c collect/walk/cpython/chain.h \
	collect/walk/cpython/code.c collect/walk/cpython/code.h \
	collect/walk/cpython/copies.c collect/walk/cpython/copies.h \
	collect/walk/cpython/cpython.c \
	collect/walk/cpython/interleave.c collect/walk/cpython/interleave.h \
	collect/walk/cpython/layout.c collect/walk/cpython/layout.h \
	collect/walk/cpython/lines.c collect/walk/cpython/lines.h \
	collect/walk/cpython/objects.c collect/walk/cpython/objects.h \
	collect/walk/cpython/python.h \
	collect/walk/cpython/qualify.c collect/walk/cpython/qualify.h \
	collect/walk/cpython/reader.c collect/walk/cpython/reader.h \
	collect/walk/cpython/states.c collect/walk/cpython/states.h \
	collect/walk/cpython/threading.c \
	collect/walk/hotspot/blob.c collect/walk/hotspot/blob.h \
	collect/walk/hotspot/codecache.c collect/walk/hotspot/codecache.h \
	collect/walk/hotspot/compilations.c collect/walk/hotspot/compilations.h \
	collect/walk/hotspot/compile_tasks.c collect/walk/hotspot/compile_tasks.h \
	collect/walk/hotspot/eventlog.c collect/walk/hotspot/eventlog.h \
	collect/walk/hotspot/fields.def \
	collect/walk/hotspot/flags.c collect/walk/hotspot/flags.h \
	collect/walk/hotspot/frames.c collect/walk/hotspot/frames.h \
	collect/walk/hotspot/freeing.c collect/walk/hotspot/freeing.h \
	collect/walk/hotspot/hotspot.c \
	collect/walk/hotspot/inlining_log.c collect/walk/hotspot/inlining_log.h \
	collect/walk/hotspot/interpreter.c \
	collect/walk/hotspot/invalidations.c collect/walk/hotspot/invalidations.h \
	collect/walk/hotspot/jit_state.c collect/walk/hotspot/jit_state.h \
	collect/walk/hotspot/methods.c collect/walk/hotspot/methods.h \
	collect/walk/hotspot/perf_data.c collect/walk/hotspot/perf_data.h \
	collect/walk/hotspot/safepoints.c collect/walk/hotspot/safepoints.h \
	collect/walk/hotspot/smap.c collect/walk/hotspot/smap.h \
	collect/walk/hotspot/structs.c collect/walk/hotspot/structs.h \
	collect/walk/hotspot/stubs.c collect/walk/hotspot/stubs.h \
	collect/walk/hotspot/threads.c collect/walk/hotspot/threads.h \
	collect/walk/hotspot/vm.h \
	collect/walk/jit/entry.h \
	collect/walk/jit/filesystem.c collect/walk/jit/filesystem.h \
	collect/walk/jit/jit.c collect/walk/jit/jit.h \
	collect/walk/jit/jitdump.c \
	collect/walk/jit/names.c collect/walk/jit/names.h \
	collect/walk/jit/perfmap.c \
	collect/walk/jit/switch.c collect/walk/jit/switch.h \
	collect/walk/jit/tail.c collect/walk/jit/tail.h \
	collect/walk/target/code.c collect/walk/target/code.h \
	collect/walk/target/inferred.c collect/walk/target/inferred.h \
	collect/walk/target/jitmap.c collect/walk/target/jitmap.h \
	collect/walk/target/object.c collect/walk/target/object.h \
	collect/walk/target/runtime.h \
	collect/walk/target/space.c collect/walk/target/space.h \
	collect/walk/target/target.h \
	collect/walk/unwind/cfi.c collect/walk/unwind/cfi.h \
	collect/walk/unwind/expression.c collect/walk/unwind/expression.h \
	collect/walk/unwind/go.c collect/walk/unwind/go.h \
	collect/walk/unwind/walk.h

collect/probe/trace/preload.$(OBJEXT): collect/preload/libmxtrace.so$(EXEEXT)

include collect/api/local.mk
include collect/preload/local.mk
