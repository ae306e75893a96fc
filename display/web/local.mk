libmxdisplay_a_SOURCES += \
	display/web/about.c \
	display/web/charts.c \
	display/web/classes.c display/web/classes.h \
	display/web/coarse.c \
	display/web/column.c display/web/column.h \
	display/web/embed.c \
	display/web/json-set.c display/web/json-set.h \
	display/web/listing.c display/web/listing.h \
	display/web/listings.c \
	display/web/markers.c \
	display/web/overviews.c \
	display/web/page.c \
	display/web/report.c \
	display/web/request.c display/web/request.h \
	display/web/resources.c \
	display/web/stack-sets.c display/web/stack-sets.h \
	display/web/stacks.c \
	display/web/tiers.c display/web/tiers.h \
	display/web/track-writer.c display/web/track-writer.h \
	display/web/tracks.c \
	display/web/trees.c \
	display/web/web.c display/web/web.h

WEB_JS = $(srcdir)/display/web/page/*.js $(srcdir)/display/web/page/*/*.js
WEB_CSS = display/web/page/theme.css display/web/page/frame.css \
	display/web/page/timeline/timeline.css \
	display/web/page/views/charts.css display/web/page/views/tables.css

WEB_GENERATED = display/web/page.js.inc display/web/page.css.inc
nodist_libmxdisplay_a_SOURCES += $(WEB_GENERATED)
BUILT_SOURCES += $(WEB_GENERATED)
CLEANFILES += $(WEB_GENERATED) display/web/page.js display/web/page.css
EXTRA_DIST += display/web/page
# Or make would take the folder for the program of page.c.
display/web/page: ;

# Joins the loader and the modules that are the prerequisites, and starts the module $$main.
BUNDLE_JS = $(MKDIR_P) $(@D) && (cat $(srcdir)/display/web/page/loader.js && \
	for file in $^; do \
		case $$file in */loader.js | */types.js) continue ;; esac; \
		echo "defineModule('$$(realpath -s --relative-to=$(srcdir) $$file)', (require, module) => {" && \
		cat $$file && echo '});' || exit; \
	done && echo "loadModule('$$main');") >$@
BUNDLE_CSS = $(AM_V_GEN)$(MKDIR_P) $(@D) && cat $^ >$@

display/web/page.js: $(WEB_JS)
	$(AM_V_GEN)main=display/web/page/main.js && $(BUNDLE_JS)

display/web/page.css: $(WEB_CSS)
	$(BUNDLE_CSS)

display/web/page.js.inc: display/web/page.js
	$(EMBED)

display/web/page.css.inc: display/web/page.css
	$(EMBED)
