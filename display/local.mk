libmxdisplay_a_SOURCES = \
	display/display.c display/display.h

include display/symbol/local.mk
