#include "display/symbol/names.h"

#include <inttypes.h>

#include "display/symbol/demangle.h"
#include "display/symbol/linkname.h"

struct MxNames {
	char *module;
	GStringChunk *strings;
	GHashTable *by_address;
	GHashTable *by_key;
};

MxNames *mx_names_new(const char *path)
{
	MxNames *names = g_new(MxNames, 1);

	names->module = g_path_get_basename(path);
	names->strings = g_string_chunk_new(4096);
	names->by_address = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	names->by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	return names;
}

void mx_names_free(MxNames *names)
{
	g_free(names->module);
	g_string_chunk_free(names->strings);
	g_hash_table_unref(names->by_address);
	g_hash_table_unref(names->by_key);
	g_free(names);
}

static const char *keep(MxNames *names, const char *name, const char *tag)
{
	g_autofree char *tagged = g_strconcat(name, tag, NULL);

	return g_string_chunk_insert(names->strings, tagged);
}

static MxSymbol *new_symbol(MxNames *names, const char *name, const char *tag)
{
	MxSymbol *symbol = g_new0(MxSymbol, 1);
	g_autofree char *long_name = mx_demangle(name, true);
	g_autofree char *short_name = long_name ? mx_demangle(name, false) : NULL;

	symbol->mangled = keep(names, name, tag);
	symbol->long_name = long_name ? keep(names, long_name, tag) : symbol->mangled;
	symbol->short_name = short_name ? keep(names, short_name, tag) : symbol->long_name;
	return symbol;
}

const MxSymbol *mx_names_physical(MxNames *names, uint64_t address, uint64_t size,
				  const char *link_name, const char *tag)
{
	const MxSymbol *known = g_hash_table_lookup(names->by_address, GSIZE_TO_POINTER(address));

	if (known)
		return known;

	g_autofree char *name =
		link_name ? g_strndup(link_name, mx_link_name_parse(link_name).length)
			  : g_strdup_printf("<static>@0x%" PRIx64 " (%s)", address, names->module);
	MxSymbol *symbol = new_symbol(names, name, tag);

	symbol->address = address;
	symbol->size = size;
	g_hash_table_insert(names->by_address, GSIZE_TO_POINTER(address), symbol);
	return symbol;
}

const MxSymbol *mx_names_inlined(MxNames *names, const char *key, const char *name)
{
	MxSymbol *symbol = g_hash_table_lookup(names->by_key, key);

	if (!symbol) {
		symbol = new_symbol(names, name, "");
		g_hash_table_insert(names->by_key, g_strdup(key), symbol);
	}
	return symbol;
}

const MxSymbol *mx_names_unplaced(MxNames *names, uint64_t offset)
{
	g_autofree char *name = g_strdup_printf("%s+0x%" PRIx64, names->module, offset);

	return mx_names_inlined(names, name, name);
}
