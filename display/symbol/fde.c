#include "display/symbol/fde.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#define FORMAT_MASK 0x0f
#define BASE_MASK 0x70

/* Bytes of the image, and the address of the first. */
typedef struct {
	const MxImage *image;
	MxCursor bytes;
	uint64_t address;
} Table;

static size_t format_size(const Table *table, uint8_t encoding)
{
	switch (encoding & FORMAT_MASK & ~DW_EH_PE_signed) {
	case DW_EH_PE_absptr:
		return gelf_fsize(table->image->elf, ELF_T_ADDR, 1, EV_CURRENT);
	case DW_EH_PE_udata4:
		return 4;
	case DW_EH_PE_udata8:
		return 8;
	default:
		return 0;
	}
}

static bool read_pointer(const Table *table, MxCursor *cursor, uint8_t encoding, uint64_t *value)
{
	uint64_t here = table->address + (cursor->at - table->bytes.at);
	size_t size = format_size(table, encoding);

	*value = 0;
	if (!size || !mx_cursor_copy(cursor, value, size))
		return false;
	if (size == 4 && encoding & DW_EH_PE_signed)
		*value = (int32_t)*value;
	if ((encoding & BASE_MASK) == DW_EH_PE_pcrel)
		*value += here;
	return (encoding & BASE_MASK) <= DW_EH_PE_pcrel;
}

/* A static program has the section but no .eh_frame_hdr; a copy of memory is the other way. */
static bool find_table(Table *table)
{
	const MxImage *image = table->image;
	Table index = { .image = image };
	GElf_Shdr section;
	GElf_Phdr segment;
	struct {
		uint8_t version, pointer_encoding, count_encoding, table_encoding;
	} header;

	if (mx_image_section(image, ".eh_frame", &section)) {
		table->address = section.sh_addr;
		return mx_image_bytes_in_file(image, section.sh_offset, section.sh_size,
					      &table->bytes);
	}
	if (!mx_image_program_header(image, PT_GNU_EH_FRAME, &segment) ||
	    !mx_image_bytes_at(image, segment.p_vaddr, &index.bytes))
		return false;
	index.address = segment.p_vaddr;

	MxCursor cursor = index.bytes;

	return mx_cursor_copy(&cursor, &header, sizeof(header)) &&
	       read_pointer(&index, &cursor, header.pointer_encoding, &table->address) &&
	       mx_image_bytes_at(image, table->address, &table->bytes);
}

/* How the FDEs that belong to @cie write addresses. */
static uint8_t address_encoding(const Table *table, const Dwarf_CIE *cie)
{
	uint8_t encoding;
	uint64_t personality;

	if (cie->augmentation[0] != 'z' || !cie->augmentation_data)
		return DW_EH_PE_absptr;

	MxCursor data = { cie->augmentation_data, table->bytes.end };

	for (const char *letter = cie->augmentation + 1; *letter; letter++) {
		if (!strchr("LPR", *letter))
			continue;
		if (!mx_cursor_copy(&data, &encoding, 1) ||
		    (*letter == 'P' && !read_pointer(table, &data, encoding, &personality)))
			return DW_EH_PE_omit;
		if (*letter == 'R')
			return encoding;
	}
	return DW_EH_PE_absptr;
}

static void add_entries(MxRanges *ranges, const Table *table)
{
	const unsigned char *ident = (unsigned char *)elf_getident(table->image->elf, NULL);
	Elf_Data data = { .d_buf = (void *)table->bytes.at,
			  .d_size = mx_cursor_left(&table->bytes) };
	g_autoptr(GHashTable) encodings = g_hash_table_new(NULL, NULL);
	Dwarf_CFI_Entry entry;
	uint64_t start, size;

	for (Dwarf_Off offset = 0, next;
	     !dwarf_next_cfi(ident, &data, true, offset, &next, &entry) && next > offset;
	     offset = next) {
		if (dwarf_cfi_cie_p(&entry)) {
			g_hash_table_insert(encodings, GSIZE_TO_POINTER(offset),
					    GUINT_TO_POINTER(address_encoding(table, &entry.cie)));
			continue;
		}
		MxCursor fde = { entry.fde.start, entry.fde.end };
		void *encoding;

		if (g_hash_table_lookup_extended(encodings, GSIZE_TO_POINTER(entry.fde.CIE_pointer),
						 NULL, &encoding) &&
		    read_pointer(table, &fde, GPOINTER_TO_UINT(encoding), &start) &&
		    read_pointer(table, &fde, GPOINTER_TO_UINT(encoding) & FORMAT_MASK, &size))
			mx_ranges_add(ranges, start, start + size, 0);
	}
}

MxRanges *mx_fde_ranges(const MxImage *image)
{
	MxRanges *ranges = mx_ranges_new();
	Table table = { .image = image };

	if (find_table(&table))
		add_entries(ranges, &table);
	mx_ranges_sort(ranges);
	return ranges;
}
