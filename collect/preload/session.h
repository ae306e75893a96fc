/*
 * The library's tie to the recorder. It has no caller to keep state for it, so unlike the rest of
 * mx it has variables of its own.
 */
#pragma once

#include "collect/preload/buffer.h"

#define MX_SENT_SETS 8192
#define MX_SENT_WAYS 8
#define MX_DESCRIPTOR_SLOTS 1024

/** The kernel zeroes this in a child, however it was forked. */
typedef struct {
	_Atomic int64_t start;
	int32_t pid;
	bool is_foreign;
	_Alignas(64) _Atomic uint64_t
		sent[MX_SENT_SETS][MX_SENT_WAYS];      /* hashes that the recorder knows */
	_Atomic uint32_t changes[MX_DESCRIPTOR_SLOTS]; /* of what descriptors refer to */
} MxImageState;

typedef struct {
	MxTraceBuffer *buffer; /* NULL if there is no recorder */
	MxImageState *image;
	atomic_bool has_begun;
} MxSession;

extern MxSession mx_session;

/** Other libraries may call before this one's constructor has run. */
void mx_session_begin(void);

/** Makes the image's state that of this process. False if the recorder can't follow it. */
bool mx_session_claim_image(void);

static inline bool mx_session_wants(MxWant want)
{
	if (!mx_session.has_begun)
		mx_session_begin();
	return mx_session.buffer && (mx_session.buffer->wanted & want);
}
