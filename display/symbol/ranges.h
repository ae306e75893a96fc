/* A set of address ranges, which may overlap: add them all, sort once, then search. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
	uint64_t start;
	uint64_t end;   /* past the last address */
	uint64_t reach; /* the highest end of this range and all before it */
	uint64_t value;
} MxRange;

/** An array of MxRange. */
typedef GArray MxRanges;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxRanges, g_array_unref)

MxRanges *mx_ranges_new(void);
void mx_ranges_add(MxRanges *ranges, uint64_t start, uint64_t end, uint64_t value);

/** Orders by start. Ranges with one start stay in the order of adding. */
void mx_ranges_sort(MxRanges *ranges);

/** How many ranges start at or below @address. */
guint mx_ranges_count_up_to(const MxRanges *ranges, uint64_t address);

/** The range that holds @address and starts last, or NULL. */
const MxRange *mx_ranges_find(const MxRanges *ranges, uint64_t address);

/** Narrows @gap to leave out all @ranges. None of them may hold @address, which is in @gap. */
void mx_ranges_narrow_gap(const MxRanges *ranges, uint64_t address, MxRange *gap);

static inline MxRange *mx_ranges_at(const MxRanges *ranges, guint index)
{
	return &g_array_index(ranges, MxRange, index);
}
