libmxdisplay_a_SOURCES += \
	display/export/command.c \
	display/export/export.h \
	display/export/firefox.c \
	display/export/firefox-markers.c display/export/firefox-markers.h \
	display/export/firefox-tables.c display/export/firefox-tables.h \
	display/export/flamegraph.c \
	display/export/flames.c display/export/flames.h \
	display/export/folded.c \
	display/export/json.c display/export/json.h \
	display/export/pprof.c \
	display/export/pprof-stream.c display/export/pprof-stream.h \
	display/export/replace.c display/export/replace.h \
	display/export/speedscope.c \
	display/export/subject.c display/export/subject.h \
	display/export/tracks.c display/export/tracks.h

EXPORT_GENERATED = display/export/pprof.pb-c.c display/export/pprof.pb-c.h \
	display/export/flamegraph.css.inc display/export/flamegraph.js.inc
nodist_libmxdisplay_a_SOURCES += $(EXPORT_GENERATED)
BUILT_SOURCES += $(EXPORT_GENERATED)
CLEANFILES += $(EXPORT_GENERATED)
EXTRA_DIST += display/export/pprof.proto display/export/flamegraph.css display/export/flamegraph.js

display/export/pprof.pb-c.c: $(srcdir)/display/export/pprof.proto
	$(AM_V_GEN)$(PROTOC_C) --proto_path=$(srcdir) --c_out=. $(srcdir)/display/export/pprof.proto

display/export/pprof.pb-c.h: display/export/pprof.pb-c.c ;

# The bytes of a file, for the initializer of an array.
EMBED = $(AM_V_GEN)$(MKDIR_P) $(@D) && od -An -v -td1 $< | sed 's/[0-9]\b/&,/g' >$@

display/export/flamegraph.css.inc: $(srcdir)/display/export/flamegraph.css
	$(EMBED)

display/export/flamegraph.js.inc: $(srcdir)/display/export/flamegraph.js
	$(EMBED)
