# The program says which pages there are, so Automake's lists can't name them.
EXTRA_DIST += man/make-commands man/make-pages man/mx.h2m man/mx-display.h2m
noinst_DATA = man/pages/made
TOP_DOCS = README.md CONTRIBUTING.md NEWS

man/pages/made: mx$(EXEEXT) $(srcdir)/man/make-pages $(srcdir)/man/mx.h2m $(srcdir)/man/mx-display.h2m
	$(AM_V_GEN)HELP2MAN="$(HELP2MAN)" DOCDIR="$(docdir)" \
		"$(srcdir)/man/make-pages" mx$(EXEEXT) $(@D) && touch $@

install-data-local: man/pages/made
	$(MKDIR_P) "$(DESTDIR)$(mandir)/man1" "$(DESTDIR)$(docdir)"
	$(INSTALL_DATA) man/pages/*.1 "$(DESTDIR)$(mandir)/man1"
	for file in $(TOP_DOCS); do $(INSTALL_DATA) "$(srcdir)/$$file" "$(DESTDIR)$(docdir)"; done
	cd "$(srcdir)" && find docs -type f -exec install -D -m 644 {} "$(DESTDIR)$(docdir)/{}" ';'

uninstall-local: man/pages/made
	for page in man/pages/*.1; do rm -f "$(DESTDIR)$(mandir)/man1/$${page##*/}"; done
	cd "$(srcdir)" && find $(TOP_DOCS) docs -type f -exec rm -f "$(DESTDIR)$(docdir)/{}" ';'
	-find "$(DESTDIR)$(docdir)" "$(DESTDIR)$(pkgdatadir)" -type d -empty -delete 2>/dev/null

clean-local:
	rm -rf man/pages
