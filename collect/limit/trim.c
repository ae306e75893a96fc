#include "collect/limit/trim.h"

#include <unistd.h>

#include "collect/limit/references.h"
#include "common/base/file.h"
#include "common/format/hold.h"
#include "common/format/layout.h"

typedef struct {
	const char *directory;
	const MxEpoch *epoch;
	MxDroppedRecord *dropped;
	MxSieve *sieve;
	bool has_begun_log;

	/* Of the process at hand: */
	const MxEpochProcess *process;
	MxNeeds *needs;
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
static bool is_dropped_process(const MxEpoch *epoch, uint64_t number)
{
	return number > 1 && number <= epoch->process_count &&
	       !g_hash_table_contains(epoch->processes, GSIZE_TO_POINTER(number));
}

/* The time that is gone reads as a pause. */
static void filter_log(MxSieve *sieve, MxRecordKind kind, const void *record, void *context)
{
	Trim *trim = context;
	int64_t time = trim->epoch->time;

	if (!trim->has_begun_log) {
		mx_sieve_keep(sieve, MX_RECORD_DROPPED, trim->dropped);
		mx_sieve_keep(sieve, MX_RECORD_PERIOD, &(MxPeriodRecord){ time });
		trim->has_begun_log = true;
	}
	if (kind == MX_RECORD_STATE && !((const MxStateRecord *)record)->time)
		mx_sieve_keep(
			sieve, kind,
			&(MxStateRecord){ 0, true, ((const MxStateRecord *)record)->interval });
	if (kind == MX_RECORD_STATE || kind == MX_RECORD_MARK)
		mx_sieve_keep_state(sieve, kind, record, 0, time);
	else if (kind == MX_RECORD_NOTE
			 ? !is_dropped_process(trim->epoch, ((const MxNoteRecord *)record)->process)
			 : kind != MX_RECORD_DROPPED && *(const int64_t *)record > time)
		mx_sieve_keep(sieve, kind, record);
}

static void filter_samples(MxSieve *sieve, MxRecordKind kind, const void *record, void *context)
{
	Trim *trim = context;

	if (trim->is_closed ||
	    (kind == MX_RECORD_SAMPLE && *(const int64_t *)record < trim->epoch->time)) {
		trim->dropped->samples += kind == MX_RECORD_SAMPLE;
	} else if (kind == MX_RECORD_SAMPLE) {
		mx_needs_add_sample(trim->needs, record);
		mx_sieve_keep(sieve, kind, record);
	} else {
		mx_sieve_keep_state(sieve, kind, record, 0, trim->epoch->time);
	}
}

static bool is_open_thread(const Trim *trim, uint64_t id)
{
	return id > trim->process->last_ids[MX_RECORD_THREAD] ||
	       g_hash_table_contains(trim->process->threads, GSIZE_TO_POINTER(id));
}

static void note_closed(G_GNUC_UNUSED MxSieve *sieve, MxRecordKind kind, const void *record,
			void *context)
{
	Trim *trim = context;

	if (kind == MX_RECORD_THREAD && !is_open_thread(trim, ((const MxThreadRecord *)record)->id))
		g_hash_table_add(trim->closed_streams, mx_thread_stream_name(record));
}

static void filter_events(MxSieve *sieve, MxRecordKind kind, const void *record, void *context)
{
	const Trim *trim = context;
	const uint64_t *thread = (const uint64_t *)record + 1;
	bool is_of_life = kind == MX_RECORD_THREAD || kind == MX_RECORD_THREAD_END;

	if ((is_of_life || kind == MX_RECORD_THREAD_NAME || kind == MX_RECORD_SIZES) &&
	    !is_open_thread(trim, *thread))
		return;
	if (kind == MX_RECORD_THREAD_NAME || kind == MX_RECORD_USAGE)
		mx_sieve_keep_state(sieve, kind, record, kind == MX_RECORD_USAGE ? 0 : *thread,
				    trim->epoch->time);
	else if (is_of_life || kind == MX_RECORD_PROCESS_END ||
		 *(const int64_t *)record >= trim->epoch->time)
		mx_sieve_keep(sieve, kind, record);
}

static void trim_samples(Trim *trim, const char *directory)
{
	g_autofree char *threads = g_build_filename(directory, MX_PATH_THREADS, NULL);
	g_autoptr(GPtrArray) names = list(trim, threads);

	for (guint i = 0; i < names->len; i++) {
		g_autofree char *path = g_build_filename(threads, names->pdata[i], NULL);

		trim->is_closed = !trim->process ||
				  g_hash_table_contains(trim->closed_streams, names->pdata[i]);
		mx_sieve_filter(trim->sieve, path, filter_samples, trim);
	}
}

/* What refers to something goes before it does. */
static void trim_process(Trim *trim, const char *directory)
{
	g_autofree char *events = g_build_filename(directory, MX_PATH_EVENTS, NULL);
	g_autoptr(MxNeeds) needs = trim->needs = mx_needs_new(trim->process, trim->epoch->time);

	trim->closed_streams = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	mx_sieve_read(trim->sieve, events, note_closed, trim);
	trim_samples(trim, directory);
	g_clear_pointer(&trim->closed_streams, g_hash_table_unref);
	mx_sieve_filter(trim->sieve, events, filter_events, trim);
	mx_needs_trim(needs, trim->sieve, directory);
}

/* Under a name that readers pass over, half a process does no harm. */
static void drop_process(Trim *trim, const char *directory, const char *number)
{
	g_autofree char *whole = g_build_filename(trim->directory, directory, NULL);
	g_autofree char *aside = g_strconcat(whole, ".dropped", NULL);
	g_autofree char *code =
		g_strconcat(trim->directory, "/" MX_PATH_ARCHIVE "/" MX_PREFIX_CODE, number, NULL);

	trim_samples(trim, directory);
	if (mx_sieve_has_failed(trim->sieve) || rename(whole, aside) < 0)
		return;
	mx_remove_tree(aside);
	unlink(code);
	trim->dropped->processes++;
}

static void update_counts(MxSieve *sieve, MxRecordKind kind, const void *record, void *dropped)
{
	mx_sieve_keep(sieve, kind, kind == MX_RECORD_DROPPED ? dropped : record);
}

bool mx_trim(const char *directory, const MxEpoch *epoch, MxDroppedRecord *dropped, GError **error)
{
	G_GNUC_UNUSED mx_autofd int hold = mx_experiment_hold_alone(directory);
	Trim trim = { .directory = directory,
		      .epoch = epoch,
		      .dropped = dropped,
		      .sieve = mx_sieve_new(directory) };
	g_autoptr(GPtrArray) names = list(&trim, MX_PATH_PROCESSES);
	g_autoptr(GHashTable) none = g_hash_table_new(NULL, NULL);
	MxEpochProcess ended = { .threads = none };

	memset(ended.last_ids, 0xff, sizeof(ended.last_ids));
	dropped->time = epoch->time;
	mx_sieve_filter(trim.sieve, MX_PATH_LOG, filter_log, &trim);
	for (guint i = 0; i < names->len; i++) {
		g_autofree char *path = g_build_filename(MX_PATH_PROCESSES, names->pdata[i], NULL);
		uint64_t number = g_ascii_strtoull(names->pdata[i], NULL, 10);

		trim.process = g_hash_table_lookup(epoch->processes, GSIZE_TO_POINTER(number));
		if (number == 1 && !trim.process)
			trim.process = &ended;
		if (trim.process)
			trim_process(&trim, path);
		else if (is_dropped_process(epoch, number))
			drop_process(&trim, path, names->pdata[i]);
	}
	mx_sieve_filter(trim.sieve, MX_PATH_LOG, update_counts, dropped);
	return mx_sieve_finish(trim.sieve, error);
}
