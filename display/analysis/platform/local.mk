libmxdisplay_a_SOURCES += \
	display/analysis/platform/curves.c \
	display/analysis/platform/figure.c display/analysis/platform/figure.h \
	display/analysis/platform/internal.h \
	display/analysis/platform/limit.c display/analysis/platform/limit.h \
	display/analysis/platform/machine.c display/analysis/platform/machine.h \
	display/analysis/platform/recipes.c display/analysis/platform/recipes.h \
	display/analysis/platform/scan.c \
	display/analysis/platform/stretches.c \
	display/analysis/platform/survey.c display/analysis/platform/survey.h \
	display/analysis/platform/usage.c display/analysis/platform/usage.h
