#include "display/symbol/functions.h"

#include "display/symbol/fde.h"
#include "display/symbol/pieces.h"
#include "display/symbol/plt.h"

struct MxFunctions {
	const MxImage *image;
	MxNames *names;
	MxDynamic dynamic;
	MxSymtab *symtab;
	MxRanges *fdes; /* read when an address has no symbol */
};

MxFunctions *mx_functions_new(const MxImage *image, const MxImage *debug, const MxGoTable *go,
			      MxNames *names)
{
	MxFunctions *functions = g_new0(MxFunctions, 1);
	GElf_Shdr header;
	bool debug_has_symbols = debug && mx_image_section(debug, ".symtab", &header);

	functions->image = image;
	functions->names = names;
	functions->dynamic = mx_dynamic_read(image);
	functions->symtab =
		mx_symtab_new(debug_has_symbols ? debug : image, &functions->dynamic, go);
	mx_names_use_symtab(names, functions->symtab);
	return functions;
}

void mx_functions_free(MxFunctions *functions)
{
	if (!functions)
		return;
	mx_symtab_free(functions->symtab);
	g_clear_pointer(&functions->fdes, g_array_unref);
	g_free(functions);
}

MxSymtab *mx_functions_symtab(const MxFunctions *functions)
{
	return functions->symtab;
}

static const MxSymbol *by_symbol(MxFunctions *functions, uint64_t address)
{
	const MxSymtabEntry *entry = mx_symtab_covering(functions->symtab, address);

	if (!entry)
		return NULL;
	if (entry->is_go) {
		entry = mx_symtab_go_function(functions->symtab, entry->name);
		return mx_names_go(functions->names, entry->address, entry->size, entry->name);
	}
	entry = mx_piece_owner(functions->symtab, entry);
	return mx_names_physical(functions->names, entry->address, entry->size, entry->name, "");
}

static const MxSymbol *by_stub(MxFunctions *functions, uint64_t address)
{
	MxPltEntry stub;

	if (!mx_plt_find(functions->image, &functions->dynamic, address, &stub))
		return NULL;
	if (!*stub.target) {
		const MxSymtabEntry *resolver = mx_symtab_at(functions->symtab, stub.resolver);

		stub.target = resolver ? resolver->name : NULL;
	}
	return mx_names_physical(functions->names, stub.address, stub.size, stub.target,
				 stub.target ? "@plt" : "");
}

const MxSymbol *mx_functions_import(MxFunctions *functions, uint64_t slot)
{
	const char *name = mx_plt_slot_target(&functions->dynamic, slot);

	return name ? mx_names_inlined(functions->names, name, name) : NULL;
}

static void narrow_to(MxRange *gap, uint64_t address, uint64_t start, uint64_t size)
{
	if (address - start < size) {
		gap->start = MAX(gap->start, start);
		gap->end = MIN(gap->end, start + size);
	}
}

/* The stretch around @address that no symbol, FDE or section boundary interrupts. */
static MxRange gap_around(const MxFunctions *functions, uint64_t address)
{
	const MxImage *image = functions->image;
	MxRange gap = { .end = UINT64_MAX };
	GElf_Shdr header;

	for (guint i = 0; i < image->segments->len; i++) {
		const GElf_Phdr *segment = &g_array_index(image->segments, GElf_Phdr, i);

		narrow_to(&gap, address, segment->p_vaddr, segment->p_filesz);
	}
	for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));)
		if (gelf_getshdr(section, &header) && header.sh_flags & SHF_EXECINSTR)
			narrow_to(&gap, address, header.sh_addr, header.sh_size);
	mx_ranges_narrow_gap(mx_symtab_ranges(functions->symtab), address, &gap);
	mx_ranges_narrow_gap(functions->fdes, address, &gap);
	return gap;
}

static const MxSymbol *by_extent(MxFunctions *functions, uint64_t address)
{
	if (!functions->fdes)
		functions->fdes = mx_fde_ranges(functions->image);

	const MxRange *fde = mx_ranges_find(functions->fdes, address);
	MxRange extent = fde ? *fde : gap_around(functions, address);
	const MxSymtabEntry *label = mx_symtab_at(functions->symtab, extent.start);

	/* Any number of stripped functions may follow an exported label that has no FDE. */
	if (label && label->is_dynamic && !fde)
		label = NULL;
	return mx_names_physical(functions->names, extent.start, extent.end - extent.start,
				 label ? label->name : NULL, "");
}

const MxSymbol *mx_functions_find(MxFunctions *functions, uint64_t address)
{
	return by_symbol(functions, address) ?: by_stub(functions, address)
		       ?: by_extent(functions, address);
}
