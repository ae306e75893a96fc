libmxdisplay_a_SOURCES += \
	display/table/branches.c display/table/branches.h \
	display/table/colour.c display/table/colour.h \
	display/table/columns.c display/table/columns.h \
	display/table/csv.c \
	display/table/dimension.c display/table/dimension.h \
	display/table/extra.c display/table/extra.h \
	display/table/format.c display/table/format.h \
	display/table/html.c \
	display/table/json.c \
	display/table/layout.h \
	display/table/listing.c display/table/listing.h \
	display/table/listing-order.c \
	display/table/metrics.c \
	display/table/prose.c display/table/prose.h \
	display/table/render.h \
	display/table/table.c display/table/table.h \
	display/table/text.c \
	display/table/value.c display/table/value.h
