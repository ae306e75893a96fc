/*
 * Stops a thread with ptrace for its registers. mx is its tracer only from the request until the
 * stop, so its signals, forks and execs never pass through mx, and the kernel releases it if mx
 * dies. A stop cuts a system call short, so the thread must be known to stand in user mode.
 */
#pragma once

#include <glib.h>

#include "collect/arch/arch.h"

typedef struct {
	pid_t tid;
	int signal; /* that it was about to take, or 0 */
	MxStopped registers;
} MxStop;

/** Whether this user could stop and read the process @pid. Disturbs nothing. */
bool mx_stops_are_allowed(pid_t pid, GError **error);

/**
 * Makes the calling thread the tracer of @tid, until a stop has ended or the caller exits. False if
 * @tid is gone, or with errno EPERM if it may not be traced.
 */
bool mx_stop_prepare(pid_t tid);

/** Waits until @tid has stopped. False if it is gone. */
bool mx_stop_begin(MxStop *stop, pid_t pid, pid_t tid);

void mx_stop_end(MxStop *stop, pid_t pid);
