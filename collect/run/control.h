/*
 * The recorder's end of the API in collect/api. Requests are appended to a file in memory, which is
 * mx's standard input, so that a descendant finds it in /proc without inheriting anything. Spans
 * are written to another, which is its standard output.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/** Starts as zeros, which is closed. */
typedef struct {
	int64_t served; /* the offset of the next request */
	bool has_span_file;
} MxControl;

typedef struct {
	void (*pause)(bool paused, void *context);
	/** @time is the caller's, by CLOCK_MONOTONIC. */
	void (*mark)(const char *text, int64_t time, void *context);
	/** A process will write spans to the region @key of @fd, which is -1 if there is no file.
	 */
	void (*spans)(int fd, uint64_t key, void *context);
	void *context;
} MxControlHandler;

/** With @has_program, mx has given up its standard output, and takes spans. */
bool mx_control_open(MxControl *control, bool has_program, GError **error);

/** Hands the waiting requests to @handler, and then tells their senders. True if more wait. */
bool mx_control_serve(MxControl *control, const MxControlHandler *handler);

/** Serves the last requests. Later calls find no recorder. */
void mx_control_close(MxControl *control, const MxControlHandler *handler);
