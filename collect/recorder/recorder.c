#include "collect/recorder/recorder.h"

#include <inttypes.h>
#include <malloc.h>

#include "collect/limit/cut_point.h"
#include "collect/output/directory.h"
#include "collect/recorder/process.h"
#include "collect/recorder/state.h"
#include "collect/recorder/thread.h"
#include "collect/system/clock.h"
#include "collect/system/cpu_times.h"
#include "common/format/index.h"
#include "common/format/inventory.h"

#define SETTLE_INTERVAL (100 * MX_MILLISECOND)
#define FLUSH_INTERVAL (500 * MX_MILLISECOND)
#define LARGE_BLOCK_BYTES (512 << 10)
/* Each CPU counts a thread's interval by itself, but few threads keep moving between many. */
#define SLACK_CPUS 4

static void note_thread(void *key, G_GNUC_UNUSED void *value, void *context)
{
	const MxLiveThread *thread = key;
	MxCutProcess *noted = context;

	g_hash_table_add(noted->threads, GSIZE_TO_POINTER(thread->record.id));
	noted->stacks = g_list_prepend(noted->stacks, GUINT_TO_POINTER(thread->last_stack));
	noted->stacks = g_list_prepend(noted->stacks, GUINT_TO_POINTER(thread->blocked_stack));
}

static void note_process(void *key, G_GNUC_UNUSED void *value, void *context)
{
	MxLiveProcess *process = key;
	MxCutPoint *cut_point = context;
	MxJitMapCounts counts =
		process->running ? mx_jitmap_counts(process->target.jitmap) : (MxJitMapCounts){ 0 };
	MxCutProcess noted = {
		.last_ids = { [MX_RECORD_STACK] = mx_stacks_count(process->stacks),
			      [MX_RECORD_FRAME] = mx_stacks_frame_count(process->stacks),
			      [MX_RECORD_METHOD] = counts.methods,
			      [MX_RECORD_SCOPE] = counts.scopes,
			      [MX_RECORD_CODE] = counts.codes,
			      [MX_RECORD_THREAD] = process->thread_count },
		.stacks = mx_stacks_pinned(process->stacks),
		.threads = g_hash_table_new(NULL, NULL),
	};

	g_hash_table_foreach(process->open_threads, note_thread, &noted);
	g_hash_table_insert(cut_point->processes, GUINT_TO_POINTER(process->target.process),
			    g_memdup2(&noted, sizeof(noted)));
	mx_process_forget(process);
}

/* Makes a cut point, once all that came before is flushed. Free with mx_cut_point_free(). */
static MxCutPoint *recording_cut_point(MxRecording *recording)
{
	MxCutPoint *cut_point = mx_cut_point_new(recording->round.time, recording->process_count);

	g_hash_table_foreach(recording->open_processes, note_process, cut_point);
	return cut_point;
}

static void notice_object(const MxMappedObject *object, void *context)
{
	MxRecorder *recorder = context;

	if (recorder->archive_mode == (object->sampled ? MX_ARCHIVE_SAMPLED : MX_ARCHIVE_MAPPED))
		mx_archive_add(recorder->archive, object);
}

static void record_state(MxRecorder *recorder)
{
	mx_recorder_append_log(
		recorder, MX_RECORD_STATE,
		&(MxStateRecord){ recorder->horizon, recorder->paused,
				  recorder->interval * recorder->backpressure.stride });
}

static MxAccounting *make_accounting(const MxRecorderSettings *settings)
{
	const MxManifest *manifest = settings->manifest;

	return mx_accounting_new(&(MxAccountingSettings){
		.interval = manifest->interval_ns,
		.slack = manifest->interval_ns * MIN(manifest->cpus, SLACK_CPUS),
		.sees_kernel = manifest->kernel_frames,
		.by_ptrace = settings->by_ptrace,
		.follows_children = settings->follow.descendants,
		.sees_every_process = settings->sees_every_process });
}

/* Left alone, malloc moves large blocks into the heap, which then keeps the room of old tables. */
static void keep_large_blocks_apart(void)
{
	mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK_BYTES);
	mallopt(M_TRIM_THRESHOLD, 4 * LARGE_BLOCK_BYTES);
}

MxRecorder *mx_recorder_new(const MxRecorderSettings *settings, GError **error)
{
	const MxManifest *manifest = settings->manifest;
	MxWriter *writer = mx_output_write_manifest(settings->directory, manifest, error)
				   ? mx_writer_new(settings->directory, error)
				   : NULL;

	if (!writer)
		return NULL;

	MxRecorder *recorder = g_new0(MxRecorder, 1);
	MxRecording *recording = &recorder->recording;

	keep_large_blocks_apart();
	recording->writer = writer;
	recording->jit_switch = settings->jit_switch;
	recording->objects = mx_objects_new(notice_object, recorder);
	recording->clock_lag = mx_cpu_clock_lag();
	recording->records_usage = manifest->period_ns;
	recording->archives_code = settings->archive != MX_ARCHIVE_NONE;
	recording->walks_java = settings->walks_java;
	recording->round.origin = manifest->monotonic_ns;
	recording->open_processes = g_hash_table_new(NULL, NULL);
	recording->parallel = mx_parallel_walk_new(settings->parallel, manifest->usable_cpus);
	recorder->directory = g_strdup(settings->directory);
	if (settings->size_limit) {
		recorder->limit = mx_size_limit_new(writer, settings->directory,
						    settings->size_limit, recording->archives_code);
		recording->quota = mx_size_limit_quota(recorder->limit);
	}
	mx_log_init(&recording->log, writer);
	recorder->accounting = make_accounting(settings);
	recorder->kernel = mx_kernelmap_new(writer);
	recorder->spans = mx_spans_new(recording);
	recorder->archive = mx_archive_new(settings->directory, recording->quota);
	recorder->system = (MxSystem){ .recorder = recorder, .kernel = recorder->kernel };
	recorder->archive_mode = settings->archive;
	recorder->backpressure = (MxBackpressure){ .capacity = settings->capacity, .stride = 1 };

	recorder->interval = manifest->interval_ns;
	recorder->sees_every_process = settings->sees_every_process;
	recorder->period = manifest->period_ns;
	mx_tree_init(&recorder->tree, recording, recorder->accounting, settings->follow,
		     settings->root);
	if (!manifest->attached)
		mx_tree_launch(&recorder->tree, manifest->command);
	return recorder;
}

/* Whether this round is the first past a multiple of @interval. */
static bool is_due(const MxRecorder *recorder, int64_t interval)
{
	return interval && recorder->horizon / interval != recorder->last_horizon / interval;
}

static bool wants_cut_point(const MxRecorder *recorder)
{
	return recorder->limit &&
	       mx_size_limit_wants_cut_point(recorder->limit, recorder->recording.process_count);
}

static bool settles(const MxRecorder *recorder)
{
	return recorder->in_full || recorder->adds_cut_point || is_due(recorder, SETTLE_INTERVAL);
}

int64_t mx_recorder_begin_round(MxRecorder *recorder, bool in_full, const MxOutcome *outcome)
{
	recorder->recording.round.number++;
	recorder->in_full = in_full;
	/* That takes a settlement, since no sample may wait with a stack of the last cut point. */
	recorder->adds_cut_point = wants_cut_point(recorder);
	recorder->last_horizon = recorder->horizon;
	recorder->horizon = mx_clock_now() - recorder->recording.round.origin;
	/* The kernel tells of a loss only with its next record. */
	if (recorder->horizon - recorder->last_horizon > recorder->backpressure.capacity)
		mx_accounting_note_loss(recorder->accounting, MX_UNSAMPLED_LOST);
	if (settles(recorder)) {
		mx_accounting_read(recorder->accounting);
		if (outcome && outcome->tree_time)
			mx_accounting_read_exact(recorder->accounting, outcome->tree_time);
		return mx_clock_now();
	}
	return recorder->recording.round.origin + recorder->horizon;
}

static void for_each_process(MxRecorder *recorder, void (*visit)(MxLiveProcess *process))
{
	GHashTableIter iterator;
	void *process;

	g_hash_table_iter_init(&iterator, recorder->tree.processes);
	while (g_hash_table_iter_next(&iterator, NULL, &process))
		visit(process);
}

static void flush_threads(MxLiveProcess *process)
{
	g_autoptr(GList) threads = g_hash_table_get_values(process->threads);

	for (GList *thread = threads; thread; thread = thread->next)
		mx_thread_flush(thread->data);
}

static void end_period(MxRecorder *recorder, int64_t time)
{
	mx_recorder_append_log(recorder, MX_RECORD_PERIOD, &(MxPeriodRecord){ time });
	for_each_process(recorder, mx_process_record_usage);
}

static void flush(MxRecorder *recorder)
{
	mx_kernelmap_flush(recorder->kernel);
	if (recorder->lost_others && recorder->tree.follow.system)
		mx_tree_sweep(&recorder->tree);
	for_each_process(recorder, flush_threads);
	mx_system_flush(&recorder->system);
	mx_spans_flush(recorder->spans);
	mx_stream_flush(recorder->recording.log.stream);
	mx_objects_sweep(recorder->recording.objects);
	for_each_process(recorder, mx_process_bound_memory);
}

void mx_recorder_end_round(MxRecorder *recorder)
{
	if (recorder->recording.parallel)
		mx_parallel_walk_end_round(recorder->recording.parallel);
	mx_recorder_set_time(recorder, recorder->horizon);
	if (mx_backpressure_update(&recorder->backpressure, recorder->horizon,
				   mx_clock_now() - recorder->recording.round.origin)) {
		recorder->longest_stride =
			MAX(recorder->longest_stride, recorder->backpressure.stride);
		record_state(recorder);
	}
	for_each_process(recorder, mx_process_poll);
	mx_spans_poll(recorder->spans);
	/* Under a limit, ended processes must not pile up and then be written all at once. */
	if (settles(recorder)) {
		mx_accounting_settle(recorder->accounting, recorder->horizon, recorder->in_full,
				     recorder->limit);
		recorder->adds_cut_point |= wants_cut_point(recorder);
	}
	if (is_due(recorder, recorder->period))
		end_period(recorder, recorder->horizon / recorder->period * recorder->period);
	else if (recorder->in_full && recorder->period)
		for_each_process(recorder, mx_process_record_usage);
	if (recorder->in_full || recorder->adds_cut_point || is_due(recorder, FLUSH_INTERVAL))
		flush(recorder);
	if (recorder->adds_cut_point)
		mx_size_limit_add_cut_point(recorder->limit,
					    recording_cut_point(&recorder->recording),
					    recorder->recording.process_count);
}

void mx_recorder_set_paused(MxRecorder *recorder, bool paused)
{
	recorder->paused = paused;
	mx_accounting_set_paused(recorder->accounting, paused);
	mx_spans_set_paused(recorder->spans, paused);
	record_state(recorder);
}

void mx_recorder_note_stop(MxRecorder *recorder)
{
	mx_accounting_note_stop(recorder->accounting);
}

void mx_recorder_mark(MxRecorder *recorder, const char *name)
{
	mx_log_mark(&recorder->recording.log, recorder->horizon, name);
	for_each_process(recorder, mx_process_record_usage);
}

void mx_recorder_follow_spans(MxRecorder *recorder, int fd, uint64_t key)
{
	mx_spans_follow(recorder->spans, fd, key);
}

const char *mx_recorder_directory(const MxRecorder *recorder)
{
	return recorder->directory;
}

MxLog *mx_recorder_log(MxRecorder *recorder)
{
	return &recorder->recording.log;
}

bool mx_recorder_has_failed(MxRecorder *recorder)
{
	return recorder->recording.is_out_of_ids || mx_writer_failure(recorder->recording.writer);
}

GArray *mx_recorder_running(const MxRecorder *recorder)
{
	GArray *pids = mx_accounting_running(recorder->accounting);
	guint kept = 0;

	for (guint i = 0; i < pids->len; i++)
		if (mx_tree_is_family(&recorder->tree, g_array_index(pids, pid_t, i)))
			g_array_index(pids, pid_t, kept++) = g_array_index(pids, pid_t, i);
	return g_array_set_size(pids, kept);
}

static void finish_helpers(MxRecorder *recorder)
{
	MxLog *log = &recorder->recording.log;
	g_autoptr(GError) error = NULL;

	mx_spans_finish(recorder->spans);
	if (!mx_kernelmap_finish(recorder->kernel))
		mx_log_warn(log, 0,
			    "kernel functions have no names, since /proc/kallsyms hides them");
	if (!mx_archive_finish(recorder->archive, &error))
		mx_log_warn(log, 0, "%s", error->message);
	if (recorder->limit && recorder->recording.quota->has_refused)
		mx_log_warn(
			log, 0,
			"some objects or generated code are not archived, since the archive has "
			"only a third of the size limit");
	if (recorder->recording.parallel)
		mx_parallel_walk_finish(recorder->recording.parallel, log);
	if (recorder->longest_stride > 1)
		mx_log_warn(log, 0,
			    "to keep up, mx made the sampling interval up to %u times as long",
			    recorder->longest_stride);
}

void mx_recorder_finish(MxRecorder *recorder, const MxOutcome *outcome, MxSummary *summary)
{
	MxRecording *recording = &recorder->recording;
	g_autoptr(GError) error = NULL;

	mx_system_clear(&recorder->system);
	mx_tree_clear(&recorder->tree);
	mx_accounting_free(recorder->accounting);
	finish_helpers(recorder);
	mx_objects_free(recording->objects);
	mx_recorder_append_log(
		recorder, MX_RECORD_END,
		&(MxEndRecord){ recorder->horizon, outcome ? outcome->exit_status : -1,
				outcome ? outcome->signal : 0, recording->process_count,
				recording->sample_records, outcome ? outcome->peak_bytes : 0 });
	*summary =
		(MxSummary){ recorder->horizon, recording->sampled_ns, recording->unsampled_ns,
			     recording->process_count, g_ptr_array_ref(recording->log.warnings) };
	mx_log_clear(&recording->log);
	if (recorder->lost_samples || recorder->lost_others)
		g_ptr_array_add(
			summary->warnings,
			g_strdup_printf("%" PRIu64 " samples and %" PRIu64
					" other events were lost to "
					"full buffers; their time is <Unsampled>%s",
					recorder->lost_samples, recorder->lost_others,
					recorder->tree.follow.system
						? ", or missing if a process was short or outside"
						: ""));
	if (!mx_writer_finish(recording->writer, &error))
		g_ptr_array_add(summary->warnings,
				g_strdup_printf("%s; the experiment ends there", error->message));
	else
		mx_inventory_take(recorder->directory);
	/* A size limit has kept no room for it. */
	if (!error && !recorder->limit && recording->sample_records > MX_FEW_SAMPLES)
		mx_index_store(recorder->directory, MX_FEW_CHUNKS);
	if (recorder->limit)
		mx_size_limit_finish(recorder->limit, summary->warnings);
	g_hash_table_unref(recording->open_processes);
	g_free(recorder->directory);
	g_free(recorder);
}

void mx_summary_clear(MxSummary *summary)
{
	g_clear_pointer(&summary->warnings, g_ptr_array_unref);
}
