libmxdisplay_a_SOURCES += \
	display/web/lister.c \
	display/web/lister.h \
	display/web/listings.c display/web/listings.h \
	display/web/overviews.c \
	display/web/page/views/providers.c \
	display/web/pool.c \
	display/web/pool.h \
	display/web/report.c \
	display/web/resources.c \
	display/web/stack-sets.c \
	display/web/stack-sets.h \
	display/web/views.h

WEB_JS += \
	display/web/page/views/baseline.js \
	display/web/page/views/branch.js \
	display/web/page/views/callers.js \
	display/web/page/views/cards.js \
	display/web/page/views/census.js \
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
	display/web/page/views/stack-sets.js \
	display/web/page/views/summary.js \
	display/web/page/views/syntax.js \
	display/web/page/views/table.js \
	display/web/page/views/tip.js \
	display/web/page/views/topology.js \
	display/web/page/views/trees.js \
	display/web/page/views/warmup-chart.js \
	display/web/page/views/warmup-data.js \
	display/web/page/views/warmup.js

WEB_CSS += \
	display/web/page/views/charts.css \
	display/web/page/views/tables.css
