# Additions to the lists of sources.
libmxdisplay_a_SOURCES += display/model/times.c display/model/times.h
