#include "common/format/layout.h"
#include "common/format/manifest.h"
#include "testsuite/unit/common/scratch.h"

static void save(const char *name, GBytes *bytes)
{
	scratch_write(name, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
	g_bytes_unref(bytes);
}

static void save_example(void)
{
	g_autoptr(MxManifest) manifest = mx_manifest_new();

	manifest->command = g_strsplit("run|a \"b\"\n|\xff", "|", -1);
	manifest->host = g_strdup("машина");
	manifest->realtime_ns = INT64_MAX;
	manifest->kernel_frames = true;
	mx_manifest_add_event(manifest, "totalcpu", "Total CPU Time", "ns");
	g_assert_cmpuint(mx_manifest_add_event(manifest, "wait", "Wait Time", "ns"), ==, 1);
	save(MX_PATH_MANIFEST, mx_manifest_to_json(manifest));
}

/* Saves the example with its first @old replaced. */
static void save_edited(const char *old, const char *replacement)
{
	g_autofree char *text = NULL;

	save_example();
	g_assert_true(g_file_get_contents(scratch_path(MX_PATH_MANIFEST), &text, NULL, NULL));

	g_autoptr(GString) edited = g_string_new(text);

	g_assert_cmpuint(g_string_replace(edited, old, replacement, 1), ==, 1);
	g_assert_cmpuint(g_string_replace(edited, "\"crc32\"", "\"other\"", 1), ==, 1);
	scratch_write(MX_PATH_MANIFEST, edited->str, -1);
}

static void assert_refused(const char *directory, const char *reason)
{
	g_autoptr(GError) error = NULL;

	g_assert_null(mx_manifest_read(directory, &error));
	assert_error_says(error, reason);
	assert_error_says(error, directory);
}

static void test_round_trip(void)
{
	const char *command[] = { "run", "a \"b\"\n", "\uFFFD", NULL };

	save_edited("{", "{ \"later\": [1],");

	g_autoptr(MxManifest) manifest = mx_manifest_read(scratch_directory(), NULL);

	g_assert_nonnull(manifest);
	g_assert_cmpstrv(manifest->command, command);
	g_assert_cmpstr(manifest->host, ==, "машина");
	g_assert_cmpstr(manifest->kernel, ==, "");
	g_assert_cmpint(manifest->realtime_ns, ==, INT64_MAX);
	g_assert_true(manifest->kernel_frames);
	g_assert_cmpuint(manifest->events->len, ==, 2);
	g_assert_cmpstr(g_array_index(manifest->events, MxEventType, 1).title, ==, "Wait Time");
}

static void test_not_an_experiment(void)
{
	assert_refused(scratch_path("absent"), "No such file");
	assert_refused(scratch_directory(), "not an mx experiment");
	assert_refused(scratch_write("file", "", 0), "not an mx experiment");
	save_edited(MX_FORMAT_NAME, "other");
	assert_refused(scratch_directory(), "not an mx experiment");
	g_assert_false(mx_is_experiment(scratch_directory()));
}

static void test_newer_version(void)
{
	save_edited("\"version\": ", "\"version\": 9");
	assert_refused(scratch_directory(), "use a newer mx");
	g_assert_true(mx_is_experiment(scratch_directory()));
}

static void test_damaged(void)
{
	static const char *const edits[][3] = {
		{ "\"version\":", "\"version\"", "is damaged: line" },
		{ "\"version\": ", "\"version\": -", "version" },
		{ "\"kernel_frames\": true", "\"kernel_frames\": 1", "kernel_frames" },
		{ "\"run\"", "7", "command" },
		{ "\"cpus\"", "\"other\"", "cpus" },
		{ "\"events\"", "\"other\"", "no events" },
		{ "\"sample\"", "\"other\"", "'sample' records" },
		{ "\"weight\"", "\"other\"", "'weight'" },
		{ "\"delta\"", "\"string\"", "wrong type" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
		save_edited(edits[i][0], edits[i][1]);
		assert_refused(scratch_directory(), edits[i][2]);
	}
	scratch_write(MX_PATH_MANIFEST, "", 0);
	assert_refused(scratch_directory(), "is damaged");
}

static void test_process(void)
{
	g_auto(MxProcessInfo) read = { 0 }, damaged = { 0 };
	g_autoptr(GError) error = NULL;

	save(MX_PATH_PROCESS,
	     mx_process_info_to_json(&(MxProcessInfo){ .pid = 42, .name = "java" }));
	g_assert_true(mx_process_info_read(&read, scratch_directory(), NULL));
	g_assert_cmpint(read.pid, ==, 42);
	g_assert_cmpstr(read.name, ==, "java");

	scratch_write(MX_PATH_PROCESS, "{ \"pid\": 42 }", -1);
	g_assert_false(mx_process_info_read(&damaged, scratch_directory(), &error));
	assert_error_says(error, "process.json is damaged");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
	g_test_add_func("/manifest/round-trip", test_round_trip);
	g_test_add_func("/manifest/not-an-experiment", test_not_an_experiment);
	g_test_add_func("/manifest/newer-version", test_newer_version);
	g_test_add_func("/manifest/damaged", test_damaged);
	g_test_add_func("/manifest/process", test_process);
	return g_test_run();
}
