/* Sets of stacks or nodes. Going through one in order reads the arrays that they index in order. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
	uint32_t word_count;
	uint64_t words[];
} MxBits;

/** An empty set for the numbers below @limit. Free with g_free(). */
static inline MxBits *mx_bits_new(uint32_t limit)
{
	uint32_t word_count = limit / 64 + 1;
	MxBits *bits = g_malloc0(sizeof(MxBits) + word_count * sizeof(uint64_t));

	bits->word_count = word_count;
	return bits;
}

static inline void mx_bits_add(MxBits *bits, uint32_t number)
{
	bits->words[number / 64] |= UINT64_C(1) << number % 64;
}

static inline bool mx_bits_have(const MxBits *bits, uint32_t number)
{
	return bits->words[number / 64] >> number % 64 & 1;
}

/** The least member above @number, or 0. */
static inline uint32_t mx_bits_above(const MxBits *bits, uint32_t number)
{
	uint32_t at = number / 64;
	uint64_t word = bits->words[at] & ~UINT64_C(1) << number % 64;

	while (!word && ++at < bits->word_count)
		word = bits->words[at];
	return word ? at * 64 + __builtin_ctzll(word) : 0;
}

/** The greatest member below @number, or 0. @number may be the limit. */
static inline uint32_t mx_bits_below(const MxBits *bits, uint32_t number)
{
	uint32_t at = number / 64;
	uint64_t word = bits->words[at] & ((UINT64_C(1) << number % 64) - 1);

	while (!word && at)
		word = bits->words[--at];
	return word ? at * 64 + 63 - __builtin_clzll(word) : 0;
}

/** For each word, how many members come before it. Sets *@count to all. Free with g_free(). */
static inline uint32_t *mx_bits_count(const MxBits *bits, uint32_t *count)
{
	uint32_t *before = g_new(uint32_t, bits->word_count), sum = 0;

	for (uint32_t i = 0; i < bits->word_count; i++) {
		before[i] = sum;
		sum += bits->words[i] ? __builtin_popcountll(bits->words[i]) : 0;
	}
	*count = sum;
	return before;
}

/** How many members are below @number. @before is from mx_bits_count(). */
static inline uint32_t mx_bits_rank(const MxBits *bits, const uint32_t *before, uint32_t number)
{
	return before[number / 64] +
	       __builtin_popcountll(bits->words[number / 64] & ((UINT64_C(1) << number % 64) - 1));
}
