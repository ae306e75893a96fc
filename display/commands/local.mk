libmxdisplay_a_SOURCES += \
	display/commands/annotated.c display/commands/annotated.h \
	display/commands/assert.c \
	display/commands/bottomup.c \
	display/commands/callers.c \
	display/commands/calltree.c \
	display/commands/command.c display/commands/command.h \
	display/commands/commands.c display/commands/commands.def \
	display/commands/compare.c \
	display/commands/compilations.c \
	display/commands/concurrency.c \
	display/commands/critical.c \
	display/commands/csingle.c \
	display/commands/define.c \
	display/commands/describe.c \
	display/commands/disasm.c \
	display/commands/export.c \
	display/commands/foreach.c \
	display/commands/fsingle.c \
	display/commands/functions.c \
	display/commands/gcevents.c \
	display/commands/gil.c display/commands/gil.h \
	display/commands/group.c \
	display/commands/groups.c \
	display/commands/header.c display/commands/header.h \
	display/commands/help.c \
	display/commands/hiding.c \
	display/commands/history.c display/commands/history.h \
	display/commands/history-order.c \
	display/commands/imbalance.c \
	display/commands/interleave.c display/commands/interleave.h \
	display/commands/io-files.c \
	display/commands/lists.c \
	display/commands/locks.c \
	display/commands/lookup.c display/commands/lookup.h \
	display/commands/marks.c \
	display/commands/object.c display/commands/object.h \
	display/commands/objects.c \
	display/commands/phases.c \
	display/commands/platform.c \
	display/commands/platform-brief.c \
	display/commands/platform-compare.c \
	display/commands/platform-intervals.c \
	display/commands/platform-report.c display/commands/platform-report.h \
	display/commands/platform-resources.c \
	display/commands/platform-scenes.c \
	display/commands/platform-series.c \
	display/commands/platform-summary.c display/commands/platform-summary.h \
	display/commands/platform-topology.c \
	display/commands/ranking.c \
	display/commands/select.c \
	display/commands/settings.c \
	display/commands/sizes.c display/commands/sizes.h \
	display/commands/source.c \
	display/commands/source-paths.c \
	display/commands/statement.c display/commands/statement.h \
	display/commands/statistics.c \
	display/commands/subject.c display/commands/subject.h \
	display/commands/summary.c \
	display/commands/summary-hotspots.c \
	display/commands/summary-quality.c \
	display/commands/summary-sections.h \
	display/commands/summary-waiting.c \
	display/commands/switches.c display/commands/switches.h \
	display/commands/threshold.c display/commands/threshold.h \
	display/commands/tiers.c \
	display/commands/timeline.c display/commands/timeline.h \
	display/commands/timeline-histogram.c \
	display/commands/timeline-lanes.c display/commands/timeline-lanes.h \
	display/commands/timeline-picture.c \
	display/commands/timeline-states.c \
	display/commands/traced-stacks.c \
	display/commands/traced-statistics.c \
	display/commands/verdict.c display/commands/verdict.h \
	display/commands/waits.c \
	display/commands/wakeups.c \
	display/commands/warmup.c
