libmxdisplay_a_SOURCES += \
	display/table/cells.c display/table/cells.h \
	display/table/csv.c \
	display/table/format.c display/table/format.h \
	display/table/groups.c display/table/groups.h \
	display/table/history.c display/table/history.h \
	display/table/html.c \
	display/table/json.c display/table/json.h \
	display/table/layout.h \
	display/table/listing.c display/table/listing.h \
	display/table/listing-order.c \
	display/table/metrics.c \
	display/table/render.h \
	display/table/runs.c display/table/runs.h \
	display/table/table.c display/table/table.h \
	display/table/terminal.c display/table/terminal.h \
	display/table/text.c \
	display/table/timeline.c display/table/timeline.h \
	display/table/verdict.c display/table/verdict.h
