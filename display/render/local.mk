libmxdisplay_a_SOURCES += \
	display/render/colour.c display/render/colour.h \
	display/render/csv.c \
	display/render/dimension.c display/render/dimension.h \
	display/render/format.c display/render/format.h \
	display/render/html.c \
	display/render/json.c \
	display/render/layout.h \
	display/render/metrics.c \
	display/render/render.h \
	display/render/table.c display/render/table.h \
	display/render/text.c
