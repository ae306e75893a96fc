libmxdisplay_a_SOURCES += \
	display/code/annotated.c display/code/annotated.h \
	display/code/body.c display/code/body.h \
	display/code/disasm.c \
	display/code/hiding.c \
	display/code/instruction.c display/code/instruction.h \
	display/code/interleave.c display/code/interleave.h \
	display/code/measure.c display/code/measure.h \
	display/code/object.c display/code/object.h \
	display/code/outline.c display/code/outline.h \
	display/code/pc.c display/code/pc.h \
	display/code/pcname.c display/code/pcname.h \
	display/code/place.c display/code/place.h \
	display/code/ranking.c \
	display/code/source.c \
	display/code/src.c display/code/src.h \
	display/code/subject.c display/code/subject.h \
	display/code/target.c display/code/target.h \
	display/code/threshold.c display/code/threshold.h \
	display/code/versions.c display/code/versions.h
