/* Prints the method and the source line of each scope of an experiment's first process. */
#include <inttypes.h>
#include <stdio.h>

#include "common/format/layout.h"
#include "common/format/manifest.h"
#include "common/format/reader.h"

static bool print(MxRecordKind kind, const void *records, size_t count, void *names,
		  G_GNUC_UNUSED GError **error)
{
	const MxMethodRecord *methods = records;
	const MxScopeRecord *scopes = records;

	for (size_t i = 0; kind == MX_RECORD_METHOD && i < count; i++)
		g_ptr_array_add(names, g_strdup_printf("%s %s", methods[i].file, methods[i].name));
	for (size_t i = 0; kind == MX_RECORD_SCOPE && i < count; i++)
		printf("%s %" PRIu64 "\n",
		       (char *)g_ptr_array_index((GPtrArray *)names, scopes[i].method - 1),
		       scopes[i].line);
	return true;
}

int main(int argc, char **argv)
{
	g_autoptr(MxManifest) manifest = argc == 2 ? mx_manifest_read(argv[1], NULL) : NULL;

	if (!manifest)
		return 2;

	g_autoptr(MxReader) reader = mx_reader_new(manifest->schema);
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *path =
		g_build_filename(argv[1], MX_PATH_PROCESSES, "1", MX_PATH_JITMAP, NULL);
	MxStreamHealth health;

	return !mx_reader_read(reader, path, print, names, &health, NULL);
}
