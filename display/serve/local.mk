libmxdisplay_a_SOURCES += \
	display/serve/serve.c display/serve/serve.h
