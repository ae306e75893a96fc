#include "common/elf/moduledata.h"

/* Positions in moduledata, in words. */
enum {
	HEADER = 0,
	NAMES = 1,
	FUNCTIONS = 13,
	BUCKETS = 19,
	TEXT = 22,
	FUNCTION_DATA_1_18 = 38,
	FUNCTION_DATA_1_20 = 40,
	WORDS = 48,
};

#define MAX_HEADER_BYTES 256

/* In position-independent code, a linker may leave a pointer's value to its relocation alone. */
static void relocate(const MxImage *image, uint64_t address, uint64_t *words, size_t count)
{
	GElf_Shdr header;
	Elf64_Rela each;
	MxCursor bytes;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
		if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA ||
		    !mx_image_bytes_in_file(image, header.sh_offset, header.sh_size, &bytes))
			continue;
		while (mx_cursor_copy(&bytes, &each, sizeof(each))) {
			uint64_t index = (each.r_offset - address) / sizeof(*words);

			if (ELF64_R_TYPE(each.r_info) == R_X86_64_RELATIVE && index < count)
				words[index] = each.r_addend;
		}
	}
}

/* Fields come and go under one magic number, but from Go 1.26 the data lies within the table. */
static uint64_t function_data(const uint64_t *words, uint32_t magic)
{
	if (magic == MX_GO_1_18)
		return words[FUNCTION_DATA_1_18];
	for (size_t i = FUNCTION_DATA_1_20; i < WORDS; i++)
		if (words[FUNCTIONS] < words[i] && words[i] < words[BUCKETS])
			return words[i];
	return words[FUNCTION_DATA_1_20];
}

static bool is_module(const MxImage *image, const uint64_t *words, MxGoModule *module)
{
	MxGoHeader *header = &module->header;
	uint64_t names = words[NAMES] - words[HEADER];

	if (names < sizeof(*header) || names > MAX_HEADER_BYTES ||
	    !mx_image_bytes_at(image, words[HEADER], &module->table))
		return false;

	MxCursor bytes = module->table;

	if (!mx_cursor_copy(&bytes, header, sizeof(*header)) ||
	    (header->magic != MX_GO_1_18 && header->magic != MX_GO_1_20) ||
	    header->pointer_bytes != sizeof(*words) || header->names != names)
		return false;
	module->text = words[TEXT];
	module->function_data = function_data(words, header->magic);
	return true;
}

bool mx_go_module_find(const MxImage *image, MxGoModule *module)
{
	GElf_Shdr header;
	MxCursor bytes;

	if (!(mx_image_section(image, ".go.module", &header) ||
	      mx_image_section(image, ".noptrdata", &header)) ||
	    !mx_image_bytes_in_file(image, header.sh_offset, header.sh_size, &bytes))
		return false;

	size_t count = header.sh_size / sizeof(uint64_t);
	g_autofree uint64_t *words = g_new0(uint64_t, count + WORDS);

	mx_cursor_copy(&bytes, words, count * sizeof(*words));
	relocate(image, header.sh_addr, words, count);
	for (size_t i = 0; i < count; i++)
		if (is_module(image, words + i, module))
			return true;
	return false;
}
