libmxcollect_a_SOURCES += \
	collect/memory/goroutine.h \
	collect/memory/memory.c collect/memory/memory.h \
	collect/memory/stack.h
