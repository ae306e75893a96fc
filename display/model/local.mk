libmxdisplay_a_SOURCES += \
	display/model/activity.c display/model/activity.h \
	display/model/analysis-metrics.c \
	display/model/analysis.c display/model/analysis.h \
	display/model/bits.h \
	display/model/calls.c display/model/calls.h \
	display/model/catalog.c display/model/catalog.h \
	display/model/changes.c display/model/changes.h \
	display/model/compilations.c display/model/compilations.h \
	display/model/condition.c display/model/condition.h \
	display/model/empty.c display/model/empty.h \
	display/model/events.c display/model/events.h \
	display/model/flat.c display/model/flat.h \
	display/model/fragment.c display/model/fragment.h \
	display/model/frames.c display/model/frames.h \
	display/model/interrupt.h \
	display/model/invert.c display/model/invert.h \
	display/model/key.c display/model/key.h \
	display/model/marks.c display/model/marks.h \
	display/model/metric.c display/model/metric.h \
	display/model/pages.c display/model/pages.h \
	display/model/phases.c display/model/phases.h \
	display/model/profile.c display/model/profile.h \
	display/model/query-cpu.c \
	display/model/query.c display/model/query.h \
	display/model/recorded.c display/model/recorded.h \
	display/model/roles-python.c display/model/roles-python.h \
	display/model/roles.c display/model/roles.h \
	display/model/scan.c display/model/scan.h \
	display/model/steady.c display/model/steady.h \
	display/model/suggest.c display/model/suggest.h \
	display/model/system.c display/model/system.h \
	display/model/tally.c display/model/tally.h \
	display/model/thread-names.c display/model/thread-names.h \
	display/model/times.c display/model/times.h \
	display/model/tree.c display/model/tree.h \
	display/model/view.c display/model/view.h \
	display/model/visibility.c display/model/visibility.h \
	display/model/work.c display/model/work.h
