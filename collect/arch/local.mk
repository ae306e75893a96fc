libmxcollect_a_SOURCES += \
	collect/arch/arch.h \
	collect/arch/frame_rule.c
