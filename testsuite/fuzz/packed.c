/* The input is a packed experiment. Unpacking it makes one directory, or nothing. */
#include <unistd.h>

#include "common/base/file.h"
#include "common/format/packed.h"
#include "testsuite/fuzz/target.h"

#define FILE_NAME "a.er.zip"

static void run(G_GNUC_UNUSED void *state, MxCursor input)
{
	g_autoptr(GBytes) file = g_bytes_new(input.at, mx_cursor_left(&input));
	g_autoptr(GError) error = NULL;

	g_assert_true(mx_write_file(FILE_NAME, file, NULL));
	json_decref(mx_packed_load_manifest(FILE_NAME, NULL));
	g_mkdir_with_parents("outer/inner", 0777);
	if (mx_unpack(FILE_NAME, "outer/inner/a.er", (MxPackLimits){ 100, 1 << 20, false }, &error))
		mx_remove_tree("outer/inner/a.er");
	else
		g_assert_nonnull(error);
	g_assert_true(rmdir("outer/inner") == 0 && rmdir("outer") == 0);
	unlink(FILE_NAME);
}

const MxFuzzTarget mx_fuzz_packed = { "packed", NULL, run };
