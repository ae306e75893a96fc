libmxcollect_a_SOURCES += \
	collect/recorder/account.c collect/recorder/account.h \
	collect/recorder/accounting.c collect/recorder/accounting.h \
	collect/recorder/archive.c collect/recorder/archive.h \
	collect/recorder/backpressure.c collect/recorder/backpressure.h \
	collect/recorder/cut_point.c collect/recorder/cut_point.h \
	collect/recorder/estimates.c collect/recorder/estimates.h \
	collect/recorder/events.c \
	collect/recorder/kernelmap.c collect/recorder/kernelmap.h \
	collect/recorder/naming.c collect/recorder/naming.h \
	collect/recorder/process.c collect/recorder/process.h \
	collect/recorder/pseudo_process.c collect/recorder/pseudo_process.h \
	collect/recorder/recorder.c collect/recorder/recorder.h \
	collect/recorder/stacks.c collect/recorder/stacks.h \
	collect/recorder/state.h \
	collect/recorder/system.c collect/recorder/system.h \
	collect/recorder/thread.c collect/recorder/thread.h \
	collect/recorder/tree.c collect/recorder/tree.h
