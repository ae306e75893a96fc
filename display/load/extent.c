#include "display/load/extent.h"

#include <inttypes.h>

MxExtent *mx_extent_new(void)
{
	MxExtent extent = {
		.first = INT64_MAX,
		.last = INT64_MIN,
		.threads = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
	};

	return g_memdup2(&extent, sizeof(extent));
}

/* A thread has no number until all of its experiment is loaded. */
static char *identify(const MxThread *thread)
{
	return g_strdup_printf("%u %u %" PRId64 " %" PRId64, thread->process->experiment->number,
			       thread->process->number, thread->tid, thread->start);
}

void mx_extent_add_thread(MxExtent *extent, const MxThread *thread)
{
	if (extent->threads)
		g_hash_table_add(extent->threads, identify(thread));
}

bool mx_extent_has_thread(const MxExtent *extent, const MxThread *thread)
{
	g_autofree char *identity = identify(thread);

	return !extent->threads || g_hash_table_contains(extent->threads, identity);
}

void mx_extent_free(MxExtent *extent)
{
	if (!extent)
		return;
	g_clear_pointer(&extent->threads, g_hash_table_unref);
	g_free(extent);
}
