/* Follows a file that a JIT is writing, and hands what is new in it to a parser. */
#pragma once

#include <glib.h>
#include <sys/stat.h>

#include "collect/walk/jit/entry.h"

#define MX_JIT_MAX_FILE_BYTES (INT64_C(4) << 30)

typedef struct {
	int fd;
	struct stat status; /* when it was last looked at */
	MxJitParseFunc parse;
	MxJitParser parser;
	int64_t offset;   /* of the first byte that is not parsed */
	int64_t seen;     /* of the first that is not read */
	uint8_t last[64]; /* the bytes before @seen, which tell if the file has been started anew */
	size_t last_size;
} MxJitTail;

/** Takes over @fd. Free with mx_jit_tail_free(). */
MxJitTail *mx_jit_tail_new(int fd, MxJitParseFunc parse, MxJitEntryFunc handle, void *context);
void mx_jit_tail_free(MxJitTail *tail);

/** Passes over what the file holds now. */
void mx_jit_tail_skip(MxJitTail *tail);

/** Parses about @budget new bytes at most. Returns whether that was all there is. */
bool mx_jit_tail_read(MxJitTail *tail, int64_t budget);
