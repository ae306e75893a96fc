libmxdisplay_a_SOURCES += display/symbol/module.h display/symbol/java.h
