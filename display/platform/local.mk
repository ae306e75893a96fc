libmxdisplay_a_SOURCES += \
	display/platform/brief.c \
	display/platform/command.c \
	display/platform/compare.c \
	display/platform/curves.c \
	display/platform/figure.c display/platform/figure.h \
	display/platform/internal.h \
	display/platform/intervals.c \
	display/platform/limit.c display/platform/limit.h \
	display/platform/machine.c display/platform/machine.h \
	display/platform/recipes.c display/platform/recipes.h \
	display/platform/report.c display/platform/report.h \
	display/platform/resources.c \
	display/platform/scan.c \
	display/platform/scenes.c \
	display/platform/series.c \
	display/platform/stretches.c \
	display/platform/summary.c display/platform/summary.h \
	display/platform/survey.c display/platform/survey.h \
	display/platform/topology.c \
	display/platform/usage.c display/platform/usage.h
