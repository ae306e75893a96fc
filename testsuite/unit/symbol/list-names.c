/*
 * usage: list-names FILE [--sources|--lines]
 * Names every byte of code in FILE, and prints each distinct chain once: "outer;inlined;...".
 * The second symbol to have some name is "name#2". With --sources, each name has its file.
 * With --lines, the chain is followed by the line of each name.
 */
#include <stdio.h>

#include "common/elf/image.h"
#include "display/symbol/module.h"

typedef struct {
	MxModule *module;
	bool with_sources, with_lines;
	GHashTable *labels; /* by symbol */
	GHashTable *uses;   /* of each name */
	GHashTable *printed;
} Listing;

static const char *label_of(Listing *listing, const MxSymbol *symbol)
{
	const char *known = g_hash_table_lookup(listing->labels, symbol);

	if (known)
		return known;

	GString *label = g_string_new(symbol->long_name);
	guint uses = GPOINTER_TO_UINT(g_hash_table_lookup(listing->uses, symbol->long_name)) + 1;

	g_hash_table_insert(listing->uses, (char *)symbol->long_name, GUINT_TO_POINTER(uses));
	if (uses > 1)
		g_string_append_printf(label, "#%u", uses);
	if (listing->with_sources)
		g_string_append_printf(label, " %s",
				       mx_module_source_file(listing->module, symbol));
	g_hash_table_insert(listing->labels, (void *)symbol, label->str);
	return g_string_free(label, FALSE);
}

static void append_lines(MxModule *module, uint64_t offset, GString *chain)
{
	g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(MxLine));

	mx_module_lines(module, offset, lines);
	for (guint i = 0; i < lines->len; i++)
		g_string_append_printf(chain, " %s:%u", g_array_index(lines, MxLine, i).file,
				       g_array_index(lines, MxLine, i).line);
}

static void list_offset(Listing *listing, uint64_t offset)
{
	g_autoptr(GPtrArray) inlined = g_ptr_array_new();
	GString *chain =
		g_string_new(label_of(listing, mx_module_function(listing->module, offset)));

	mx_module_inlined(listing->module, offset, inlined);
	for (guint i = 0; i < inlined->len; i++)
		g_string_append_printf(chain, ";%s", label_of(listing, inlined->pdata[i]));
	if (listing->with_lines)
		append_lines(listing->module, offset, chain);

	char *line = g_string_free(chain, FALSE);

	if (g_hash_table_add(listing->printed, line))
		puts(line);
}

int main(int argc, char **argv)
{
	g_autoptr(MxImage) image = argc > 1 ? mx_image_open(argv[1], NULL) : NULL;

	if (!image) {
		fputs("usage: list-names ELF-FILE [--sources|--lines]\n", stderr);
		return 2;
	}
	g_autofree char *path = g_canonicalize_filename(argv[1], NULL);
	MxObjectRecord object = { .path = path,
				  .build_id = image->build_id,
				  .archive = "",
				  .size = image->status.st_size,
				  .mtime = mx_image_mtime(image) };
	g_autoptr(MxModule) module = mx_module_new(&object, ".");
	g_autoptr(GHashTable) labels = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) printed =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	Listing listing = { module,
			    !g_strcmp0(argv[2], "--sources"),
			    !g_strcmp0(argv[2], "--lines"),
			    labels,
			    uses,
			    printed };

	for (guint i = 0; i < image->segments->len; i++) {
		const GElf_Phdr *segment = &g_array_index(image->segments, GElf_Phdr, i);

		for (uint64_t at = 0; segment->p_flags & PF_X && at < segment->p_filesz; at++)
			list_offset(&listing, segment->p_offset + at);
	}
	return 0;
}
