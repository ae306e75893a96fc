libmxdisplay_a_SOURCES += \
	display/compare/align.c display/compare/align.h \
	display/compare/align-threads.c \
	display/compare/assert.c \
	display/compare/claim.c display/compare/claim.h \
	display/compare/columns.c display/compare/columns.h \
	display/compare/commands.c \
	display/compare/formula.c display/compare/formula.h \
	display/compare/formula-syntax.c display/compare/formula-syntax.h \
	display/compare/noise.c display/compare/noise.h \
	display/compare/ratios.c display/compare/ratios.h \
	display/compare/sides.c display/compare/sides.h \
	display/compare/value.c display/compare/value.h

FORMULA_GENERATED = display/compare/formula-grammar.c display/compare/formula-grammar.h
nodist_libmxdisplay_a_SOURCES += $(FORMULA_GENERATED)
BUILT_SOURCES += $(FORMULA_GENERATED)
CLEANFILES += $(FORMULA_GENERATED)
EXTRA_DIST += display/compare/formula-grammar.y

display/compare/formula-grammar.c: $(srcdir)/display/compare/formula-grammar.y
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(BISON) -Wall $(WERROR) --defines=$(@:.c=.h) -o $@ $<

display/compare/formula-grammar.h: display/compare/formula-grammar.c ;
