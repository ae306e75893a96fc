#include "display/load/portion.h"

#include <inttypes.h>

MxPortion *mx_portion_new(void)
{
	MxPortion portion = {
		.first = INT64_MAX,
		.last = INT64_MIN,
		.threads = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
	};

	return g_memdup2(&portion, sizeof(portion));
}

/* A thread has no number until all of its experiment is loaded. */
static char *identify(const MxThread *thread)
{
	return g_strdup_printf("%u %u %" PRId64 " %" PRId64, thread->process->experiment->number,
			       thread->process->number, thread->tid, thread->start);
}

void mx_portion_add_thread(MxPortion *portion, const MxThread *thread)
{
	if (portion->threads)
		g_hash_table_add(portion->threads, identify(thread));
}

bool mx_portion_has_thread(const MxPortion *portion, const MxThread *thread)
{
	g_autofree char *identity = identify(thread);

	return !portion->threads || g_hash_table_contains(portion->threads, identity);
}

void mx_portion_free(MxPortion *portion)
{
	if (!portion)
		return;
	g_clear_pointer(&portion->threads, g_hash_table_unref);
	g_free(portion);
}
