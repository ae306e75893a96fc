libmxcollect_a_SOURCES += \
	collect/walk/jit/code.c collect/walk/jit/code.h \
	collect/walk/jit/entry.h \
	collect/walk/jit/filesystem.c collect/walk/jit/filesystem.h \
	collect/walk/jit/jit.c collect/walk/jit/jit.h \
	collect/walk/jit/jitdump.c collect/walk/jit/jitdump.h \
	collect/walk/jit/names.c collect/walk/jit/names.h \
	collect/walk/jit/perfmap.c collect/walk/jit/perfmap.h \
	collect/walk/jit/switch.c collect/walk/jit/switch.h \
	collect/walk/jit/tail.c collect/walk/jit/tail.h
