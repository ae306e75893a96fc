libmxdisplay_a_SOURCES = \
	display/display.c display/display.h \
	display/export/export.h \
	display/export/folded.c \
	display/filter/evaluate.c \
	display/filter/expression.h \
	display/filter/filter.c display/filter/filter.h \
	display/filter/names.c display/filter/names.h \
	display/filter/operators.c \
	display/filter/pattern.c display/filter/pattern.h \
	display/filter/ranges.c display/filter/ranges.h \
	display/filter/syntax.c \
	display/filter/token.c display/filter/token.h \
	display/load/idmap.c display/load/idmap.h \
	display/load/kernel.c \
	display/load/load.c display/load/load.h \
	display/load/loader.c display/load/loader.h \
	display/load/log.c \
	display/load/losses.c \
	display/load/named.c display/load/named.h \
	display/load/stacks.c \
	display/load/threads.c \
	display/model/analysis.c display/model/analysis.h \
	display/model/calls.c display/model/calls.h \
	display/model/catalog.c display/model/catalog.h \
	display/model/changes.c display/model/changes.h \
	display/model/compilations.c display/model/compilations.h \
	display/model/condition.c display/model/condition.h \
	display/model/frames.c display/model/frames.h \
	display/model/interrupt.h \
	display/model/key.c display/model/key.h \
	display/model/marks.c display/model/marks.h \
	display/model/metric.c display/model/metric.h \
	display/model/phases.c display/model/phases.h \
	display/model/profile.c display/model/profile.h \
	display/model/query.c display/model/query.h \
	display/model/recorded.c display/model/recorded.h \
	display/model/roles.c display/model/roles.h \
	display/model/steady.c display/model/steady.h \
	display/model/tally.c display/model/tally.h \
	display/model/tree.c display/model/tree.h \
	display/model/view.c display/model/view.h \
	display/model/work.c display/model/work.h \
	display/render/csv.c \
	display/render/format.c display/render/format.h \
	display/render/json.c \
	display/render/layout.h \
	display/render/metrics.c \
	display/render/render.h \
	display/render/table.c display/render/table.h \
	display/render/text.c \
	display/report/callers.c \
	display/report/calltree.c \
	display/report/compilations.c \
	display/report/describe.c \
	display/report/fsingle.c \
	display/report/functions.c \
	display/report/gcevents.c \
	display/report/groups.c \
	display/report/header.c \
	display/report/history.c display/report/history.h \
	display/report/listing.c display/report/listing.h \
	display/report/lists.c \
	display/report/marks.c \
	display/report/objects.c \
	display/report/phases.c \
	display/report/tiers.c \
	display/report/verdict.c display/report/verdict.h \
	display/report/warmup.c \
	display/shell/command.c display/shell/command.h \
	display/shell/commands.c display/shell/commands.def \
	display/shell/complete.c display/shell/complete.h \
	display/shell/foreach.c \
	display/shell/help.c \
	display/shell/message.c display/shell/message.h \
	display/shell/output.c \
	display/shell/prompt.c \
	display/shell/script.c \
	display/shell/select.c \
	display/shell/settings.c \
	display/shell/shell.c display/shell/shell.h \
	display/shell/statement.c display/shell/statement.h

include display/symbol/local.mk

FILTER_GENERATED = display/filter/grammar.c display/filter/grammar.h display/filter/lexer.c
nodist_libmxdisplay_a_SOURCES = $(FILTER_GENERATED)
BUILT_SOURCES += $(FILTER_GENERATED)
CLEANFILES += $(FILTER_GENERATED)
EXTRA_DIST += display/filter/grammar.y display/filter/lexer.l

display/filter/grammar.c: $(srcdir)/display/filter/grammar.y
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(BISON) -Wall $(WERROR) --defines=$(@:.c=.h) -o $@ $<

display/filter/grammar.h: display/filter/grammar.c ;

display/filter/lexer.c: $(srcdir)/display/filter/lexer.l display/filter/grammar.h
	$(AM_V_GEN)$(FLEX) -o $@ $<
