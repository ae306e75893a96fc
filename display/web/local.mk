libmxdisplay_a_SOURCES += \
	display/web/about.c \
	display/web/charts.c \
	display/web/classes.c display/web/classes.h \
	display/web/column.c display/web/column.h \
	display/web/embed.c display/web/embed.h \
	display/web/json-set.c display/web/json-set.h \
	display/web/listing.c display/web/listing.h \
	display/web/listings.c display/web/listings.h \
	display/web/markers.c \
	display/web/overviews.c \
	display/web/page.c display/web/page.h \
	display/web/provider.h \
	display/web/report.c display/web/report.h \
	display/web/request.c \
	display/web/resources.c \
	display/web/stack-sets.c display/web/stack-sets.h \
	display/web/stacks.c display/web/stacks.h \
	display/web/state.h \
	display/web/tracks.c \
	display/web/trees.c \
	display/web/web.c display/web/web.h

WEB_JS = \
	display/web/page/address.js \
	display/web/page/colours.js \
	display/web/page/columns.js \
	display/web/page/controls.js \
	display/web/page/dom.js \
	display/web/page/embedded.js \
	display/web/page/format.js \
	display/web/page/header.js \
	display/web/page/keys.js \
	display/web/page/panes.js \
	display/web/page/selection.js \
	display/web/page/served.js \
	display/web/page/theme.js \
	display/web/page/tooltip.js \
	display/web/page/tracks.js \
	display/web/page/trees.js \
	display/web/page/timeline/activity.js \
	display/web/page/timeline/axis.js \
	display/web/page/timeline/bins.js \
	display/web/page/timeline/gestures.js \
	display/web/page/timeline/lanes.js \
	display/web/page/timeline/layers.js \
	display/web/page/timeline/markers.js \
	display/web/page/timeline/platform.js \
	display/web/page/timeline/rows.js \
	display/web/page/timeline/spans.js \
	display/web/page/timeline/timeline.js \
	display/web/page/timeline/tips.js \
	display/web/page/views/baseline.js \
	display/web/page/views/branch.js \
	display/web/page/views/callers.js \
	display/web/page/views/cards.js \
	display/web/page/views/changes.js \
	display/web/page/views/code.js \
	display/web/page/views/columns.js \
	display/web/page/views/compare.js \
	display/web/page/views/controls.js \
	display/web/page/views/curves.js \
	display/web/page/views/flame.js \
	display/web/page/views/flames.js \
	display/web/page/views/focus.js \
	display/web/page/views/functions.js \
	display/web/page/views/graph-layout.js \
	display/web/page/views/graph-paint.js \
	display/web/page/views/graph.js \
	display/web/page/views/listing.js \
	display/web/page/views/measure.js \
	display/web/page/views/outline.js \
	display/web/page/views/palette.js \
	display/web/page/views/picker.js \
	display/web/page/views/platform.js \
	display/web/page/views/registry.js \
	display/web/page/views/samples.js \
	display/web/page/views/stack-sets.js \
	display/web/page/views/summary-data.js \
	display/web/page/views/summary.js \
	display/web/page/views/syntax.js \
	display/web/page/views/table.js \
	display/web/page/views/tip.js \
	display/web/page/views/topology.js \
	display/web/page/views/trees.js \
	display/web/page/views/warmup-chart.js \
	display/web/page/views/warmup-data.js \
	display/web/page/views/warmup.js
WEB_CSS = \
	display/web/page/theme.css \
	display/web/page/frame.css \
	display/web/page/timeline/timeline.css \
	display/web/page/views/charts.css \
	display/web/page/views/tables.css

WEB_GENERATED = display/web/page.js.inc display/web/page.css.inc
nodist_libmxdisplay_a_SOURCES += $(WEB_GENERATED)
BUILT_SOURCES += $(WEB_GENERATED)
CLEANFILES += $(WEB_GENERATED) display/web/page.js display/web/page.css
EXTRA_DIST += $(WEB_JS) $(WEB_CSS) display/web/page/loader.js display/web/page/main.js \
	display/web/page/types.js display/web/page/timeline/types.js

# Joins the loader, which is the first prerequisite, and the $$modules. The last one starts.
BUNDLE_JS = $(MKDIR_P) $(@D) && (cat $< && \
	cd $(srcdir) && for file in $$modules; do \
		echo "defineModule('$$file', (require, module) => {" && cat $$file && echo '});' || exit; \
	done && echo "loadModule('$$file');") >$@
BUNDLE_CSS = $(AM_V_GEN)$(MKDIR_P) $(@D) && cat $^ >$@

display/web/page.js: display/web/page/loader.js $(WEB_JS) display/web/page/main.js
	$(AM_V_GEN)modules='$(WEB_JS) display/web/page/main.js' && $(BUNDLE_JS)

display/web/page.css: $(WEB_CSS)
	$(BUNDLE_CSS)

display/web/page.js.inc: display/web/page.js
	$(EMBED)

display/web/page.css.inc: display/web/page.css
	$(EMBED)

EXTRA_DIST += display/web/page/.eslintrc.json
