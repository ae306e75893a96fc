#include "display/symbol/dynamic.h"

#define PAGE_BYTES 4096

typedef struct {
	const MxImage *image;
	uint64_t values[DT_NUM];
	uint64_t gnu_hash;
	uint64_t bias; /* what the dynamic linker has added to the addresses */
} Tags;

const char *mx_string_at(const Elf_Data *strings, uint64_t offset)
{
	if (!strings || !strings->d_buf || offset >= strings->d_size)
		return "";

	const char *text = strings->d_buf;

	return text[strings->d_size - 1] ? "" : text + offset;
}

static bool read_tags(Tags *tags)
{
	GElf_Phdr header;
	GElf_Dyn entry;

	if (!mx_image_program_header(tags->image, PT_DYNAMIC, &header))
		return false;

	Elf_Data *data = elf_getdata_rawchunk(tags->image->elf, (int64_t)header.p_offset,
					      header.p_filesz, ELF_T_DYN);

	for (int i = 0; gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++) {
		if (entry.d_tag == DT_GNU_HASH)
			tags->gnu_hash = entry.d_un.d_val;
		else if (entry.d_tag > 0 && entry.d_tag < DT_NUM)
			tags->values[entry.d_tag] = entry.d_un.d_val;
	}
	return tags->values[DT_SYMTAB] && tags->values[DT_STRTAB];
}

static bool bytes_at(const Tags *tags, uint64_t address, uint64_t size, MxCursor *bytes)
{
	return address && mx_image_bytes_at(tags->image, address - tags->bias, bytes) &&
	       size <= mx_cursor_left(bytes);
}

/* Both tables start with a null entry and go on with a real one. */
static bool tables_are_in_place(const Tags *tags)
{
	static const uint8_t null_symbol[sizeof(Elf64_Sym)];
	size_t size = gelf_fsize(tags->image->elf, ELF_T_SYM, 1, EV_CURRENT);
	uint64_t length = tags->values[DT_STRSZ];
	MxCursor symbols, strings;

	return length > 2 && bytes_at(tags, tags->values[DT_SYMTAB], 2 * size, &symbols) &&
	       bytes_at(tags, tags->values[DT_STRTAB], length, &strings) &&
	       !memcmp(symbols.at, null_symbol, size) &&
	       memcmp(symbols.at + size, null_symbol, size) != 0 && !strings.at[0] &&
	       strings.at[1] && strings.at[length - 2] && !strings.at[length - 1];
}

/* The load address was not recorded, but it is a whole number of pages: try each. */
static bool find_bias(Tags *tags)
{
	uint64_t size = g_bytes_get_size(tags->image->bytes), table = tags->values[DT_SYMTAB];
	uint64_t address;
	MxCursor bytes;

	if (bytes_at(tags, table, 1, &bytes))
		return true;
	for (uint64_t offset = table % PAGE_BYTES; offset < size; offset += PAGE_BYTES) {
		if (!mx_image_address_of(tags->image, offset, &address))
			continue;
		tags->bias = table - address;
		if (tables_are_in_place(tags))
			return true;
	}
	return false;
}

/* The last symbol ends the chain of the highest bucket. */
static uint64_t count_by_gnu_hash(const Tags *tags)
{
	struct {
		uint32_t buckets, first_symbol, filter_words, shift;
	} header;
	uint64_t word_size = gelf_fsize(tags->image->elf, ELF_T_ADDR, 1, EV_CURRENT);
	uint32_t word, last = 0;
	MxCursor table, skipped;

	if (!bytes_at(tags, tags->gnu_hash, 0, &table) ||
	    !mx_cursor_copy(&table, &header, sizeof(header)) ||
	    !mx_cursor_take(&table, header.filter_words * word_size, &skipped))
		return 0;
	for (uint32_t i = 0; i < header.buckets && mx_cursor_copy(&table, &word, sizeof(word)); i++)
		last = MAX(last, word);
	if (last < header.first_symbol)
		return header.first_symbol;
	if (!mx_cursor_take(&table, (last - header.first_symbol) * sizeof(word), &skipped))
		return 0;
	while (mx_cursor_copy(&table, &word, sizeof(word)) && !(word & 1))
		last++;
	return (uint64_t)last + 1;
}

static uint64_t symbol_table_size(const Tags *tags)
{
	Elf *elf = tags->image->elf;
	uint32_t counts[2]; /* of buckets and of symbols */
	MxCursor table;
	GElf_Shdr section;

	if (mx_image_section(tags->image, ".dynsym", &section))
		return section.sh_size;
	if (bytes_at(tags, tags->values[DT_HASH], 0, &table) &&
	    mx_cursor_copy(&table, counts, sizeof(counts)))
		return gelf_fsize(elf, ELF_T_SYM, counts[1], EV_CURRENT);
	return gelf_fsize(elf, ELF_T_SYM, count_by_gnu_hash(tags), EV_CURRENT);
}

static Elf_Data *table_at(const Tags *tags, int tag, uint64_t size, Elf_Type type)
{
	const uint8_t *file = g_bytes_get_data(tags->image->bytes, NULL);
	MxCursor bytes;

	if (!size || !bytes_at(tags, tags->values[tag], size, &bytes))
		return NULL;
	return elf_getdata_rawchunk(tags->image->elf, bytes.at - file, size, type);
}

MxDynamic mx_dynamic_read(const MxImage *image)
{
	Tags tags = { .image = image };

	if (!read_tags(&tags) || !find_bias(&tags))
		return (MxDynamic){ 0 };
	return (MxDynamic){
		.symbols = table_at(&tags, DT_SYMTAB, symbol_table_size(&tags), ELF_T_SYM),
		.strings = table_at(&tags, DT_STRTAB, tags.values[DT_STRSZ], ELF_T_BYTE),
		.plt_relocations = table_at(&tags, DT_JMPREL, tags.values[DT_PLTRELSZ], ELF_T_RELA),
		.relocations = table_at(&tags, DT_RELA, tags.values[DT_RELASZ], ELF_T_RELA),
	};
}
