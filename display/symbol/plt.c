#include "display/symbol/plt.h"

#define SHORT_STUB 8
#define LONG_STUB 16

#define ENDBR64 "\xf3\x0f\x1e\xfa"
#define MOVE_TO_R11D "\x41\xbb"
#define BND "\xf2"
#define JUMP_THROUGH_RIP "\xff\x25"
#define PUSH "\x68"

static bool skip(MxCursor *code, const char *opcode, size_t operand_size)
{
	size_t size = strlen(opcode);
	MxCursor skipped;

	return mx_cursor_left(code) >= size && !memcmp(code->at, opcode, size) &&
	       mx_cursor_take(code, size + operand_size, &skipped);
}

/* Finds the GOT slot that the stub at @entry's address jumps through, and the stub's size. */
static bool decode_stub(const MxImage *image, MxPltEntry *entry, uint64_t *slot)
{
	MxCursor code;
	int32_t distance;

	if (!mx_image_bytes_at(image, entry->address, &code))
		return false;

	const uint8_t *start = code.at;

	skip(&code, ENDBR64, 0);
	skip(&code, MOVE_TO_R11D, 4);
	skip(&code, BND, 0);
	if (!skip(&code, JUMP_THROUGH_RIP, 0) ||
	    !mx_cursor_copy(&code, &distance, sizeof(distance)))
		return false;
	*slot = entry->address + (code.at - start) + distance;
	skip(&code, PUSH, 4);
	entry->size = code.at - start > SHORT_STUB ? LONG_STUB : SHORT_STUB;
	return true;
}

/* An ordinary function that only makes a tail call can look like a stub. */
static bool is_in_text(const MxImage *image, uint64_t address)
{
	GElf_Shdr text;

	return mx_image_section(image, ".text", &text) && address - text.sh_addr < text.sh_size;
}

static bool find_target(Elf_Data *relocations, const MxDynamic *dynamic, uint64_t slot,
			MxPltEntry *entry)
{
	GElf_Rela relocation;
	GElf_Sym symbol;

	for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
		if (relocation.r_offset != slot)
			continue;
		entry->target = "";
		entry->resolver = relocation.r_addend;
		if (gelf_getsym(dynamic->symbols, (int)GELF_R_SYM(relocation.r_info), &symbol))
			entry->target = mx_string_at(dynamic->strings, symbol.st_name);
		return *entry->target || GELF_R_TYPE(relocation.r_info) == R_X86_64_IRELATIVE;
	}
	return false;
}

const char *mx_plt_slot_target(const MxDynamic *dynamic, uint64_t slot)
{
	MxPltEntry entry;
	bool found = find_target(dynamic->plt_relocations, dynamic, slot, &entry) ||
		     find_target(dynamic->relocations, dynamic, slot, &entry);

	return found && *entry.target ? entry.target : NULL;
}

bool mx_plt_find(const MxImage *image, const MxDynamic *dynamic, uint64_t address,
		 MxPltEntry *entry)
{
	GElf_Shdr header;
	uint64_t slot;

	for (uint64_t alignment = LONG_STUB; alignment >= SHORT_STUB; alignment /= 2) {
		entry->address = address & -alignment;
		if (!decode_stub(image, entry, &slot) || address - entry->address >= entry->size ||
		    is_in_text(image, address))
			continue;

		/* A static program has relocations for its indirect functions, but no PT_DYNAMIC.
		 */
		Elf_Data *lazy =
			dynamic->plt_relocations
				?: elf_getdata(mx_image_section(image, ".rela.plt", &header), NULL);

		return find_target(lazy, dynamic, slot, entry) ||
		       find_target(dynamic->relocations, dynamic, slot, entry);
	}
	return false;
}
