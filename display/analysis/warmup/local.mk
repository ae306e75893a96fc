libmxdisplay_a_SOURCES += \
	display/analysis/warmup/advice.c display/analysis/warmup/advice.h \
	display/analysis/warmup/causes.c display/analysis/warmup/causes.h \
	display/analysis/warmup/commentary.c display/analysis/warmup/commentary.h \
	display/analysis/warmup/inlining.c display/analysis/warmup/inlining.h \
	display/analysis/warmup/late.c display/analysis/warmup/late.h \
	display/analysis/warmup/plateau.c display/analysis/warmup/plateau.h \
	display/analysis/warmup/runs.c display/analysis/warmup/runs.h \
	display/analysis/warmup/safepoints.c display/analysis/warmup/safepoints.h \
	display/analysis/warmup/segments.c display/analysis/warmup/segments.h \
	display/analysis/warmup/speed.c display/analysis/warmup/speed.h \
	display/analysis/warmup/standing.c display/analysis/warmup/standing.h \
	display/analysis/warmup/steady.c display/analysis/warmup/steady.h
