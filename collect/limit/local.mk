libmxcollect_a_SOURCES += \
	collect/limit/cut_point.c collect/limit/cut_point.h \
	collect/limit/limit.c collect/limit/limit.h \
	collect/limit/references.c collect/limit/references.h \
	collect/limit/rewriter.c collect/limit/rewriter.h \
	collect/limit/trim.c collect/limit/trim.h
