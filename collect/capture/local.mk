libmxcollect_a_SOURCES += \
	collect/capture/attach.c collect/capture/attach.h \
	collect/capture/capture.c collect/capture/capture.h \
	collect/capture/interval.c collect/capture/interval.h \
	collect/capture/proc_poll.c collect/capture/proc_poll.h \
	collect/capture/sampler_choice.c collect/capture/sampler_choice.h
