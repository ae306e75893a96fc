/*
 * Writes the calling thread's messages. Nothing here waits, is a cancellation point or changes
 * errno, and all may be called from a signal handler. The session must have a buffer.
 */
#pragma once

#include "collect/preload/session.h"

/** Messages an event that has no stack. */
void mx_message_send_plain(MxMessageKind kind, uint64_t object);

/**
 * Tells the recorder of the stack that called the library, and returns its hash, or 0. If it
 * @may_copy, that has Java frames, which cost the recorder a walk, as long as it keeps up.
 */
uint64_t mx_message_send_stack(bool may_copy);

/** Adds @message, whose time it sets. */
void mx_message_send(MxMessage message);

/** Whether the recorder has been told what @hash means. */
bool mx_message_was_sent(uint64_t hash);

/** Writes a name of at most PATH_MAX bytes to @text, and returns its length, or 0. */
typedef size_t (*MxNameFunc)(char *text, const void *context);

/** Tells the recorder a name, by @hash or with 0 by one of its text. Returns that, or 0. */
uint64_t mx_message_send_name(uint64_t hash, MxNameFunc write_name, const void *context);

static inline uint64_t mx_hash_add(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
	return hash ^ hash >> 29;
}
