libmxdisplay_a_SOURCES += \
	display/filter/evaluate.c \
	display/filter/expression.h \
	display/filter/operators.c \
	display/filter/pattern.c display/filter/pattern.h \
	display/filter/syntax.c \
	display/filter/token.h

FILTER_GENERATED = display/filter/grammar.c display/filter/grammar.h display/filter/lexer.c
nodist_libmxdisplay_a_SOURCES += $(FILTER_GENERATED)
BUILT_SOURCES += $(FILTER_GENERATED)
CLEANFILES += $(FILTER_GENERATED)
EXTRA_DIST += display/filter/grammar.y display/filter/lexer.l

display/filter/grammar.c: $(srcdir)/display/filter/grammar.y
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(BISON) -Wall $(WERROR) --defines=$(@:.c=.h) -o $@ $<

display/filter/grammar.h: display/filter/grammar.c ;

display/filter/lexer.c: $(srcdir)/display/filter/lexer.l display/filter/grammar.h
	$(AM_V_GEN)$(FLEX) -o $@ $<
