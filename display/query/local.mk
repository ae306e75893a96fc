libmxdisplay_a_SOURCES += \
	display/query/align.c display/query/align.h \
	display/query/align-threads.c \
	display/query/analysis.c display/query/analysis.h \
	display/query/analysis-metrics.c \
	display/query/calls.c display/query/calls.h \
	display/query/condition.c display/query/condition.h \
	display/query/empty.c display/query/empty.h \
	display/query/flat.c display/query/flat.h \
	display/query/formula.c display/query/formula.h \
	display/query/formula-syntax.c display/query/formula-syntax.h \
	display/query/fragment.c display/query/fragment.h \
	display/query/invert.c display/query/invert.h \
	display/query/marks.c display/query/marks.h \
	display/query/metric.c display/query/metric.h \
	display/query/place.c display/query/place.h \
	display/query/query.c display/query/query.h \
	display/query/query-cpu.c \
	display/query/ratios.c display/query/ratios.h \
	display/query/scan.c display/query/scan.h \
	display/query/sides.c display/query/sides.h \
	display/query/sources.c display/query/sources.h \
	display/query/spans.c display/query/spans.h \
	display/query/tally.c display/query/tally.h \
	display/query/times.c display/query/times.h \
	display/query/versions.c display/query/versions.h \
	display/query/view.c display/query/view.h \
	display/query/visibility.c display/query/visibility.h

FORMULA_GENERATED = display/query/formula-grammar.c display/query/formula-grammar.h
nodist_libmxdisplay_a_SOURCES += $(FORMULA_GENERATED)
BUILT_SOURCES += $(FORMULA_GENERATED)
CLEANFILES += $(FORMULA_GENERATED)
EXTRA_DIST += display/query/formula-grammar.y

display/query/formula-grammar.c: $(srcdir)/display/query/formula-grammar.y
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(BISON) -Wall $(WERROR) --defines=$(@:.c=.h) -o $@ $<

display/query/formula-grammar.h: display/query/formula-grammar.c ;
