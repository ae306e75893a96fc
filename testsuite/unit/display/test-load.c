/* Opening reads an index, a scan decodes its own chunks, and both cope with changing files. */
#include "common/base/file.h"
#include "common/base/units.h"
#include "common/format/layout.h"
#include "common/format/stream.h"
#include "display/load/load.h"
#include "display/query/scan.h"
#include "testsuite/unit/common/scratch.h"

#define PROCESS MX_PATH_PROCESSES "/1"
#define THREADS 3
#define SECONDS 20
#define PER_CHUNK 10
/* More than the loader copies the files of. */
#define LARGE_END (1 << 21)

static void write_manifest(void)
{
	g_autoptr(MxManifest) manifest = mx_manifest_new();

	manifest->interval_ns = MX_MILLISECOND;
	mx_manifest_add_event(manifest, "totalcpu", "Total CPU Time", "ns");

	g_autoptr(GBytes) json = mx_manifest_to_json(manifest);

	scratch_write(MX_PATH_MANIFEST, g_bytes_get_data(json, NULL),
		      (gssize)g_bytes_get_size(json));
}

/* A chunk for each second. With @lateness, each but its first sample is from up to that before. */
static void write_thread(MxWriter *writer, unsigned number, int64_t lateness, int per_chunk)
{
	g_autofree char *name =
		mx_thread_stream_name(&(MxThreadRecord){ .id = number, .tid = number });
	MxStream *stream = mx_stream_new(writer, PROCESS "/" MX_PATH_THREADS, name);
	g_autoptr(GRand) random = g_rand_new_with_seed(number);

	for (int i = 0; i < SECONDS * per_chunk; i++) {
		int64_t time = i * MX_SECOND / per_chunk;

		if (i % per_chunk)
			time -= lateness / 100 * g_rand_int_range(random, 0, 100);
		else
			mx_stream_flush(stream);
		mx_stream_append(stream, MX_RECORD_SAMPLE,
				 &(MxSampleRecord){ .time = time, .weight = i + 1 });
	}
	mx_stream_close(stream);
}

static void write_experiment(int64_t lateness, int per_chunk)
{
	MxWriter *writer = mx_writer_new_blocking(scratch_directory(), NULL);
	MxStream *events = mx_stream_new(writer, PROCESS, MX_PATH_EVENTS);
	MxStream *log = mx_stream_new(writer, "", MX_PATH_LOG);

	write_manifest();
	mx_writer_append(writer, PROCESS "/" MX_PATH_PROCESS,
			 mx_process_info_to_json(&(MxProcessInfo){ .pid = 1, .name = "app" }));
	for (unsigned i = 1; i <= THREADS; i++) {
		mx_stream_append(events, MX_RECORD_THREAD, &(MxThreadRecord){ .id = i, .tid = i });
		write_thread(writer, i, lateness, per_chunk);
	}
	mx_stream_append(log, MX_RECORD_END,
			 &(MxEndRecord){ .time = SECONDS * MX_SECOND,
					 .processes = 1,
					 .samples = (uint64_t)THREADS * SECONDS * per_chunk });
	mx_stream_close(events);
	mx_stream_close(log);
	g_assert_true(mx_writer_finish(writer, NULL));
}

static MxAnalysis *open_experiment(void)
{
	MxProfile *profile = mx_profile_new();

	g_assert_nonnull(mx_load_add(profile, scratch_directory(), NULL));
	g_assert_true(mx_load_added(profile, MX_ALIGN_OFF, NULL, NULL));
	g_assert_cmpuint(((MxExperiment *)profile->experiments->pdata[0])->damage->len, ==, 0);
	return mx_analysis_new(profile);
}

typedef struct {
	int64_t thread, time, weight;
} Seen;

static void note(const MxThread *thread, const MxSample *samples, size_t count, void *seen,
		 G_GNUC_UNUSED GError **failure)
{
	for (size_t i = 0; i < count; i++)
		g_array_append_vals(
			seen, &(Seen){ thread->index, samples[i].time, samples[i].weight }, 1);
}

static GArray *scan(MxAnalysis *analysis, int64_t first, int64_t last, GError **error)
{
	g_autoptr(GArray) seen = g_array_new(FALSE, FALSE, sizeof(Seen));

	return mx_scan_selected(analysis, first, last, note, seen, error) ? g_steal_pointer(&seen)
									  : NULL;
}

static guint count_samples(MxAnalysis *analysis, int64_t first, int64_t last)
{
	g_autoptr(GArray) seen = scan(analysis, first, last, NULL);

	g_assert_nonnull(seen);
	return seen->len;
}

static bool is_second_thread(G_GNUC_UNUSED MxCondition *condition, const MxThread *thread,
			     G_GNUC_UNUSED const MxSample *sample, G_GNUC_UNUSED GError **error)
{
	return thread->number == 2;
}

static void test_decoded(void)
{
	write_experiment(0, PER_CHUNK);

	g_autoptr(MxAnalysis) analysis = open_experiment();
	const MxProfile *profile = analysis->profile;
	MxCondition *one_thread = mx_condition_new(sizeof(MxCondition), "");

	g_assert_cmpuint(profile->sample_count, ==, THREADS * SECONDS * PER_CHUNK);
	g_assert_cmpuint(mx_scan_estimate(profile->threads->pdata[0], 0, 2 * MX_SECOND - 1), ==,
			 2 * PER_CHUNK);
	g_assert_cmpuint(profile->decoded_records, ==, 0);
	for (int repeat = 0; repeat < 2; repeat++) {
		g_assert_cmpuint(count_samples(analysis, 5 * MX_SECOND, 6 * MX_SECOND - 1), ==,
				 THREADS * PER_CHUNK);
		g_assert_cmpuint(profile->decoded_records, ==, THREADS * PER_CHUNK);
	}
	one_thread->test = is_second_thread;
	one_thread->by_thread = true;
	mx_analysis_select(analysis, "thread_select", one_thread);
	g_assert_cmpuint(count_samples(analysis, 0, INT64_MAX), ==, SECONDS * PER_CHUNK);
	g_assert_cmpuint(profile->decoded_records, ==, (THREADS - 1 + SECONDS) * PER_CHUNK);
	g_assert_true(mx_scan_rest(analysis, NULL));
	g_assert_cmpuint(profile->decoded_records, ==, profile->sample_count);
}

/* A weight is the sample's place in its file. */
static void assert_in_order(const GArray *all)
{
	for (guint i = 1; i < all->len; i++) {
		const Seen *next = &g_array_index(all, Seen, i), *before = next - 1;

		g_assert_cmpint(next->thread - before->thread ?: next->time - before->time ?: next->weight - before->weight, >, 0);
	}
}

static void test_late_samples(void)
{
	write_experiment(3 * MX_SECOND, 400);

	g_autoptr(MxAnalysis) whole = open_experiment();
	g_autoptr(GArray) all = scan(whole, 0, INT64_MAX, NULL);

	g_assert_cmpuint(all->len, ==, THREADS * SECONDS * 400);
	assert_in_order(all);
	for (int64_t first = 0; first < (SECONDS - 1) * MX_SECOND; first += 700 * MX_MILLISECOND) {
		g_autoptr(MxAnalysis) fresh = open_experiment();
		g_autoptr(GArray) slice = scan(fresh, first, first + MX_SECOND, NULL);
		g_autoptr(GArray) expected = g_array_new(FALSE, FALSE, sizeof(Seen));

		for (const Seen *each = (Seen *)all->data; each < (Seen *)all->data + all->len;
		     each++)
			if (each->time >= first && each->time <= first + MX_SECOND)
				g_array_append_vals(expected, each, 1);
		g_assert_cmpuint(slice->len, >, 0);
		g_assert_cmpmem(slice->data, slice->len * sizeof(Seen), expected->data,
				expected->len * sizeof(Seen));
	}
}

static void record_anew(void)
{
	g_autofree char *processes = g_strdup(scratch_path(MX_PATH_PROCESSES));

	mx_remove_tree(processes);
	unlink(scratch_path(MX_PATH_LOG));
	write_experiment(0, PER_CHUNK + 1);
}

static void test_replaced_small(void)
{
	write_experiment(0, PER_CHUNK);

	g_autoptr(MxAnalysis) analysis = open_experiment();

	record_anew();
	g_assert_cmpuint(count_samples(analysis, 0, INT64_MAX), ==, THREADS * SECONDS * PER_CHUNK);
}

static void test_replaced_large(void)
{
	const int per_chunk = LARGE_END / THREADS / SECONDS;
	g_autoptr(GError) error = NULL;

	write_experiment(0, per_chunk);

	g_autoptr(MxAnalysis) analysis = open_experiment();

	g_assert_cmpuint(count_samples(analysis, 0, MX_SECOND - 1), ==, THREADS * per_chunk);
	record_anew();
	g_assert_null(scan(analysis, 0, INT64_MAX, &error));
	g_assert_nonnull(strstr(error->message, "has changed since it was opened"));
}

static void cut_at(int64_t time)
{
	MxWriter *writer = mx_writer_new_blocking(scratch_directory(), NULL);
	MxStream *log = mx_stream_new(writer, "", MX_PATH_LOG);

	unlink(scratch_path(MX_PATH_LOG));
	mx_stream_append(log, MX_RECORD_PERIOD, &(MxPeriodRecord){ time });
	mx_stream_append(log, MX_RECORD_DROPPED, &(MxDroppedRecord){ .time = time });
	mx_stream_close(log);
	g_assert_true(mx_writer_finish(writer, NULL));
}

static void cut_again(G_GNUC_UNUSED const MxExperiment *experiment, G_GNUC_UNUSED void *context)
{
	cut_at(2 * MX_SECOND);
}

static bool warns_of_cut(bool is_cut_again)
{
	g_autoptr(MxProfile) profile = mx_profile_new();

	profile->show_progress = is_cut_again ? cut_again : NULL;
	g_assert_true(mx_load_checked(profile, scratch_directory(), NULL));
	return g_ptr_array_find_with_equal_func(
		((MxExperiment *)profile->experiments->pdata[0])->warnings,
		"its size limit cut it while it was being read, so what came before 2.000 s is "
		"incomplete; open it again",
		g_str_equal, NULL);
}

static void test_cut(void)
{
	write_manifest();
	cut_at(MX_SECOND);
	g_assert_true(warns_of_cut(true));
	g_assert_false(warns_of_cut(false));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
	g_test_add_func("/load/decoded", test_decoded);
	g_test_add_func("/load/late-samples", test_late_samples);
	g_test_add_func("/load/replaced-small", test_replaced_small);
	g_test_add_func("/load/replaced-large", test_replaced_large);
	g_test_add_func("/load/cut", test_cut);
	return g_test_run();
}
