/* Reads the streams of an experiment, and replaces them with some of their records. */
#pragma once

#include "common/format/reader.h"
#include "common/format/stream.h"

typedef struct MxRewriter MxRewriter;

/** Takes one record, and may pass it on with the functions below. */
typedef void (*MxRewriterFunc)(MxRewriter *rewriter, MxRecordKind kind, const void *record,
			       void *context);

/** Works on the experiment at @directory, to which nothing else may write meanwhile. */
MxRewriter *mx_rewriter_new(const char *directory);

/** Frees @rewriter. After the first failure, which this reports, it changed nothing more. */
bool mx_rewriter_finish(MxRewriter *rewriter, GError **error);

bool mx_rewriter_has_failed(const MxRewriter *rewriter);

/** Shows @visit the records of the stream at the relative @path. */
void mx_rewriter_read(MxRewriter *rewriter, const char *path, MxRewriterFunc visit, void *context);

/** Replaces that stream, in one step, with what @filter keeps. If that is nothing, removes it. */
void mx_rewriter_filter(MxRewriter *rewriter, const char *path, MxRewriterFunc filter,
			void *context);

void mx_rewriter_keep(MxRewriter *rewriter, MxRecordKind kind, const void *record);

/**
 * For a timed record that says what holds from its time on. Keeps it if that is @time or later;
 * and of the earlier ones with the same @kind and @key, the last. A switch or a state moves to
 * @time.
 */
void mx_rewriter_keep_state(MxRewriter *rewriter, MxRecordKind kind, const void *record,
			    uint32_t key, int64_t time);
