libmxdisplay_a_SOURCES += \
	display/analysis/code/body.c display/analysis/code/body.h \
	display/analysis/code/choice.c display/analysis/code/choice.h \
	display/analysis/code/instruction.c display/analysis/code/instruction.h \
	display/analysis/code/measure.c display/analysis/code/measure.h \
	display/analysis/code/outline.c display/analysis/code/outline.h \
	display/analysis/code/pc.c display/analysis/code/pc.h \
	display/analysis/code/target.c display/analysis/code/target.h
