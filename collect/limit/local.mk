libmxcollect_a_SOURCES += \
	collect/limit/cut_point.c collect/limit/cut_point.h \
	collect/limit/limit.c collect/limit/limit.h \
	collect/limit/references.c collect/limit/references.h \
	collect/limit/stream_filter.c collect/limit/stream_filter.h \
	collect/limit/trim.c collect/limit/trim.h
