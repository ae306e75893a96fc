#include "common/elf/dwarf.h"

#define MAX_NAME 24

static const char names[MX_DEBUG_SECTIONS][MAX_NAME] = {
	[MX_DEBUG_ABBREV] = ".debug_abbrev",
	[MX_DEBUG_ADDR] = ".debug_addr",
	[MX_DEBUG_ARANGES] = ".debug_aranges",
	[MX_DEBUG_FRAME] = ".debug_frame",
	[MX_DEBUG_INFO] = ".debug_info",
	[MX_DEBUG_LINE] = ".debug_line",
	[MX_DEBUG_LINE_STR] = ".debug_line_str",
	[MX_DEBUG_RANGES] = ".debug_ranges",
	[MX_DEBUG_RNGLISTS] = ".debug_rnglists",
	[MX_DEBUG_STR] = ".debug_str",
	[MX_DEBUG_STR_OFFSETS] = ".debug_str_offsets",
};

/* An ELF file whose debug sections are all empty. */
typedef struct {
	Elf64_Ehdr file;
	Elf64_Shdr null, names, sections[MX_DEBUG_SECTIONS];
	char strings[1 + MX_DEBUG_SECTIONS][MAX_NAME];
} Headers;

#define FIRST_SECTION 2

MxSection mx_debug_section(const MxImage *image, MxDebugSection which, const char *suffix)
{
	g_autofree char *name = g_strconcat(names[which], suffix, NULL);

	return mx_section_find(image, name);
}

static Headers *new_headers(void)
{
	Headers *headers = g_new0(Headers, 1);

	headers->file = (Elf64_Ehdr){
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB,
			     EV_CURRENT },
		.e_type = ET_DYN,
		.e_machine = EM_X86_64,
		.e_version = EV_CURRENT,
		.e_shoff = offsetof(Headers, null),
		.e_ehsize = sizeof(Elf64_Ehdr),
		.e_shentsize = sizeof(Elf64_Shdr),
		.e_shnum = FIRST_SECTION + MX_DEBUG_SECTIONS,
		.e_shstrndx = 1,
	};
	headers->names = (Elf64_Shdr){ .sh_type = SHT_STRTAB,
				       .sh_offset = offsetof(Headers, strings),
				       .sh_size = sizeof(headers->strings) };
	memcpy(&headers->strings[1], names, sizeof(names));
	for (size_t i = 0; i < MX_DEBUG_SECTIONS; i++)
		headers->sections[i] =
			(Elf64_Shdr){ .sh_name = (1 + i) * MAX_NAME, .sh_type = SHT_PROGBITS };
	return headers;
}

static void set_data(Elf_Data *data, GBytes *contents)
{
	if (data && contents)
		data->d_buf = (void *)g_bytes_get_data(contents, &data->d_size);
}

bool mx_dwarf_begin(MxDwarf *self)
{
	self->headers = new_headers();
	self->elf = elf_memory(self->headers, sizeof(Headers));
	for (size_t i = 0; i < MX_DEBUG_SECTIONS; i++) {
		Elf_Scn *section = elf_getscn(self->elf, FIRST_SECTION + i);
		/* Which of the two libdw reads depends on its version. */
		Elf_Data *raw = elf_rawdata(section, NULL), *converted = elf_getdata(section, NULL);

		set_data(raw, self->sections[i]);
		set_data(converted, self->sections[i]);
	}
	self->dwarf = dwarf_begin_elf(self->elf, DWARF_C_READ, NULL);
	return self->dwarf;
}

void mx_dwarf_clear(MxDwarf *self)
{
	dwarf_end(self->dwarf);
	elf_end(self->elf);
	g_free(self->headers);
	for (size_t i = 0; i < MX_DEBUG_SECTIONS; i++)
		g_bytes_unref(self->sections[i]);
	*self = (MxDwarf){ 0 };
}
