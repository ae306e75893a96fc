libmxdisplay_a_SOURCES += \
	display/analysis/platform/curves.c \
	display/analysis/platform/definitions.c display/analysis/platform/definitions.h \
	display/analysis/platform/internal.h \
	display/analysis/platform/limit.c display/analysis/platform/limit.h \
	display/analysis/platform/machine.c display/analysis/platform/machine.h \
	display/analysis/platform/scan.c \
	display/analysis/platform/stats.c display/analysis/platform/stats.h \
	display/analysis/platform/summary.c display/analysis/platform/summary.h \
	display/analysis/platform/usage.c display/analysis/platform/usage.h
