libmxdisplay_a_SOURCES += \
	display/table/code/annotated.c display/table/code/annotated.h \
	display/table/code/code.h \
	display/table/code/disasm.c \
	display/table/code/source.c
