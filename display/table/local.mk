libmxdisplay_a_SOURCES += \
	display/table/call-tree.c display/table/call-tree.h \
	display/table/cells.c display/table/cells.h \
	display/table/colour.c display/table/colour.h \
	display/table/columns.c display/table/columns.h \
	display/table/csv.c \
	display/table/dimension.c \
	display/table/format.c display/table/format.h \
	display/table/groups.c display/table/groups.h \
	display/table/history.c display/table/history.h \
	display/table/history-order.c \
	display/table/html.c \
	display/table/json.c display/table/json.h \
	display/table/layout.h \
	display/table/listing.c display/table/listing.h \
	display/table/listing-order.c \
	display/table/metrics.c \
	display/table/render.h \
	display/table/table.c display/table/table.h \
	display/table/terminal.c display/table/terminal.h \
	display/table/text.c \
	display/table/timeline.c display/table/timeline.h \
	display/table/warmup-verdict.c display/table/warmup-verdict.h
