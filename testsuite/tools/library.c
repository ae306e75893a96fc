#include "testsuite/tools/library.h"

#include <elf.h>
#include <string.h>

enum {
	TEXT = 1,
	SYMBOLS,
	STRINGS,
	SECTIONS
};

/* The one table of strings starts with the name by which the symbols are found. */
static const char first_strings[] = "\0.symtab";

typedef struct {
	Elf64_Ehdr header;
	Elf64_Phdr segment;
	Elf64_Shdr sections[SECTIONS];
} Head;

static Head describe(size_t code_size, size_t symbols_size, size_t strings_size)
{
	size_t code_end = LIBRARY_CODE_START + code_size;

	/* clang-format off */
	return (Head){
		.header = {
			.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT },
			.e_type = ET_DYN, .e_machine = EM_X86_64, .e_version = EV_CURRENT,
			.e_ehsize = sizeof(Elf64_Ehdr),
			.e_phoff = offsetof(Head, segment), .e_phentsize = sizeof(Elf64_Phdr), .e_phnum = 1,
			.e_shoff = offsetof(Head, sections), .e_shentsize = sizeof(Elf64_Shdr),
			.e_shnum = SECTIONS, .e_shstrndx = STRINGS,
		},
		.segment = {
			.p_type = PT_LOAD, .p_flags = PF_R | PF_X, .p_filesz = code_end, .p_memsz = code_end,
		},
		.sections[TEXT] = {
			.sh_type = SHT_PROGBITS, .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
			.sh_addr = LIBRARY_CODE_START, .sh_offset = LIBRARY_CODE_START, .sh_size = code_size,
		},
		.sections[SYMBOLS] = {
			.sh_name = 1, .sh_type = SHT_SYMTAB, .sh_offset = code_end, .sh_size = symbols_size,
			.sh_link = STRINGS, .sh_info = 1, .sh_entsize = sizeof(Elf64_Sym),
		},
		.sections[STRINGS] = {
			.sh_type = SHT_STRTAB, .sh_offset = code_end + symbols_size, .sh_size = strings_size,
		},
	};
	/* clang-format on */
}

GBytes *library_new(const GPtrArray *names)
{
	size_t code_size = names->len * LIBRARY_FUNCTION_SIZE;
	size_t symbols_size = (names->len + 1) * sizeof(Elf64_Sym);
	g_autofree Elf64_Sym *symbols = g_malloc0(symbols_size);
	g_autoptr(GString) strings = g_string_new_len(first_strings, sizeof(first_strings));

	for (guint i = 0; i < names->len; i++) {
		symbols[i + 1] = (Elf64_Sym){
			.st_name = strings->len,
			.st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
			.st_shndx = TEXT,
			.st_value = LIBRARY_CODE_START + i * LIBRARY_FUNCTION_SIZE,
			.st_size = LIBRARY_FUNCTION_SIZE,
		};
		g_string_append_c(g_string_append(strings, names->pdata[i]), '\0');
	}
	Head head = describe(code_size, symbols_size, strings->len);
	size_t size = head.sections[STRINGS].sh_offset + strings->len;
	char *file = g_malloc0(size);

	memcpy(file, &head, sizeof(head));
	memcpy(file + head.sections[SYMBOLS].sh_offset, symbols, symbols_size);
	memcpy(file + head.sections[STRINGS].sh_offset, strings->str, strings->len);
	return g_bytes_new_take(file, size);
}
