#include "display/analysis/quantile.h"

/* A byte at a time from the top, which takes a few passes where a sort would take seconds. */
int64_t mx_percentile(const GArray *values, unsigned percent)
{
	const uint64_t *all = (const uint64_t *)values->data;
	uint64_t rank = ((uint64_t)values->len * percent + 99) / 100, found = 0, used = 1;

	for (guint i = 0; i < values->len; i++)
		used |= all[i];
	for (int shift = (63 - __builtin_clzll(used)) / 8 * 8; shift >= 0; shift -= 8) {
		guint counts[256] = { 0 };
		unsigned byte = 0;

		for (guint i = 0; i < values->len; i++)
			counts[all[i] >> shift & 255] += all[i] >> shift >> 8 == found;
		while (counts[byte] < rank)
			rank -= counts[byte++];
		found = found << 8 | byte;
	}
	return (int64_t)found;
}
