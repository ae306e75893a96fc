libmxcollect_a_SOURCES = \
	collect/collect.c collect/collect.h
