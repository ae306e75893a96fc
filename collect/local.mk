libmxcollect_a_SOURCES =
libmxcollect_a_SOURCES += \
	collect/collect.c \
	collect/command_line.c collect/command_line.h \
	collect/doctor.c \
	collect/mark.c \
	collect/messages.c collect/messages.h \
	collect/option_values.c collect/option_values.h \
	collect/pause.c \
	collect/platform.c \
	collect/subcommands.h

include collect/api/local.mk
include collect/arch/local.mk
include collect/arch/x86_64/local.mk
include collect/capture/local.mk
include collect/capture/perf/local.mk
include collect/capture/readers/local.mk
include collect/capture/stack/local.mk
include collect/doctor/local.mk
include collect/event/local.mk
include collect/limit/local.mk
include collect/memory/local.mk
include collect/output/local.mk
include collect/platform/local.mk
include collect/preload/local.mk
include collect/probe/local.mk
include collect/probe/calls/local.mk
include collect/probe/counters/local.mk
include collect/probe/trace/local.mk
include collect/probe/waits/local.mk
include collect/recorder/local.mk
include collect/run/local.mk
include collect/system/local.mk
include collect/walk/local.mk
include collect/walk/cpython/local.mk
include collect/walk/hotspot/local.mk
include collect/walk/jit/local.mk
include collect/walk/target/local.mk
include collect/walk/unwind/local.mk
