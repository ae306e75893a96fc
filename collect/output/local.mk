libmxcollect_a_SOURCES += \
	collect/output/archive_quota.h \
	collect/output/directory.c collect/output/directory.h \
	collect/output/log.c collect/output/log.h
