libmxdisplay_a_SOURCES += \
	display/load/group.c \
	display/load/group.h \
	display/load/lines.c \
	display/load/lines.h \
	display/model/fragment.c \
	display/model/fragment.h \
	display/model/invert.c \
	display/model/invert.h \
	display/model/suggest.c \
	display/model/suggest.h \
	display/report/bottomup.c \
	display/report/branches.c \
	display/report/branches.h \
	display/report/csingle.c \
	display/shell/carry.c \
	display/shell/carry.h \
	display/shell/lookup.c \
	display/shell/lookup.h \
	display/shell/open.c \
	display/shell/open.h \
	display/shell/pager.c \
	display/shell/pager.h \
	display/shell/progress.c \
	display/shell/progress.h \
	display/shell/terminal.c \
	display/shell/terminal.h
