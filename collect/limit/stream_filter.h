/* Reads the streams of an experiment, and replaces them with some of their records. */
#pragma once

#include "common/format/reader.h"
#include "common/format/stream.h"

typedef struct MxSieve MxSieve;

/** Takes one record, and may pass it on with the functions below. */
typedef void (*MxSieveFunc)(MxSieve *sieve, MxRecordKind kind, const void *record, void *context);

/** Works on the experiment at @directory, to which nothing else may write meanwhile. */
MxSieve *mx_sieve_new(const char *directory);

/** Frees @sieve. After the first failure, which this reports, it changed nothing more. */
bool mx_sieve_finish(MxSieve *sieve, GError **error);

bool mx_sieve_has_failed(const MxSieve *sieve);

/** Shows @visit the records of the stream at the relative @path. */
void mx_sieve_read(MxSieve *sieve, const char *path, MxSieveFunc visit, void *context);

/** Replaces that stream, in one step, with what @filter keeps. If that is nothing, removes it. */
void mx_sieve_filter(MxSieve *sieve, const char *path, MxSieveFunc filter, void *context);

void mx_sieve_keep(MxSieve *sieve, MxRecordKind kind, const void *record);

/**
 * For a timed record that says what holds from its time on. Keeps it if that is @time or later;
 * and of the earlier ones with the same @kind and @key, the last. A switch or a state moves to
 * @time.
 */
void mx_sieve_keep_state(MxSieve *sieve, MxRecordKind kind, const void *record, uint32_t key,
			 int64_t time);
