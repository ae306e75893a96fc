/* The experiment's log stream, and the warnings that the user is shown at the end. */
#pragma once

#include "common/format/stream.h"

typedef struct {
	MxStream *stream;
	GPtrArray *warnings; /* distinct texts */
	int64_t time;        /* given to notes */
} MxLog;

void mx_log_init(MxLog *log, MxWriter *writer);
void mx_log_clear(MxLog *log);

/** A mark also ends a period. */
void mx_log_mark(MxLog *log, int64_t time, const char *text);

/** Adds a mark, or without a @text the end, to the log of an @experiment that is being recorded. */
bool mx_log_append_to(const char *experiment, int64_t time, const char *text, GError **error);

/** Adds a line about @process, or with 0 about all, to what `header` shows. */
void mx_log_add(MxLog *log, bool warning, unsigned process, const char *format, ...)
	G_GNUC_PRINTF(4, 5);
#define mx_log_note(log, ...) mx_log_add(log, false, __VA_ARGS__)
#define mx_log_warn(log, ...) mx_log_add(log, true, __VA_ARGS__)

/** A note about the whole experiment that readers act on. */
void mx_log_note_topic(MxLog *log, MxNoteTopic topic, const char *text);
