#include "display/symbol/extents.h"

#include "display/symbol/fde.h"
#include "display/symbol/linkname.h"

static bool is_executable(const MxImage *image, uint64_t address)
{
	for (guint i = 0; i < image->segments->len; i++) {
		const GElf_Phdr *segment = &g_array_index(image->segments, GElf_Phdr, i);

		if (segment->p_flags & PF_X && address - segment->p_vaddr < segment->p_filesz)
			return true;
	}
	return false;
}

void mx_extents_list_functions(const MxImage *image, MxFunctions *functions, GPtrArray *symbols)
{
	const MxRanges *named = mx_symtab_ranges(mx_functions_symtab(functions));
	g_autoptr(MxRanges) ranges = mx_fde_ranges(image);
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

	mx_ranges_sort(g_array_append_vals(ranges, named->data, named->len));
	for (guint i = 0; i < ranges->len; i++) {
		uint64_t address = mx_ranges_at(ranges, i)->start;
		const MxSymbol *symbol = mx_functions_find(functions, address);

		/* Labels of data, such as _end, have no type either. */
		if (symbol->address == address && is_executable(image, address) &&
		    g_hash_table_add(seen, (void *)symbol))
			g_ptr_array_add(symbols, (void *)symbol);
	}
}

static void add_extent(const MxImage *image, const char *piece, uint64_t address, uint64_t size,
		       GArray *extents)
{
	const uint8_t *file = g_bytes_get_data(image->bytes, NULL);
	MxExtent extent = { .piece = piece, .address = address };

	if (!mx_image_bytes_at(image, address, &extent.bytes))
		return;
	extent.offset = extent.bytes.at - file;
	extent.bytes.end = extent.bytes.at + MIN(size, mx_cursor_left(&extent.bytes));
	g_array_append_val(extents, extent);
}

void mx_extents_find(const MxImage *image, MxFunctions *functions, const MxSymbol *symbol,
		     GArray *extents)
{
	g_autoptr(GPtrArray) namesakes =
		mx_symtab_named(mx_functions_symtab(functions), symbol->mangled);
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

	add_extent(image, NULL, symbol->address, symbol->size, extents);
	g_hash_table_add(seen, GSIZE_TO_POINTER(symbol->address));
	for (guint i = 0; i < namesakes->len; i++) {
		const MxSymtabEntry *entry = namesakes->pdata[i];

		if (g_hash_table_add(seen, GSIZE_TO_POINTER(entry->address)) &&
		    mx_functions_find(functions, entry->address) == symbol)
			add_extent(image, entry->name + mx_link_name_parse(entry->name).length,
				   entry->address, entry->size, extents);
	}
}
