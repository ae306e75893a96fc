#include "collect/limit/cut_point.h"

static void free_process(void *data)
{
	MxEpochProcess *noted = data;

	g_list_free(noted->stacks);
	g_hash_table_unref(noted->threads);
	g_free(noted);
}

MxEpoch *mx_epoch_new(int64_t time, unsigned process_count)
{
	MxEpoch epoch = { time, process_count,
			  g_hash_table_new_full(NULL, NULL, NULL, free_process) };

	return g_memdup2(&epoch, sizeof(epoch));
}

void mx_epoch_free(MxEpoch *epoch)
{
	g_hash_table_unref(epoch->processes);
	g_free(epoch);
}
