/*
 * Random bytes would not get past a checksum, or look like a JVM. So the input of some targets is a
 * list of changes to material that is sound.
 */
#pragma once

#include "common/format/chunk.h"
#include "testsuite/fuzz/target.h"

/** Each member may have any value, and counts modulo the number of choices. */
typedef struct {
	uint16_t group; /* the kind of thing, so that rare kinds are hit as often as common ones */
	uint16_t item;
	uint16_t place; /* in the item */
	uint8_t how;
	uint8_t form; /* the target's own to use */
	uint64_t value;
} MxDamage;

static inline bool mx_damage_next(MxCursor *input, MxDamage *damage)
{
	return mx_cursor_copy(input, damage, sizeof(*damage));
}

/** What becomes of @old. @peer is a value that would be sound somewhere else. */
uint64_t mx_damage_number(const MxDamage *damage, uint64_t old, uint64_t peer);

/** The same for text. Free with g_free(). */
char *mx_damage_text(const MxDamage *damage, const char *old, const char *peer);

/** Changes 1, 2, 4 or 8 of the @size @bytes, if there are as many. */
void mx_damage_bytes(const MxDamage *damage, uint8_t *bytes, size_t size);

/** A sound chunk of any @payload, with the times and the count of records in @header. */
GBytes *mx_damage_sign(MxChunkHeader header, MxCursor payload);
