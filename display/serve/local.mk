libmxdisplay_a_SOURCES += \
	display/serve/access.c display/serve/access.h \
	display/serve/api.c display/serve/api.h \
	display/serve/directory.c display/serve/directory.h \
	display/serve/http.c display/serve/http.h \
	display/serve/list.c display/serve/list.h \
	display/serve/options.c display/serve/options.h \
	display/serve/routes.c display/serve/routes.h \
	display/serve/serve.c display/serve/serve.h \
	display/serve/upload.c display/serve/upload.h \
	display/serve/worker.c display/serve/worker.h

INDEX_GENERATED = display/serve/index.js.inc display/serve/index.css.inc
nodist_libmxdisplay_a_SOURCES += $(INDEX_GENERATED)
BUILT_SOURCES += $(INDEX_GENERATED)
CLEANFILES += $(INDEX_GENERATED) display/serve/index.js display/serve/index.css
EXTRA_DIST += display/serve/page

display/serve/index.js: display/web/page/loader.js display/web/page/dom.js display/web/page/format.js \
		display/web/page/theme.js $(srcdir)/display/serve/page/*.js
	$(AM_V_GEN)main=display/serve/page/index.js && $(BUNDLE_JS)

display/serve/index.css: display/web/page/theme.css display/serve/page/index.css
	$(BUNDLE_CSS)

display/serve/index.js.inc: display/serve/index.js
	$(EMBED)

display/serve/index.css.inc: display/serve/index.css
	$(EMBED)
