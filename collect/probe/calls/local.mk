libmxcollect_a_SOURCES += \
	collect/probe/calls/book.c collect/probe/calls/book.h \
	collect/probe/calls/calls.c \
	collect/probe/calls/entry.c collect/probe/calls/entry.h \
	collect/probe/calls/needed.c collect/probe/calls/needed.h \
	collect/probe/calls/pattern.c collect/probe/calls/pattern.h \
	collect/probe/calls/sites.c collect/probe/calls/sites.h \
	collect/probe/calls/tracefs.c collect/probe/calls/tracefs.h \
	collect/probe/calls/watch.c collect/probe/calls/watch.h
