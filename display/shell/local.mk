libmxdisplay_a_SOURCES += \
	display/shell/carry.c display/shell/carry.h \
	display/shell/complete.c display/shell/complete.h \
	display/shell/load.c display/shell/load.h \
	display/shell/message.c display/shell/message.h \
	display/shell/open.c display/shell/open.h \
	display/shell/pager.c display/shell/pager.h \
	display/shell/progress.c display/shell/progress.h \
	display/shell/prompt.c \
	display/shell/script.c \
	display/shell/sharing.c display/shell/sharing.h \
	display/shell/shell.c display/shell/shell.h
