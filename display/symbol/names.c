#include "display/symbol/names.h"

#include <inttypes.h>

#include "display/symbol/cython.h"
#include "display/symbol/demangle.h"
#include "display/symbol/linkname.h"

struct MxNames {
	char *module;
	GStringChunk *strings;
	GHashTable *by_address;
	GHashTable *by_key;

	MxCythonNames *cython; /* made when a name needs it */
	/* What it has yet to be told of, or NULL. */
	const MxSymtab *symtab;
	Dwarf *dwarf;
};

MxNames *mx_names_new(const char *path)
{
	MxNames *names = g_new0(MxNames, 1);

	names->module = g_path_get_basename(path);
	names->strings = g_string_chunk_new(4096);
	names->by_address = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	names->by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	return names;
}

void mx_names_free(MxNames *names)
{
	mx_cython_names_free(names->cython);
	g_free(names->module);
	g_string_chunk_free(names->strings);
	g_hash_table_unref(names->by_address);
	g_hash_table_unref(names->by_key);
	g_free(names);
}

void mx_names_use_symtab(MxNames *names, const MxSymtab *symtab)
{
	names->symtab = symtab;
}

void mx_names_use_dwarf(MxNames *names, Dwarf *dwarf)
{
	names->dwarf = dwarf;
}

static void add_cython_symbols(MxNames *names)
{
	const MxRanges *ranges = mx_symtab_ranges(names->symtab);

	for (guint i = 0; i < ranges->len; i++) {
		const MxSymtabEntry *entry =
			mx_symtab_at(names->symtab, g_array_index(ranges, MxRange, i).start);

		if (!entry || !strstr(entry->name, "__pyx_"))
			continue;

		g_autofree char *linked =
			g_strndup(entry->name, mx_link_name_parse(entry->name).length);
		g_autofree char *from_cpp = mx_demangle(linked, false);

		mx_cython_names_add(names->cython, from_cpp ?: linked);
	}
}

/* A cpdef function is usually inlined into its wrappers, and has no symbol. */
static void add_cython_strings(MxNames *names)
{
	const char *text;
	size_t length;

	for (Dwarf_Off at = 0; (text = dwarf_getstring(names->dwarf, at, &length));
	     at += length + 1)
		if (g_str_has_prefix(text, "__pyx_f_"))
			mx_cython_names_add(names->cython, text);
}

static const MxCythonNames *cython_names(MxNames *names)
{
	if (!names->cython)
		names->cython = mx_cython_names_new(names->module);
	if (names->symtab)
		add_cython_symbols(names);
	if (names->dwarf)
		add_cython_strings(names);
	names->symtab = NULL;
	names->dwarf = NULL;
	return names->cython;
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
	const char *plain = short_name ?: name, *own = NULL;
	g_autofree char *cython = g_str_has_prefix(plain, "__pyx_")
					  ? mx_cython_name(cython_names(names), plain, &own)
					  : NULL;

	symbol->mangled = keep(names, name, tag);
	if (cython) {
		symbol->long_name = keep(names, cython, tag);
		symbol->short_name = symbol->long_name + (own - cython);
		return symbol;
	}
	symbol->long_name = long_name ? keep(names, long_name, tag) : symbol->mangled;
	symbol->short_name = short_name ? keep(names, short_name, tag) : symbol->long_name;
	return symbol;
}

static const MxSymbol *place(MxNames *names, MxSymbol *symbol, uint64_t address, uint64_t size)
{
	symbol->address = address;
	symbol->size = size;
	g_hash_table_insert(names->by_address, GSIZE_TO_POINTER(address), symbol);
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

	return place(names, new_symbol(names, name, tag), address, size);
}

const MxSymbol *mx_names_go(MxNames *names, uint64_t address, uint64_t size, const char *name)
{
	return g_hash_table_lookup(names->by_address, GSIZE_TO_POINTER(address))
		       ?: place(names, new_symbol(names, name, ""), address, size);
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
