/* What GLib's arrays lack. */
#pragma once

#include <glib.h>
#include <string.h>

/** -1, 0 or 1, as a sort wants it. */
#define MX_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/**
 * The first @index below @count for which @is_before is false, or else @count, by binary search.
 * It declares @index for that expression, which must be true only for a leading run.
 */
#define MX_BISECT(index, count, is_before)                                                         \
	({                                                                                         \
		size_t bisect_low = 0;                                                             \
		for (size_t bisect_high = (count); bisect_low < bisect_high;) {                    \
			size_t index = bisect_low + (bisect_high - bisect_low) / 2;                \
			if (is_before)                                                             \
				bisect_low = (index) + 1;                                          \
			else                                                                       \
				bisect_high = (index);                                             \
		}                                                                                  \
		bisect_low;                                                                        \
	})

/** An array that zeroes the elements that it grows by, and calls @clear on those that it loses. */
static inline GArray *mx_array_new(guint element_size, GDestroyNotify clear)
{
	GArray *array = g_array_new(FALSE, TRUE, element_size);

	g_array_set_clear_func(array, clear);
	return array;
}

/** Sorts strings so that cpu2 comes before cpu10. */
static inline int mx_compare_numbered_names(const void *a, const void *b)
{
	return strverscmp(*(char *const *)a, *(char *const *)b);
}
