#include "display/symbol/inlines.h"

#include <dwarf.h>
#include <inttypes.h>

#include "display/symbol/die.h"
#include "display/symbol/linkname.h"

/* Comparing with a static function of the same name takes indexing its unit. */
#define MAX_NAMESAKES 16

struct MxInlines {
	MxUnitMap *units;
	MxFunctions *functions;
	MxNames *names;
	GHashTable *symbols; /* by where their abstract entry is */
	GHashTable *origins; /* from a symbol without an address to its Dwarf_Die */
	GArray *calls;       /* scratch space */
};

MxInlines *mx_inlines_new(MxUnitMap *units, MxFunctions *functions, MxNames *names)
{
	MxInlines *inlines = g_new(MxInlines, 1);

	inlines->units = units;
	inlines->functions = functions;
	inlines->names = names;
	inlines->symbols = g_hash_table_new(NULL, NULL);
	inlines->origins = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	inlines->calls = g_array_new(FALSE, FALSE, sizeof(Dwarf_Die));
	return inlines;
}

void mx_inlines_free(MxInlines *inlines)
{
	if (!inlines)
		return;
	g_hash_table_unref(inlines->symbols);
	g_hash_table_unref(inlines->origins);
	g_array_unref(inlines->calls);
	g_free(inlines);
}

static bool function_at(MxInlines *inlines, uint64_t address, Dwarf_Die *die)
{
	const MxUnitIndex *unit = mx_unit_map_find(inlines->units, address);

	return unit && mx_unit_index_function(unit, address, die);
}

/*
 * Static functions of one name are the same, from a header, if they are declared on one line.
 * Comparing their files too would take reading the line tables.
 */
static uint64_t line_of(Dwarf_Die *die)
{
	return mx_die_number(die, DW_AT_decl_line);
}

static bool is_copy_of(MxInlines *inlines, const MxSymtabEntry *entry, Dwarf_Die *origin)
{
	Dwarf_Die other;

	if (mx_link_name_is_unique(entry->name) || (!entry->unit && mx_die_is_external(origin)))
		return true;
	return function_at(inlines, entry->address, &other) && line_of(&other) == line_of(origin);
}

/* An address in an out-of-line copy of @origin that some other unit compiled, or 0. */
static uint64_t copy_elsewhere(MxInlines *inlines, Dwarf_Die *origin)
{
	const char *name = mx_die_linkage_name(origin) ?: mx_die_string(origin, DW_AT_name);

	if (!name)
		return 0;

	g_autoptr(GPtrArray) namesakes =
		mx_symtab_named(mx_functions_symtab(inlines->functions), name);

	for (guint i = 0; i < MIN(namesakes->len, MAX_NAMESAKES); i++) {
		const MxSymtabEntry *entry = namesakes->pdata[i];

		if (is_copy_of(inlines, entry, origin))
			return entry->address;
	}
	return 0;
}

static const MxSymbol *only_inlined(MxInlines *inlines, Dwarf_Die *origin)
{
	const char *linked = mx_die_linkage_name(origin);
	bool is_unique = linked && mx_link_name_is_unique(linked);
	/* gcc gives no linkage name to what is local to a file; C's are for the assembler. */
	g_autofree char *name = linked && mx_link_name_is_mangled(linked)
					? g_strndup(linked, mx_link_name_parse(linked).length)
					: mx_die_qualified_name(origin);

	if (!name)
		return NULL;

	g_autofree char *key =
		g_strdup_printf("%s %" PRIx64, name, is_unique ? 0 : line_of(origin));
	const MxSymbol *symbol = mx_names_inlined(inlines->names, key, name);

	if (!g_hash_table_contains(inlines->origins, symbol))
		g_hash_table_insert(inlines->origins, (void *)symbol,
				    g_memdup2(origin, sizeof(*origin)));
	return symbol;
}

/* NULL for a function without a name. */
static const MxSymbol *symbol_of(MxInlines *inlines, const MxUnitIndex *unit, Dwarf_Die *call)
{
	Dwarf_Die origin = mx_die_follow(call, DW_AT_abstract_origin);
	const MxSymbol *symbol = g_hash_table_lookup(inlines->symbols, origin.addr);

	/* With LTO, gcc leaves the references of a split unit pointing at nothing. */
	if (symbol || dwarf_tag(&origin) != DW_TAG_subprogram)
		return symbol;

	uint64_t copy = mx_unit_index_copy_of(unit, &origin) ?: copy_elsewhere(inlines, &origin);

	symbol =
		copy ? mx_functions_find(inlines->functions, copy) : only_inlined(inlines, &origin);
	g_hash_table_insert(inlines->symbols, origin.addr, (void *)symbol);
	return symbol;
}

void mx_inlines_at(MxInlines *inlines, uint64_t address, GPtrArray *symbols, GArray *calls)
{
	MxUnitIndex *unit = mx_unit_map_find(inlines->units, address);

	if (!unit)
		return;
	mx_unit_index_calls(unit, address, g_array_set_size(inlines->calls, 0));
	for (guint i = inlines->calls->len; i--;) {
		Dwarf_Die *call = &g_array_index(inlines->calls, Dwarf_Die, i);
		const MxSymbol *symbol = symbol_of(inlines, unit, call);

		if (symbol && symbols)
			g_ptr_array_add(symbols, (void *)symbol);
		if (symbol && calls)
			g_array_append_vals(calls, call, 1);
	}
}

bool mx_inlines_describe(MxInlines *inlines, const MxSymbol *symbol, Dwarf_Die *die)
{
	const Dwarf_Die *origin = g_hash_table_lookup(inlines->origins, symbol);

	if (origin)
		*die = *origin;
	return origin || (symbol->address && function_at(inlines, symbol->address, die));
}
