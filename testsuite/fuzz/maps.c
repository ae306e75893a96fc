/* The input is the text of /proc/PID/maps, in which a program chooses the paths. */
#include "collect/event/maps.h"
#include "testsuite/fuzz/target.h"

static void add_path(const MxEvent *event, void *context)
{
	g_string_append(context, event->map->path);
}

static void run(G_GNUC_UNUSED void *state, MxCursor input)
{
	g_autofree char *first = mx_fuzz_text(input), *second = g_strdup(first);
	g_autoptr(GString) paths = g_string_new(NULL);
	g_autoptr(GHashTable) known = NULL;

	mx_maps_report((MxEvent){ 0 }, first, &known, add_path, paths);
	g_string_truncate(paths, 0);
	mx_maps_report((MxEvent){ 0 }, second, &known, add_path, paths);
	g_assert_cmpstr(paths->str, ==, "");
}

const MxFuzzTarget mx_fuzz_maps = { "maps", NULL, run };
