libmxcollect_a_SOURCES += \
	collect/walk/native.c collect/walk/native.h \
	collect/walk/parallel_walk.c collect/walk/parallel_walk.h \
	collect/walk/quirks.c collect/walk/quirks.h \
	collect/walk/read_only.c collect/walk/read_only.h \
	collect/walk/walker.c collect/walk/walker.h
