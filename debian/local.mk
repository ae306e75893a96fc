EXTRA_DIST += debian/changelog debian/control debian/copyright debian/rules debian/source/format

# The whole suite needs runtimes and minutes. This part shows that the tarball has what tests use.
AM_DISTCHECK_CONFIGURE_FLAGS = --enable-werror MX_TEST_PARTS='unit/common format/ display/reports'

# What running the Python tests leaves beside them is not source.
dist-hook:
	find "$(distdir)" -name __pycache__ -prune -exec rm -rf {} +

# Builds the Debian package from the tarball, and leaves it in the build directory.
.PHONY: deb
deb: dist
	rm -rf deb && mkdir deb && tar -xzf $(distdir).tar.gz -C deb
	cd deb/$(distdir) && MAKEFLAGS= dpkg-buildpackage --build=binary --no-sign $(DEBFLAGS)
	mv deb/*.deb . && rm -rf deb
