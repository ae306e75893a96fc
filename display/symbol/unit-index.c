#include "display/symbol/unit-index.h"

#include <dwarf.h>

#include "common/base/array.h"
#include "display/symbol/die-walk.h"
#include "display/symbol/die.h"

typedef struct {
	Dwarf_Die die;
	guint caller; /* the index of the call around it plus one, or 0 */
} Call;

typedef struct {
	Dwarf_Die die;
	/* Filled on first use. The ranges index the calls, and are in their order. */
	GArray *calls;
	MxRanges *ranges;
} Function;

struct MxUnitIndex {
	Dwarf_Die die;
	GArray *functions;
	MxRanges *ranges;   /* values index the functions */
	GHashTable *copies; /* from where an abstract entry is to an address in its copy */
};

static void add_function(MxUnitIndex *unit, Dwarf_Die *die)
{
	Function function = { .die = *die };
	guint first = unit->ranges->len;

	if (!mx_die_add_ranges(die, unit->ranges, unit->functions->len))
		return;
	g_array_append_val(unit->functions, function);
	g_hash_table_insert(unit->copies, mx_die_follow(die, DW_AT_abstract_origin).addr,
			    GSIZE_TO_POINTER(mx_ranges_at(unit->ranges, first)->start));
}

/* gcc puts the code of lambdas and local classes inside the function that declares them. */
static bool visit_for_functions(Dwarf_Die *die, G_GNUC_UNUSED unsigned *state, void *unit)
{
	switch (dwarf_tag(die)) {
	case DW_TAG_subprogram:
		if (dwarf_hasattr(die, DW_AT_declaration))
			return false;
		add_function(unit, die);
		return true;
	case DW_TAG_namespace:
	case DW_TAG_module:
	case DW_TAG_class_type:
	case DW_TAG_structure_type:
	case DW_TAG_union_type:
	case DW_TAG_enumeration_type:
	case DW_TAG_lexical_block:
		return true;
	default:
		return false;
	}
}

static bool visit_for_calls(Dwarf_Die *die, unsigned *caller, void *context)
{
	Function *function = context;
	int tag = dwarf_tag(die);
	Call call = { *die, *caller };

	if (tag != DW_TAG_inlined_subroutine)
		return tag == DW_TAG_lexical_block || tag == DW_TAG_try_block ||
		       tag == DW_TAG_catch_block;
	mx_die_add_ranges(die, function->ranges, function->calls->len);
	g_array_append_val(function->calls, call);
	*caller = function->calls->len;
	return true;
}

static void clear_function(void *data)
{
	Function *function = data;

	g_clear_pointer(&function->calls, g_array_unref);
	g_clear_pointer(&function->ranges, g_array_unref);
}

MxUnitIndex *mx_unit_index_new(Dwarf_Die *die, Dwarf_Die *contents)
{
	MxUnitIndex *unit = g_new(MxUnitIndex, 1);

	unit->die = *die;
	unit->functions = mx_array_new(sizeof(Function), clear_function);
	unit->ranges = mx_ranges_new();
	unit->copies = g_hash_table_new(NULL, NULL);
	mx_die_walk(contents, visit_for_functions, unit);
	mx_ranges_sort(unit->ranges);
	return unit;
}

void mx_unit_index_free(MxUnitIndex *unit)
{
	g_array_unref(unit->functions);
	g_array_unref(unit->ranges);
	g_hash_table_unref(unit->copies);
	g_free(unit);
}

Dwarf_Die mx_unit_index_die(const MxUnitIndex *unit)
{
	return unit->die;
}

static Function *function_at(const MxUnitIndex *unit, uint64_t address)
{
	const MxRange *range = mx_ranges_find(unit->ranges, address);

	return range ? &g_array_index(unit->functions, Function, range->value) : NULL;
}

bool mx_unit_index_function(const MxUnitIndex *unit, uint64_t address, Dwarf_Die *die)
{
	const Function *function = function_at(unit, address);

	if (function)
		*die = function->die;
	return function;
}

/* A call comes after those around it, so the last one that holds the address is the innermost. */
static guint innermost_call(const Function *function, uint64_t address)
{
	for (guint i = function->ranges->len; i--;) {
		const MxRange *range = mx_ranges_at(function->ranges, i);

		if (range->start <= address && address < range->end)
			return range->value + 1;
	}
	return 0;
}

void mx_unit_index_calls(MxUnitIndex *unit, uint64_t address, GArray *calls)
{
	Function *function = function_at(unit, address);

	if (!function)
		return;
	if (!function->calls) {
		function->calls = g_array_new(FALSE, FALSE, sizeof(Call));
		function->ranges = mx_ranges_new();
		mx_die_walk(&function->die, visit_for_calls, function);
	}
	for (guint link = innermost_call(function, address); link;) {
		const Call *call = &g_array_index(function->calls, Call, link - 1);

		g_array_append_val(calls, call->die);
		link = call->caller;
	}
}

uint64_t mx_unit_index_copy_of(const MxUnitIndex *unit, const Dwarf_Die *origin)
{
	return GPOINTER_TO_SIZE(g_hash_table_lookup(unit->copies, origin->addr));
}
