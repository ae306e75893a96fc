#include "display/symbol/pieces.h"

#include "display/symbol/linkname.h"

/* How well a symbol of the same name stands for a piece, from worst to best. */
typedef enum {
	UNRELATED,
	COLD_SIBLING,
	SIBLING,
	EXTERNAL_FUNCTION,
	FUNCTION_IN_UNIT,
	NAMED_FUNCTION, /* f.lto_priv.1 for f.lto_priv.1.cold */
} Kinship;

static Kinship kinship(const MxSymtabEntry *piece, const MxSymtabEntry *other)
{
	MxLinkName name = mx_link_name_parse(other->name);
	bool same_unit = other->unit == piece->unit;
	size_t length = strlen(other->name);

	if (name.is_piece) {
		if (!same_unit && !mx_link_name_is_unique(other->name))
			return UNRELATED;
		return name.is_cold ? COLD_SIBLING : SIBLING;
	}
	if (length > name.length && (same_unit || !other->unit) &&
	    !strncmp(piece->name, other->name, length) && piece->name[length] == '.')
		return NAMED_FUNCTION;
	if (same_unit)
		return FUNCTION_IN_UNIT;
	return other->unit ? UNRELATED : EXTERNAL_FUNCTION;
}

const MxSymtabEntry *mx_piece_owner(MxSymtab *symtab, const MxSymtabEntry *entry)
{
	if (!mx_link_name_parse(entry->name).is_piece)
		return entry;

	g_autoptr(GPtrArray) namesakes = mx_symtab_named(symtab, entry->name);
	const MxSymtabEntry *owner = entry;
	Kinship closest = UNRELATED;

	for (guint i = 0; i < namesakes->len; i++) {
		Kinship found = kinship(entry, namesakes->pdata[i]);

		if (found > closest) {
			closest = found;
			owner = namesakes->pdata[i];
		}
	}
	return mx_symtab_at(symtab, owner->address);
}
