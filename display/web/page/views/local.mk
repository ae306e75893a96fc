libmxdisplay_a_SOURCES += \
	display/web/page/views/providers.c

WEB_JS += \
	display/web/page/views/registry.js
