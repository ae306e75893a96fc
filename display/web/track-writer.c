#include "display/web/track-writer.h"

#include "display/web/column.h"

MxTrackWriter mx_track_writer_new(void)
{
	MxTrackWriter writer = { .tracks = json_array() };

	for (int i = 0; i < MX_TRACK_COLUMNS; i++)
		writer.columns[i] = g_string_new(NULL);
	return writer;
}

void mx_track_writer_add(MxTrackWriter *writer, int64_t time, int64_t weight, unsigned class)
{
	mx_column_add(writer->columns[MX_TRACK_GAPS], time - writer->time);
	mx_column_add(writer->columns[MX_TRACK_WEIGHTS], weight);
	mx_column_add(writer->columns[MX_TRACK_CLASSES], class);
	writer->time = time;
	writer->count++;
}

void mx_track_writer_end(MxTrackWriter *writer, const MxThread *thread, unsigned side)
{
	if (writer->count)
		json_array_append_new(writer->tracks,
				      json_pack("[iiI]", thread ? (int)thread->index : -1, side,
						(json_int_t)writer->count));
	writer->count = 0;
	writer->time = 0;
}

json_t *mx_track_writer_pack(const MxTrackWriter *writer, int64_t grain, bool thorough)
{
	static const char *const names[] = { "gaps", "weights", "classes", "stacks" };
	json_t *answer = json_pack("{sOsI}", "tracks", writer->tracks, "grain", grain);

	for (int i = 0; i < MX_TRACK_COLUMNS; i++)
		json_object_set_new(answer, names[i], mx_column_pack(writer->columns[i], thorough));
	return answer;
}

void mx_track_writer_clear(MxTrackWriter *writer)
{
	for (int i = 0; i < MX_TRACK_COLUMNS; i++)
		g_string_free(writer->columns[i], TRUE);
	json_decref(writer->tracks);
}
