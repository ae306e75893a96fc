/* The recorder's end of the buffer. What it finds there is untrusted. */
#pragma once

#include <glib.h>

#include "collect/preload/buffer.h"

typedef struct MxBufferReader MxBufferReader;

/** @more is what follows a message of the kinds that have more. It lasts for the call. */
typedef void (*MxMessageFunc)(const MxSender *sender, const MxMessage *message, const void *more,
			      void *context);

/** Makes a buffer that lasts as long as a process uses it. Free with mx_buffer_reader_free(). */
MxBufferReader *mx_buffer_reader_new(MxMessageFunc handle, void *context, GError **error);
void mx_buffer_reader_free(MxBufferReader *reader);

MxTraceBuffer *mx_buffer_reader_buffer(MxBufferReader *reader);

/** The `NAME=VALUE` by which programs find the buffer. Free with g_free(). */
char *mx_buffer_reader_setting(const MxBufferReader *reader);

/** Hands over the messages up to @horizon, which has passed, in the order of their times. */
void mx_buffer_reader_drain(MxBufferReader *reader, int64_t horizon);

/** Takes back the pages of threads and images that are gone. */
void mx_buffer_reader_sweep(MxBufferReader *reader);

/** Whether a program has overwritten messages. */
bool mx_buffer_reader_saw_damage(const MxBufferReader *reader);
