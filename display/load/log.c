/* Reads what concerns a whole experiment. */
#include <inttypes.h>
#include <string.h>

#include "common/format/layout.h"
#include "display/load/loader.h"

/* Release 0.1 gave its notes no topic. */
static MxNoteTopic topic_of(const MxNoteRecord *note)
{
	return g_str_has_prefix(note->text, "which thread woke which was not recorded")
		       ? MX_NOTE_NO_WAKEUPS
		       : note->topic;
}

static void add_note(MxLoader *loader, const MxNoteRecord *note)
{
	MxExperiment *experiment = loader->experiment;

	if (topic_of(note) == MX_NOTE_NO_WAKEUPS)
		experiment->has_wakeups = false;
	loader->text_bytes += strlen(note->text);
	g_ptr_array_add(note->warning ? experiment->warnings : experiment->notes,
			note->process ? g_strdup_printf("process %" PRIu64 ": %s", note->process,
							note->text)
				      : g_strdup(note->text));
}

static void add_mark(MxLoader *loader, MxMarkRecord mark)
{
	mark.time = MAX(mark.time, 0);
	mark.name = mx_loader_keep(loader, mark.name);
	g_array_append_val(loader->experiment->marks, mark);
}

static void add_lost(MxLoader *loader, const MxLostRecord *lost)
{
	uint64_t *samples = &loader->experiment->lost_samples;

	*samples += MIN(lost->samples, UINT64_MAX - *samples);
	loader->lost_others += MIN(lost->others, UINT64_MAX - loader->lost_others);
}

static bool receive(MxRecordKind kind, const void *records, size_t count, void *context,
		    G_GNUC_UNUSED GError **error)
{
	MxLoader *loader = context;
	MxExperiment *experiment = loader->experiment;

	for (size_t i = 0; mx_record_types[kind].timed && i < count; i++) {
		const void *record = (const char *)records + i * mx_record_types[kind].size;

		if (!mx_loader_check_time(loader, *(const int64_t *)record))
			continue;
		if (kind == MX_RECORD_PERIOD) {
			g_array_append_vals(experiment->periods, record, 1);
		} else if (kind == MX_RECORD_STATE) {
			g_array_append_vals(experiment->states, record, 1);
		} else if (kind == MX_RECORD_MARK) {
			add_mark(loader, *(const MxMarkRecord *)record);
		} else if (kind == MX_RECORD_LOST) {
			add_lost(loader, record);
		} else if (kind == MX_RECORD_NOTE) {
			add_note(loader, record);
		} else if (kind == MX_RECORD_DROPPED) {
			loader->dropped = *(const MxDroppedRecord *)record;
		} else if (kind == MX_RECORD_END) {
			experiment->finished = true;
			experiment->end = *(const MxEndRecord *)record;
		}
	}
	return true;
}

bool mx_load_log(MxLoader *loader, GError **error)
{
	if (!mx_loader_read(loader, "", MX_PATH_LOG, receive, loader, error))
		return false;
	loader->own_warnings = loader->experiment->warnings->len;
	mx_times_sort(loader->experiment->periods);
	mx_times_sort(loader->experiment->marks);
	mx_times_sort(loader->experiment->states);
	return true;
}

static bool find_cut(MxRecordKind kind, const void *records, G_GNUC_UNUSED size_t count,
		     void *context, G_GNUC_UNUSED GError **error)
{
	MxLoader *loader = context;
	const MxDroppedRecord *dropped = records;

	if (kind == MX_RECORD_DROPPED && dropped->time > loader->dropped.time &&
	    mx_is_possible_time(dropped->time))
		loader->later_cut = dropped->time;
	return true;
}

void mx_load_later_cut(MxLoader *loader)
{
	g_autofree char *path = g_build_filename(loader->experiment->directory, MX_PATH_LOG, NULL);
	MxStreamHealth health;

	if (!loader->experiment->finished)
		mx_reader_read(loader->reader, path, find_cut, loader, &health, NULL);
}
