#include "collect/limit/cut_point.h"

static void free_process(void *data)
{
	MxCutProcess *noted = data;

	g_list_free(noted->stacks);
	g_hash_table_unref(noted->threads);
	g_free(noted);
}

MxCutPoint *mx_cut_point_new(int64_t time, unsigned process_count)
{
	MxCutPoint cut_point = { time, process_count,
				 g_hash_table_new_full(NULL, NULL, NULL, free_process) };

	return g_memdup2(&cut_point, sizeof(cut_point));
}

void mx_cut_point_free(MxCutPoint *cut_point)
{
	g_hash_table_unref(cut_point->processes);
	g_free(cut_point);
}
