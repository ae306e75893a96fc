/* Loading an experiment that changes meanwhile. */
#include "common/base/units.h"
#include "common/format/layout.h"
#include "common/format/stream.h"
#include "display/load/load.h"
#include "testsuite/unit/common/scratch.h"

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

static bool cut_again(G_GNUC_UNUSED const MxExperiment *experiment, G_GNUC_UNUSED void *context,
		      G_GNUC_UNUSED GError **error)
{
	cut_at(2 * MX_SECOND);
	return true;
}

static bool warns_of_cut(MxLoadWatcher watcher)
{
	g_autoptr(MxProfile) profile = mx_profile_new();

	g_assert_true(mx_load_portion(profile, scratch_directory(), 0, NULL, watcher, NULL, NULL));
	return g_ptr_array_find_with_equal_func(
		((MxExperiment *)profile->experiments->pdata[0])->warnings,
		"its size limit cut it while it was being read, so what came before 2.000 s is "
		"incomplete; open it again",
		g_str_equal, NULL);
}

static void test_cut(void)
{
	g_autoptr(MxManifest) manifest = mx_manifest_new();

	mx_manifest_add_event(manifest, "totalcpu", "Total CPU Time", "ns");

	g_autoptr(GBytes) json = mx_manifest_to_json(manifest);

	scratch_write(MX_PATH_MANIFEST, g_bytes_get_data(json, NULL),
		      (gssize)g_bytes_get_size(json));
	cut_at(MX_SECOND);
	g_assert_true(warns_of_cut(cut_again));
	g_assert_false(warns_of_cut(NULL));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
	g_test_add_func("/load/cut", test_cut);
	return g_test_run();
}
