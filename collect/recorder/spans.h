/* Records the spans of the processes that have any. Threads are matched by whoever reads them. */
#pragma once

#include "collect/recorder/process.h"

typedef struct MxSpans MxSpans;

MxSpans *mx_spans_new(MxRecording *recording);

/** Starts on the region @key of the file @fd, which must stay open. */
void mx_spans_follow(MxSpans *spans, int fd, uint64_t key);

/** Takes what has been written since the last call. */
void mx_spans_poll(MxSpans *spans);

/** Only a span that no pause touches is recorded. */
void mx_spans_set_paused(MxSpans *spans, bool paused);

/** Writes what is gathered, and lets go of the processes that are gone. */
void mx_spans_flush(MxSpans *spans);

/** Frees @spans. */
void mx_spans_finish(MxSpans *spans);
