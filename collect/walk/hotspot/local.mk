libmxcollect_a_SOURCES += \
	collect/walk/hotspot/blob.c collect/walk/hotspot/blob.h \
	collect/walk/hotspot/blocks.c collect/walk/hotspot/blocks.h \
	collect/walk/hotspot/codecache.c collect/walk/hotspot/codecache.h \
	collect/walk/hotspot/compilations.c collect/walk/hotspot/compilations.h \
	collect/walk/hotspot/compile_tasks.c collect/walk/hotspot/compile_tasks.h \
	collect/walk/hotspot/eventlog.c collect/walk/hotspot/eventlog.h \
	collect/walk/hotspot/fields.def \
	collect/walk/hotspot/flags.c collect/walk/hotspot/flags.h \
	collect/walk/hotspot/frames.c collect/walk/hotspot/frames.h \
	collect/walk/hotspot/hotspot.c collect/walk/hotspot/hotspot.h \
	collect/walk/hotspot/interpreter.c collect/walk/hotspot/interpreter.h \
	collect/walk/hotspot/invalidations.c collect/walk/hotspot/invalidations.h \
	collect/walk/hotspot/methods.c collect/walk/hotspot/methods.h \
	collect/walk/hotspot/pauses.c collect/walk/hotspot/pauses.h \
	collect/walk/hotspot/scopes.c collect/walk/hotspot/scopes.h \
	collect/walk/hotspot/smap.c collect/walk/hotspot/smap.h \
	collect/walk/hotspot/structs.c collect/walk/hotspot/structs.h \
	collect/walk/hotspot/stubs.c collect/walk/hotspot/stubs.h \
	collect/walk/hotspot/threads.c collect/walk/hotspot/threads.h \
	collect/walk/hotspot/unloading.c collect/walk/hotspot/unloading.h \
	collect/walk/hotspot/vm.h
