libmxdisplay_a_SOURCES += \
	display/analysis/activity.c display/analysis/activity.h \
	display/analysis/changes.c display/analysis/changes.h \
	display/analysis/compilations.c display/analysis/compilations.h \
	display/analysis/hotspots.c display/analysis/hotspots.h \
	display/analysis/latencies.c display/analysis/latencies.h \
	display/analysis/noise.c display/analysis/noise.h \
	display/analysis/number.h \
	display/analysis/phases.c display/analysis/phases.h \
	display/analysis/row.c display/analysis/row.h \
	display/analysis/quantile.c display/analysis/quantile.h \
	display/analysis/row-names.c display/analysis/row-names.h \
	display/analysis/work.c display/analysis/work.h
