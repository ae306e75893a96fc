/*
 * Stops threads with ptrace and lets them go on unaware. mx is a thread's tracer only from the
 * request until the stop, so between stops its signals, forks and execs never pass through mx, and
 * the kernel releases it if mx dies.
 */
#pragma once

#include <glib.h>

#include "collect/arch/x86_64/stopped.h"

typedef struct MxStops MxStops;

typedef struct {
	/** Called while @tid is stopped. Returns whether @resumed is to be called. */
	bool (*stopped)(pid_t pid, pid_t tid, const MxStopped *registers, void *context);
	/** Called once the thread is on its way again. */
	void (*resumed)(void *context);
	void *context;
} MxStopHandler;

/** Whether this user could stop and read the process @pid. Disturbs nothing. */
bool mx_stops_are_allowed(pid_t pid, GError **error);

/** Only the thread that creates it may use it. */
MxStops *mx_stops_new(void);

/**
 * Asks @tid to stop, and waits up to @patience for that. A stop that comes later raises SIGCHLD and
 * is left to mx_stops_serve(). Returns false if the thread may not be traced.
 */
bool mx_stops_request(MxStops *stops, pid_t pid, pid_t tid, int64_t patience,
		      const MxStopHandler *handler);

/** Releases the threads that have stopped by now. @handler may be NULL. */
void mx_stops_serve(MxStops *stops, const MxStopHandler *handler);

/** Waits a moment for all that were asked to stop, and releases them. */
void mx_stops_settle(MxStops *stops);

void mx_stops_free(MxStops *stops);
