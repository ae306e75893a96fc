libmxdisplay_a_SOURCES += \
	display/compare/align-threads.c \
	display/compare/align.c display/compare/align.h \
	display/compare/noise.c display/compare/noise.h \
	display/compare/sides.c display/compare/sides.h \
	display/model/query-cpu.c \
	display/model/scan.c display/model/scan.h \
	display/render/colour.c display/render/colour.h \
	display/render/html.c
