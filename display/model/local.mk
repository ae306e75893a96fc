libmxdisplay_a_SOURCES += \
	display/model/bits.h \
	display/model/catalog.c display/model/catalog.h \
	display/model/events.c display/model/events.h \
	display/model/frames.c display/model/frames.h \
	display/model/interrupt.h \
	display/model/profile.c display/model/profile.h \
	display/model/recorded.c display/model/recorded.h \
	display/model/roles.c display/model/roles.h \
	display/model/roles-python.c display/model/roles-python.h \
	display/model/suggest.c display/model/suggest.h \
	display/model/system.c display/model/system.h \
	display/model/thread-names.c display/model/thread-names.h \
	display/model/tree.c display/model/tree.h
