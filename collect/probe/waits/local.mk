libmxcollect_a_SOURCES += \
	collect/probe/waits/cause.c collect/probe/waits/cause.h \
	collect/probe/waits/waiter.c collect/probe/waits/waiter.h \
	collect/probe/waits/waits.c \
	collect/probe/waits/wakeups.c collect/probe/waits/wakeups.h
