/* Follows the file in which a JVM's compilers say what they inline, for `-j inlining`. */
#pragma once

#include "common/format/stream.h"

typedef struct MxInliningLog MxInliningLog;

/** Makes the temporary file. It keeps no descriptor until it is first read. */
MxInliningLog *mx_inlining_log_new(GError **error);

/** The option that makes a JVM write to it. Free with g_free(). */
char *mx_inlining_log_option(const MxInliningLog *log);

/** Adds what C2 has refused since the last call to @events, as of @time. */
void mx_inlining_log_read(MxInliningLog *log, MxStream *events, int64_t time);

void mx_inlining_log_free(MxInliningLog *log);

/**
 * Takes one @line, which it changes. True if that is a refusal, whose texts last until the next.
 * @compilers, from mx_inlining_compilers_new(), has what each thread is at.
 */
bool mx_inlining_parse(GHashTable *compilers, char *line, MxRefusalRecord *refusal);

GHashTable *mx_inlining_compilers_new(void);
