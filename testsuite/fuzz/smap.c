/* The input is the source map of a Kotlin class. */
#include "collect/walk/hotspot/smap.h"

#include "testsuite/fuzz/target.h"

static void run(G_GNUC_UNUSED void *state, MxCursor input)
{
	g_autoptr(GArray) ranges = mx_smap_parse(input);

	for (unsigned line = 0; line <= UINT16_MAX; line = 2 * line + 1)
		mx_smap_own_line(ranges, line);
}

const MxFuzzTarget mx_fuzz_smap = { "smap", NULL, run };
