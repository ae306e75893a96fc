#include "collect/limit/trim.h"

#include <unistd.h>

#include "collect/limit/references.h"
#include "common/base/file.h"
#include "common/format/hold.h"
#include "common/format/layout.h"

typedef struct {
	const char *directory;
	const MxCutPoint *cut_point;
	MxDroppedRecord *dropped;
	MxRewriter *rewriter;
	bool has_begun_log;

	/* Of the process at hand: */
	const MxCutProcess *process;
	MxReferences *references;
	GHashTable *closed_streams; /* the names of those of threads that get no more records */
	bool is_closed;             /* the thread at hand is one of those */
} Trim;

static GPtrArray *list(const Trim *trim, const char *path)
{
	g_autofree char *whole = g_build_filename(trim->directory, path, NULL);
	g_autoptr(GDir) entries = g_dir_open(whole, 0, NULL);
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

	for (const char *name; entries && (name = g_dir_read_name(entries));)
		g_ptr_array_add(names, g_strdup(name));
	return names;
}

/* The first process stays, since it stands for the program. */
static bool is_dropped_process(const MxCutPoint *cut_point, uint64_t number)
{
	return number > 1 && number <= cut_point->process_count &&
	       !g_hash_table_contains(cut_point->processes, GSIZE_TO_POINTER(number));
}

/* The time that is gone reads as a pause. */
static void filter_log(MxRewriter *rewriter, MxRecordKind kind, const void *record, void *context)
{
	Trim *trim = context;
	int64_t time = trim->cut_point->time;

	if (!trim->has_begun_log) {
		mx_rewriter_keep(rewriter, MX_RECORD_DROPPED, trim->dropped);
		mx_rewriter_keep(rewriter, MX_RECORD_PERIOD, &(MxPeriodRecord){ time });
		trim->has_begun_log = true;
	}
	if (kind == MX_RECORD_STATE && !((const MxStateRecord *)record)->time)
		mx_rewriter_keep(
			rewriter, kind,
			&(MxStateRecord){ 0, true, ((const MxStateRecord *)record)->interval });
	if (kind == MX_RECORD_STATE || kind == MX_RECORD_MARK)
		mx_rewriter_keep_state(rewriter, kind, record, 0, time);
	else if (kind == MX_RECORD_NOTE
			 ? !is_dropped_process(trim->cut_point,
					       ((const MxNoteRecord *)record)->process)
			 : kind != MX_RECORD_DROPPED && *(const int64_t *)record > time)
		mx_rewriter_keep(rewriter, kind, record);
}

static void filter_samples(MxRewriter *rewriter, MxRecordKind kind, const void *record,
			   void *context)
{
	Trim *trim = context;

	if (trim->is_closed ||
	    (kind == MX_RECORD_SAMPLE && *(const int64_t *)record < trim->cut_point->time)) {
		trim->dropped->samples += kind == MX_RECORD_SAMPLE;
	} else if (kind == MX_RECORD_SAMPLE) {
		mx_references_add_sample(trim->references, record);
		mx_rewriter_keep(rewriter, kind, record);
	} else {
		mx_rewriter_keep_state(rewriter, kind, record, 0, trim->cut_point->time);
	}
}

static bool is_open_thread(const Trim *trim, uint64_t id)
{
	return id > trim->process->last_ids[MX_RECORD_THREAD] ||
	       g_hash_table_contains(trim->process->threads, GSIZE_TO_POINTER(id));
}

static void note_closed(G_GNUC_UNUSED MxRewriter *rewriter, MxRecordKind kind, const void *record,
			void *context)
{
	Trim *trim = context;

	if (kind == MX_RECORD_THREAD && !is_open_thread(trim, ((const MxThreadRecord *)record)->id))
		g_hash_table_add(trim->closed_streams, mx_thread_stream_name(record));
}

static void filter_events(MxRewriter *rewriter, MxRecordKind kind, const void *record,
			  void *context)
{
	const Trim *trim = context;
	const uint64_t *thread = (const uint64_t *)record + 1;
	bool is_of_life = kind == MX_RECORD_THREAD || kind == MX_RECORD_THREAD_END;

	if ((is_of_life || kind == MX_RECORD_THREAD_NAME || kind == MX_RECORD_SIZES) &&
	    !is_open_thread(trim, *thread))
		return;
	if (kind == MX_RECORD_THREAD_NAME || kind == MX_RECORD_USAGE)
		mx_rewriter_keep_state(rewriter, kind, record,
				       kind == MX_RECORD_USAGE ? 0 : *thread,
				       trim->cut_point->time);
	else if (is_of_life || kind == MX_RECORD_PROCESS_END ||
		 *(const int64_t *)record >= trim->cut_point->time)
		mx_rewriter_keep(rewriter, kind, record);
}

static void trim_samples(Trim *trim, const char *directory)
{
	g_autofree char *threads = g_build_filename(directory, MX_PATH_THREADS, NULL);
	g_autoptr(GPtrArray) names = list(trim, threads);

	for (guint i = 0; i < names->len; i++) {
		g_autofree char *path = g_build_filename(threads, names->pdata[i], NULL);

		trim->is_closed = !trim->process ||
				  g_hash_table_contains(trim->closed_streams, names->pdata[i]);
		mx_rewriter_filter(trim->rewriter, path, filter_samples, trim);
	}
}

/* What refers to something goes before it does. */
static void trim_process(Trim *trim, const char *directory)
{
	g_autofree char *events = g_build_filename(directory, MX_PATH_EVENTS, NULL);
	g_autoptr(MxReferences) references = trim->references =
		mx_references_new(trim->process, trim->cut_point->time);

	trim->closed_streams = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	mx_rewriter_read(trim->rewriter, events, note_closed, trim);
	trim_samples(trim, directory);
	g_clear_pointer(&trim->closed_streams, g_hash_table_unref);
	mx_rewriter_filter(trim->rewriter, events, filter_events, trim);
	mx_references_trim(references, trim->rewriter, directory);
}

/* Under a name that readers pass over, half a process does no harm. */
static void drop_process(Trim *trim, const char *directory, const char *number)
{
	g_autofree char *whole = g_build_filename(trim->directory, directory, NULL);
	g_autofree char *aside = g_strconcat(whole, ".dropped", NULL);
	g_autofree char *code =
		g_strconcat(trim->directory, "/" MX_PATH_ARCHIVE "/" MX_PREFIX_CODE, number, NULL);

	trim_samples(trim, directory);
	if (mx_rewriter_has_failed(trim->rewriter) || rename(whole, aside) < 0)
		return;
	mx_remove_tree(aside);
	unlink(code);
	trim->dropped->processes++;
}

static void update_counts(MxRewriter *rewriter, MxRecordKind kind, const void *record,
			  void *dropped)
{
	mx_rewriter_keep(rewriter, kind, kind == MX_RECORD_DROPPED ? dropped : record);
}

bool mx_trim(const char *directory, const MxCutPoint *cut_point, MxDroppedRecord *dropped,
	     GError **error)
{
	G_GNUC_UNUSED mx_autofd int hold = mx_experiment_hold_alone(directory);
	Trim trim = { .directory = directory,
		      .cut_point = cut_point,
		      .dropped = dropped,
		      .rewriter = mx_rewriter_new(directory) };
	g_autoptr(GPtrArray) names = list(&trim, MX_PATH_PROCESSES);
	g_autoptr(GHashTable) none = g_hash_table_new(NULL, NULL);
	MxCutProcess ended = { .threads = none };

	memset(ended.last_ids, 0xff, sizeof(ended.last_ids));
	dropped->time = cut_point->time;
	mx_rewriter_filter(trim.rewriter, MX_PATH_LOG, filter_log, &trim);
	for (guint i = 0; i < names->len; i++) {
		g_autofree char *path = g_build_filename(MX_PATH_PROCESSES, names->pdata[i], NULL);
		uint64_t number = g_ascii_strtoull(names->pdata[i], NULL, 10);

		trim.process = g_hash_table_lookup(cut_point->processes, GSIZE_TO_POINTER(number));
		if (number == 1 && !trim.process)
			trim.process = &ended;
		if (trim.process)
			trim_process(&trim, path);
		else if (is_dropped_process(cut_point, number))
			drop_process(&trim, path, names->pdata[i]);
	}
	mx_rewriter_filter(trim.rewriter, MX_PATH_LOG, update_counts, dropped);
	return mx_rewriter_finish(trim.rewriter, error);
}
