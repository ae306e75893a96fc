# In the order of `help`. Each `const MxCommand mx_command_NAME` in these files is a command.
COMMAND_FILES = \
	display/commands/summary.c \
	display/commands/functions.c \
	display/commands/callers.c \
	display/commands/trees.c \
	display/commands/fsingle.c \
	display/commands/csingle.c \
	display/commands/ranking.c \
	display/commands/source.c \
	display/commands/timeline.c \
	display/commands/group.c \
	display/commands/imbalance.c \
	display/commands/groups.c \
	display/commands/objects.c \
	display/commands/indxobj.c \
	display/commands/warmup.c \
	display/commands/tiers.c \
	display/commands/compilations.c \
	display/commands/inlining.c \
	display/commands/gcevents.c \
	display/commands/safepoints.c \
	display/commands/phases.c \
	display/commands/marks.c \
	display/commands/spans.c \
	display/commands/waits.c \
	display/commands/concurrency.c \
	display/commands/wakeups.c \
	display/commands/critical.c \
	display/commands/locks.c \
	display/commands/heap.c \
	display/commands/io.c \
	display/commands/platform.c \
	display/commands/lists.c \
	display/commands/metric-lists.c \
	display/commands/select.c \
	display/commands/baseline.c \
	display/commands/describe.c \
	display/commands/foreach.c \
	display/commands/assert.c \
	display/commands/metrics.c \
	display/commands/settings.c \
	display/commands/compare.c \
	display/commands/hiding.c \
	display/commands/define.c \
	display/commands/thresholds.c \
	display/commands/source-paths.c \
	display/commands/output.c \
	display/commands/export.c \
	display/commands/sharing.c \
	display/commands/header.c \
	display/commands/statistics.c \
	display/commands/experiments.c \
	display/commands/script.c \
	display/commands/help.c \
	display/commands/quit.c

libmxdisplay_a_SOURCES += \
	$(COMMAND_FILES) \
	display/commands/claim.c display/commands/claim.h \
	display/commands/command.c display/commands/command.h \
	display/commands/commands.c \
	display/commands/frontend.h \
	display/commands/lookup.c display/commands/lookup.h \
	display/commands/object.c display/commands/object.h \
	display/commands/statement.c display/commands/statement.h

nodist_libmxdisplay_a_SOURCES += display/commands/commands.def
BUILT_SOURCES += display/commands/commands.def
CLEANFILES += display/commands/commands.def

display/commands/commands.def: $(COMMAND_FILES) $(srcdir)/display/commands/local.mk
	$(AM_V_GEN)$(MKDIR_P) $(@D) && (cd $(srcdir) && \
		sed -n 's/^const MxCommand mx_command_\([a-z0-9_]*\) .*/COMMAND(\1)/p' $(COMMAND_FILES)) >$@
