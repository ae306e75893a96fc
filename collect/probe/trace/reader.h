/* The recorder's end of the pool. What it finds there is untrusted. */
#pragma once

#include <glib.h>

#include "collect/preload/buffer.h"

typedef struct MxPoolReader MxPoolReader;

/** @more is what follows a note of the kinds that have more. It lasts for the call. */
typedef void (*MxNoteFunc)(const MxAuthor *author, const MxNote *note, const void *more,
			   void *context);

/** Makes a pool that lasts as long as a process uses it. Free with mx_pool_reader_free(). */
MxPoolReader *mx_pool_reader_new(MxNoteFunc handle, void *context, GError **error);
void mx_pool_reader_free(MxPoolReader *reader);

MxPool *mx_pool_reader_pool(MxPoolReader *reader);

/** The `NAME=VALUE` by which programs find the pool. Free with g_free(). */
char *mx_pool_reader_setting(const MxPoolReader *reader);

/** Hands over the notes up to @horizon, which has passed, in the order of their times. */
void mx_pool_reader_drain(MxPoolReader *reader, int64_t horizon);

/** Takes back the pages of threads and images that are gone. */
void mx_pool_reader_sweep(MxPoolReader *reader);

/** Whether a program has overwritten notes. */
bool mx_pool_reader_saw_damage(const MxPoolReader *reader);
