libmxdisplay_a_SOURCES += \
	display/serve/access.c display/serve/access.h \
	display/serve/body.c display/serve/body.h \
	display/serve/http.c display/serve/http.h \
	display/serve/index.c display/serve/index.h \
	display/serve/length.c display/serve/length.h \
	display/serve/listing.c display/serve/listing.h \
	display/serve/opened.c display/serve/opened.h \
	display/serve/options.c display/serve/options.h \
	display/serve/routes.c display/serve/routes.h \
	display/serve/serve.c display/serve/serve.h \
	display/serve/shelf.c display/serve/shelf.h \
	display/serve/upload.c display/serve/upload.h \
	display/serve/viewing.c display/serve/viewing.h \
	display/serve/worker.c display/serve/worker.h

INDEX_JS = \
	display/serve/page/index.js \
	display/serve/page/server.js \
	display/serve/page/table.js \
	display/serve/page/uploads.js
INDEX_GENERATED = display/serve/index.js.inc display/serve/index.css.inc
nodist_libmxdisplay_a_SOURCES += $(INDEX_GENERATED)
BUILT_SOURCES += $(INDEX_GENERATED)
CLEANFILES += $(INDEX_GENERATED) display/serve/index.js display/serve/index.css
EXTRA_DIST += $(INDEX_JS) display/serve/page/index.css display/serve/page/.eslintrc.json

INDEX_MODULES = $(INDEX_JS) display/web/page/dom.js display/web/page/format.js \
	display/web/page/theme.js

display/serve/index.js: display/web/page/loader.js $(INDEX_MODULES)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && (cd $(srcdir) && cat display/web/page/loader.js && \
		for file in $(INDEX_MODULES); do \
			echo "defineModule('$$file', (require, module) => {" && cat $$file && echo '});' || exit; \
		done && echo "loadModule('display/serve/page/index.js');") >$@

display/serve/index.css: $(srcdir)/display/web/page/theme.css $(srcdir)/display/serve/page/index.css
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cat $^ >$@

display/serve/index.js.inc: display/serve/index.js
	$(EMBED)

display/serve/index.css.inc: display/serve/index.css
	$(EMBED)
