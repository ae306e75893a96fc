/* A perf clock of one thread, which runs while that is on one CPU, and stops after a sample. */
#pragma once

#include "collect/capture/readers/reader.h"

typedef struct {
	int fd;
	uint64_t id;       /* that its samples give as their source */
	uint64_t settings; /* how often it has been set */
	bool is_set;
	bool has_shot; /* the kernel switches it off after its next sample */
	int64_t delay; /* after which it is due, and due again if the kernel drops that sample */
} MxThreadClock;

#define MX_THREAD_CLOCK_INIT ((MxThreadClock){ .fd = -1 })

/** Opens it unless it is open. Its samples go to the ring of @reader, and start with its count. */
bool mx_thread_clock_open(MxThreadClock *clock, const MxCpuReader *reader, pid_t tid);
void mx_thread_clock_close(MxThreadClock *clock);

void mx_thread_clock_set(MxThreadClock *clock, int64_t delay);
void mx_thread_clock_stop(MxThreadClock *clock);

/** For how long it has run since it was set. */
int64_t mx_thread_clock_read(const MxThreadClock *clock);
