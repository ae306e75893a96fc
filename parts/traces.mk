libmxcollect_a_SOURCES += collect/walk/variables.c collect/walk/variables.h
