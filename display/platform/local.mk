libmxdisplay_a_SOURCES += \
	display/platform/curves.c \
	display/platform/figure.c display/platform/figure.h \
	display/platform/internal.h \
	display/platform/machine.c display/platform/machine.h \
	display/platform/recipes.c display/platform/recipes.h \
	display/platform/scan.c \
	display/platform/usage.c display/platform/usage.h
