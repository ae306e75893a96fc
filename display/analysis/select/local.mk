libmxdisplay_a_SOURCES += \
	display/analysis/select/filter.c display/analysis/select/filter.h \
	display/analysis/select/names.c display/analysis/select/names.h \
	display/analysis/select/ranges.c display/analysis/select/ranges.h \
	display/analysis/select/spans.c display/analysis/select/spans.h \
	display/analysis/select/times.c display/analysis/select/times.h \
	display/analysis/select/tokens.c display/analysis/select/tokens.h
