libmxcollect_a_SOURCES += \
	collect/walk/cpython/build.c collect/walk/cpython/build.h \
	collect/walk/cpython/chain.c collect/walk/cpython/chain.h \
	collect/walk/cpython/code.c collect/walk/cpython/code.h \
	collect/walk/cpython/copies.c collect/walk/cpython/copies.h \
	collect/walk/cpython/cpython.c collect/walk/cpython/cpython.h \
	collect/walk/cpython/interleave.c collect/walk/cpython/interleave.h \
	collect/walk/cpython/layout.c collect/walk/cpython/layout.h \
	collect/walk/cpython/lines.c collect/walk/cpython/lines.h \
	collect/walk/cpython/objects.c collect/walk/cpython/objects.h \
	collect/walk/cpython/python.h \
	collect/walk/cpython/qualify.c collect/walk/cpython/qualify.h \
	collect/walk/cpython/reader.c collect/walk/cpython/reader.h \
	collect/walk/cpython/states.c collect/walk/cpython/states.h \
	collect/walk/cpython/threading.c collect/walk/cpython/threading.h
