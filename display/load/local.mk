libmxdisplay_a_SOURCES += \
	display/load/clocks.c display/load/clocks.h \
	display/load/decode.c display/load/decode.h \
	display/load/decoder.c display/load/decoder.h \
	display/load/group.c display/load/group.h \
	display/load/idmap.c display/load/idmap.h \
	display/load/index.c display/load/index.h \
	display/load/jit-names.c display/load/jit-names.h \
	display/load/kernel.c \
	display/load/lines.c display/load/lines.h \
	display/load/load.c display/load/load.h \
	display/load/loader.c display/load/loader.h \
	display/load/log.c \
	display/load/losses.c \
	display/load/processes.c \
	display/load/spans.c \
	display/load/stacks.c \
	display/load/threads.c
