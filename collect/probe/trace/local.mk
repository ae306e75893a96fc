libmxcollect_a_SOURCES += \
	collect/probe/trace/blocks.c collect/probe/trace/blocks.h \
	collect/probe/trace/callers.c collect/probe/trace/callers.h \
	collect/probe/trace/definitions.c collect/probe/trace/definitions.h \
	collect/probe/trace/heap.c collect/probe/trace/heap.h \
	collect/probe/trace/options.c collect/probe/trace/options.h \
	collect/probe/trace/preload.c collect/probe/trace/preload.h \
	collect/probe/trace/reader.c collect/probe/trace/reader.h \
	collect/probe/trace/sites.c collect/probe/trace/sites.h \
	collect/probe/trace/trace.c \
	collect/probe/trace/traced.c collect/probe/trace/traced.h

collect/probe/trace/preload.$(OBJEXT): collect/preload/libmxtrace.so$(EXEEXT)
