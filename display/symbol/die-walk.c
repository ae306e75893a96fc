#include "display/symbol/die-walk.h"

#include "display/symbol/die.h"

typedef struct {
	MxDieVisitor visit;
	void *context;
	const void *position;
} DieWalk;

/*
 * As dwarf_siblingof(), given the null entry that ends the children of @die. Without that, libdw
 * reads them again unless the compiler wrote sibling links, which LLVM doesn't.
 */
static int find_sibling(Dwarf_Die *die, char *children_end, Dwarf_Die *sibling)
{
	if (children_end && !*children_end &&
	    dwarf_die_addr_die(dwarf_cu_getdwarf(die->cu), children_end + 1, sibling) &&
	    sibling->cu == die->cu)
		return !children_end[1];
	return dwarf_siblingof(die, sibling);
}

/* Returns the null entry after the last child of @parent, or NULL if that was not reached. */
static char *walk_children(DieWalk *walk, Dwarf_Die *parent, unsigned parent_state, int depth)
{
	Dwarf_Die die, next;

	if (depth == MX_MAX_DIE_DEPTH || dwarf_child(parent, &die))
		return NULL;
	for (; die.addr > walk->position; die = next) {
		unsigned state = parent_state;
		char *end = NULL;

		walk->position = die.addr;
		if (walk->visit(&die, &state, walk->context))
			end = walk_children(walk, &die, state, depth + 1);

		int status = find_sibling(&die, end, &next);

		if (status)
			return status > 0 ? next.addr : NULL;
	}
	return NULL;
}

void mx_die_walk(Dwarf_Die *root, MxDieVisitor visit, void *context)
{
	walk_children(&(DieWalk){ visit, context, root->addr }, root, 0, 0);
}
