libmxcollect_a_SOURCES += \
	collect/arch/x86_64/calls.c \
	collect/arch/x86_64/emulate.c \
	collect/arch/x86_64/frames.c \
	collect/arch/x86_64/go_switch.c \
	collect/arch/x86_64/hotspot.c \
	collect/arch/x86_64/infer.c \
	collect/arch/x86_64/leaf.c \
	collect/arch/x86_64/machine.c collect/arch/x86_64/machine.h \
	collect/arch/x86_64/paths.c collect/arch/x86_64/paths.h \
	collect/arch/x86_64/prologue.c \
	collect/arch/x86_64/registers.c collect/arch/x86_64/registers.h \
	collect/arch/x86_64/stopped.c \
	collect/arch/x86_64/uprobe.c
