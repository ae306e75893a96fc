#include "common/format/inventory.h"

#include <fts.h>

#include "common/base/file.h"
#include "common/format/document.h"
#include "common/format/layout.h"

#define INVENTORY "inventory.json"
#define KEY "stream_bytes"

/* -1 if there is a link: the loader follows it, but it may lead anywhere. */
static int64_t measure_streams(const char *directory)
{
	FTS *tree = fts_open((char *[]){ (char *)directory, NULL },
			     FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
	int64_t bytes = tree ? 0 : -1;

	for (FTSENT *entry; bytes >= 0 && (entry = fts_read(tree));) {
		const char *name = entry->fts_name;

		if (entry->fts_level == 1 && g_str_equal(name, MX_PATH_ARCHIVE))
			fts_set(tree, entry, FTS_SKIP);
		else if (entry->fts_info == FTS_SL ||
			 (entry->fts_info == FTS_F && *name != '.' &&
			  !g_str_has_suffix(name, ".json") &&
			  !g_str_has_suffix(name, MX_SUFFIX_INDEX) &&
			  __builtin_add_overflow(bytes, entry->fts_statp->st_size, &bytes)))
			bytes = -1;
	}
	if (tree)
		fts_close(tree);
	return bytes;
}

void mx_inventory_take(const char *directory)
{
	g_autofree char *path = g_build_filename(directory, INVENTORY, NULL);
	json_auto_t *document = json_pack("{sI}", KEY, (json_int_t)measure_streams(directory));
	g_autoptr(GBytes) text = mx_document_dump(document);

	mx_write_file(path, text, NULL);
}

uint64_t mx_inventory_missing(const char *directory)
{
	g_autofree char *path = g_build_filename(directory, INVENTORY, NULL);
	json_auto_t *document = mx_document_load(path, NULL);
	int64_t noted = json_integer_value(json_object_get(document, KEY));
	int64_t found = noted > 0 ? measure_streams(directory) : -1;

	return found >= 0 && found < noted ? noted - found : 0;
}
