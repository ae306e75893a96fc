libmxdisplay_a_SOURCES += \
	display/table/export/arguments.c display/table/export/arguments.h \
	display/table/export/export.h \
	display/table/export/firefox.c \
	display/table/export/firefox-tables.c display/table/export/firefox-tables.h \
	display/table/export/flamegraph.c \
	display/table/export/folded.c \
	display/table/export/metadata.c display/table/export/metadata.h \
	display/table/export/pprof.c \
	display/table/export/replace.c display/table/export/replace.h \
	display/table/export/speedscope.c \
	display/table/export/tracks.c display/table/export/tracks.h

EXPORT_GENERATED = display/table/export/pprof.pb-c.c display/table/export/pprof.pb-c.h \
	display/table/export/flamegraph.css.inc display/table/export/flamegraph.js.inc
nodist_libmxdisplay_a_SOURCES += $(EXPORT_GENERATED)
BUILT_SOURCES += $(EXPORT_GENERATED)
CLEANFILES += $(EXPORT_GENERATED)
EXTRA_DIST += display/table/export/pprof.proto display/table/export/flamegraph.css display/table/export/flamegraph.js

display/table/export/pprof.pb-c.c: $(srcdir)/display/table/export/pprof.proto
	$(AM_V_GEN)$(PROTOC_C) --proto_path=$(srcdir) --c_out=. $(srcdir)/display/table/export/pprof.proto

display/table/export/pprof.pb-c.h: display/table/export/pprof.pb-c.c ;

# The bytes of a file, for the initializer of an array.
EMBED = $(AM_V_GEN)$(MKDIR_P) $(@D) && od -An -v -td1 $< | sed 's/[0-9]\b/&,/g' >$@

display/table/export/flamegraph.css.inc: $(srcdir)/display/table/export/flamegraph.css
	$(EMBED)

display/table/export/flamegraph.js.inc: $(srcdir)/display/table/export/flamegraph.js
	$(EMBED)
