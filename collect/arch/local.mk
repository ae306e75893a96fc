libmxcollect_a_SOURCES += \
	collect/arch/arch.h
