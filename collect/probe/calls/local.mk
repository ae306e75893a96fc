libmxcollect_a_SOURCES += \
	collect/probe/calls/calls.c \
	collect/probe/calls/needed.c collect/probe/calls/needed.h \
	collect/probe/calls/pattern.c collect/probe/calls/pattern.h \
	collect/probe/calls/sites.c collect/probe/calls/sites.h \
	collect/probe/calls/tracefs.c collect/probe/calls/tracefs.h \
	collect/probe/calls/watch.c collect/probe/calls/watch.h \
	collect/probe/calls/writer.c collect/probe/calls/writer.h
