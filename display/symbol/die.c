#include "display/symbol/die.h"

#include <dwarf.h>

#define MAX_REFERENCES 16
/* Many entries can point at one long list. */
#define MAX_RANGES (1 << 22)

const char *mx_die_string(Dwarf_Die *die, unsigned attribute)
{
	Dwarf_Attribute value;

	return dwarf_formstring(dwarf_attr_integrate(die, attribute, &value));
}

uint64_t mx_die_number(Dwarf_Die *die, unsigned attribute)
{
	Dwarf_Attribute value;
	Dwarf_Word number;

	return dwarf_formudata(dwarf_attr_integrate(die, attribute, &value), &number) ? 0 : number;
}

Dwarf_Die mx_die_follow(Dwarf_Die *die, unsigned attribute)
{
	Dwarf_Die last = *die, next;
	Dwarf_Attribute reference;

	for (int i = 0; i < MAX_REFERENCES &&
			dwarf_formref_die(dwarf_attr(&last, attribute, &reference), &next);
	     i++)
		last = next;
	return last;
}

bool mx_die_add_ranges(Dwarf_Die *die, MxRanges *ranges, uint64_t value)
{
	guint before = ranges->len;
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0;
	     ranges->len < MAX_RANGES && (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
		/* The linker moves the code that it drops to address 0, or to 1. */
		if (start > 1 && start < end)
			mx_ranges_add(ranges, start, end, value);
	}
	return ranges->len > before;
}

const char *mx_die_linkage_name(Dwarf_Die *die)
{
	return mx_die_string(die, DW_AT_linkage_name)
		       ?: mx_die_string(die, DW_AT_MIPS_linkage_name);
}

bool mx_die_is_external(Dwarf_Die *die)
{
	Dwarf_Attribute value;
	bool flag;

	return !dwarf_formflag(dwarf_attr_integrate(die, DW_AT_external, &value), &flag) && flag;
}

/* Entries don't point at their parents, but lie between their parent and its next sibling. */
static bool step_towards(Dwarf_Die *scope, const Dwarf_Die *target)
{
	Dwarf_Die child, next;

	if (dwarf_child(scope, &child))
		return false;
	while (!dwarf_siblingof(&child, &next) && next.addr > child.addr &&
	       next.addr <= target->addr)
		child = next;
	*scope = child;
	return child.addr < target->addr;
}

static const char *scope_name(Dwarf_Die *scope)
{
	const char *name = mx_die_string(scope, DW_AT_name);

	switch (dwarf_tag(scope)) {
	case DW_TAG_namespace:
		return name ?: "(anonymous namespace)";
	case DW_TAG_class_type:
	case DW_TAG_structure_type:
	case DW_TAG_union_type:
		return name ?: "{unnamed type}";
	default:
		return name;
	}
}

char *mx_die_qualified_name(Dwarf_Die *die)
{
	const char *name = mx_die_string(die, DW_AT_name);
	Dwarf_Die declaration = mx_die_follow(die, DW_AT_specification), scope;

	if (!name || !dwarf_diecu(&declaration, &scope, NULL, NULL))
		return g_strdup(name);

	GString *qualified = g_string_new(NULL);

	for (int depth = 0; depth < MX_MAX_DIE_DEPTH && step_towards(&scope, &declaration);
	     depth++) {
		const char *outer = scope_name(&scope);

		if (outer)
			g_string_append_printf(qualified, "%s::", outer);
	}
	return g_string_free(g_string_append(qualified, name), FALSE);
}

char *mx_die_path_in_unit(Dwarf_Die *unit, const char *path)
{
	const char *directory = mx_die_string(unit, DW_AT_comp_dir);

	/* libdw has already put the directory before some names; it is relative in distributions.
	 */
	if (!directory || g_path_is_absolute(path) || g_str_has_prefix(path, directory))
		return g_strdup(path);
	return g_build_filename(directory, path, NULL);
}
