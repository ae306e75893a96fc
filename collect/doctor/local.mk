libmxcollect_a_SOURCES += \
	collect/doctor/advice.c collect/doctor/advice.h \
	collect/doctor/examine.c collect/doctor/examine.h
