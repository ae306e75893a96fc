mx_SOURCES += completion/display.c completion/display.h

# bash-completion loads the file that is named after the command.
completiondir = $(datadir)/bash-completion/completions
nodist_completion_DATA = completion/mx
CLEANFILES += completion/mx
EXTRA_DIST += completion/mx.bash

completion/mx: $(srcdir)/completion/mx.bash
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cat $< >$@
