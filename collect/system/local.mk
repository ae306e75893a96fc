libmxcollect_a_SOURCES += \
	collect/system/clock.h \
	collect/system/cpu_times.c collect/system/cpu_times.h \
	collect/system/descriptors.c collect/system/descriptors.h \
	collect/system/host.c collect/system/host.h \
	collect/system/namespace.h \
	collect/system/proc.c collect/system/proc.h \
	collect/system/scheduling.c collect/system/scheduling.h \
	collect/system/script.c collect/system/script.h \
	collect/system/sysfs.c collect/system/sysfs.h
