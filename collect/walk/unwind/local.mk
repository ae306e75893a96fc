libmxcollect_a_SOURCES += \
	collect/walk/unwind/cfi.c collect/walk/unwind/cfi.h \
	collect/walk/unwind/expression.c collect/walk/unwind/expression.h \
	collect/walk/unwind/go.c collect/walk/unwind/go.h \
	collect/walk/unwind/walk.h
