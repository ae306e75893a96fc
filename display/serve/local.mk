libmxdisplay_a_SOURCES += \
	display/serve/access.c display/serve/access.h \
	display/serve/api.c display/serve/api.h \
	display/serve/api-workers.c display/serve/api-workers.h \
	display/serve/directory.c display/serve/directory.h \
	display/serve/http.c display/serve/http.h \
	display/serve/index.c display/serve/index.h \
	display/serve/length.c display/serve/length.h \
	display/serve/list.c display/serve/list.h \
	display/serve/options.c display/serve/options.h \
	display/serve/routes.c display/serve/routes.h \
	display/serve/serve.c display/serve/serve.h \
	display/serve/upload.c display/serve/upload.h \
	display/serve/worker.c display/serve/worker.h

INDEX_JS = \
	display/serve/page/server.js \
	display/serve/page/table.js \
	display/serve/page/uploads.js \
	display/serve/page/index.js
INDEX_GENERATED = display/serve/index.js.inc display/serve/index.css.inc
nodist_libmxdisplay_a_SOURCES += $(INDEX_GENERATED)
BUILT_SOURCES += $(INDEX_GENERATED)
CLEANFILES += $(INDEX_GENERATED) display/serve/index.js display/serve/index.css
EXTRA_DIST += $(INDEX_JS) display/serve/page/index.css display/serve/page/.eslintrc.json

INDEX_MODULES = display/web/page/dom.js display/web/page/format.js display/web/page/theme.js $(INDEX_JS)

display/serve/index.js: display/web/page/loader.js $(INDEX_MODULES)
	$(AM_V_GEN)modules='$(INDEX_MODULES)' && $(BUNDLE_JS)

display/serve/index.css: display/web/page/theme.css display/serve/page/index.css
	$(BUNDLE_CSS)

display/serve/index.js.inc: display/serve/index.js
	$(EMBED)

display/serve/index.css.inc: display/serve/index.css
	$(EMBED)
