#include "display/symbol/inflate.h"

#include <libdeflate.h>
#include <zstd.h>

#define COMPRESSED_WITH_ZSTD 2 /* ELFCOMPRESS_ZSTD, which older headers lack */
#define GNU_MAGIC "ZLIB"
/* Deflate can't do better, and real debug sections stay under a tenth of it. */
#define MAX_RATIO 1032
#define MAX_NAME 24

static const char *const wanted[] = {
	"line",        "line_str", "info",    "abbrev", "str",
	"str_offsets", "addr",     "aranges", "ranges", "rnglists",
};
#define SECTIONS G_N_ELEMENTS(wanted)
#define LINES 0

typedef struct {
	MxCursor stored;
	uint32_t compression; /* 0 if there is none */
	uint64_t size;
	char *target;
} Section;

/* The start of an ELF file that holds the wanted sections. */
typedef struct {
	Elf64_Ehdr file;
	Elf64_Shdr null, names, sections[SECTIONS];
	char strings[1 + SECTIONS][MAX_NAME];
} Headers;

struct MxInflated {
	Section sections[SECTIONS];
	Headers *file; /* NULL if libdw reads the image itself */
	Elf *elf;
};

/* Before ELF could mark a section as compressed, its name started with .zdebug. */
static Section find_gnu_section(const MxImage *image, const char *suffix)
{
	g_autofree char *name = g_strconcat(".zdebug_", suffix, NULL);
	struct __attribute__((packed)) {
		char magic[4];
		uint64_t size;
	} prefix;
	GElf_Shdr header;
	MxCursor bytes;

	if (!mx_image_section(image, name, &header) ||
	    !mx_image_bytes_in_file(image, header.sh_offset, header.sh_size, &bytes) ||
	    !mx_cursor_copy(&bytes, &prefix, sizeof(prefix)) ||
	    memcmp(prefix.magic, GNU_MAGIC, sizeof(prefix.magic)) != 0)
		return (Section){ 0 };
	return (Section){ bytes, ELFCOMPRESS_ZLIB, GUINT64_FROM_BE(prefix.size), NULL };
}

static Section find_section(const MxImage *image, const char *suffix)
{
	g_autofree char *name = g_strconcat(".debug_", suffix, NULL);
	GElf_Shdr header;
	GElf_Chdr prefix;
	MxCursor bytes, skipped;
	Elf_Scn *section = mx_image_section(image, name, &header);

	if (!section || !mx_image_bytes_in_file(image, header.sh_offset, header.sh_size, &bytes))
		return find_gnu_section(image, suffix);
	if (!(header.sh_flags & SHF_COMPRESSED))
		return (Section){ bytes, 0, header.sh_size, NULL };
	if (!gelf_getchdr(section, &prefix) || !prefix.ch_type ||
	    !mx_cursor_take(&bytes, gelf_fsize(image->elf, ELF_T_CHDR, 1, EV_CURRENT), &skipped))
		return (Section){ 0 };
	return (Section){ bytes, prefix.ch_type, prefix.ch_size, NULL };
}

static bool inflate_zlib(const Section *section)
{
	struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
	bool intact = decompressor &&
		      libdeflate_zlib_decompress(decompressor, section->stored.at,
						 mx_cursor_left(&section->stored), section->target,
						 section->size, NULL) == LIBDEFLATE_SUCCESS;

	libdeflate_free_decompressor(decompressor);
	return intact;
}

static void fill(Section *section)
{
	bool intact = true;

	if (!section->target)
		return;
	if (!section->compression)
		memcpy(section->target, section->stored.at, section->size);
	else if (section->compression == COMPRESSED_WITH_ZSTD)
		intact = ZSTD_decompress(section->target, section->size, section->stored.at,
					 mx_cursor_left(&section->stored)) == section->size;
	else
		intact = inflate_zlib(section);
	if (!intact)
		memset(section->target, 0, section->size);
	section->target = NULL;
}

static void lay_out(Headers *headers, Section *sections)
{
	uint64_t offset = sizeof(*headers);

	headers->file = (Elf64_Ehdr){
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB,
			     EV_CURRENT },
		.e_type = ET_DYN,
		.e_version = EV_CURRENT,
		.e_shoff = offsetof(Headers, null),
		.e_ehsize = sizeof(Elf64_Ehdr),
		.e_shentsize = sizeof(Elf64_Shdr),
		.e_shnum = 2 + SECTIONS,
		.e_shstrndx = 1,
	};
	headers->names = (Elf64_Shdr){ .sh_type = SHT_STRTAB,
				       .sh_offset = offsetof(Headers, strings),
				       .sh_size = sizeof(headers->strings) };
	for (size_t i = 0; i < SECTIONS; i++) {
		if (!sections[i].size)
			continue;
		g_snprintf(headers->strings[1 + i], MAX_NAME, ".debug_%s", wanted[i]);
		headers->sections[i] = (Elf64_Shdr){ .sh_name = (1 + i) * MAX_NAME,
						     .sh_type = SHT_PROGBITS,
						     .sh_offset = offset,
						     .sh_size = sections[i].size };
		sections[i].target = (char *)headers + offset;
		offset += sections[i].size;
	}
}

MxInflated *mx_inflated_new(const MxImage *image)
{
	MxInflated *inflated = g_new0(MxInflated, 1);
	size_t size = sizeof(Headers);
	bool compressed = false;

	for (size_t i = 0; i < SECTIONS; i++) {
		Section section = find_section(image, wanted[i]);

		if (section.size && section.size / MAX_RATIO <= mx_cursor_left(&section.stored)) {
			inflated->sections[i] = section;
			compressed |= section.compression != 0;
			size += section.size;
		}
	}
	if (!compressed) {
		inflated->elf = image->elf;
	} else if ((inflated->file = g_try_malloc0(size + 1))) {
		lay_out(inflated->file, inflated->sections);
		for (size_t i = LINES + 1; i < SECTIONS; i++)
			fill(&inflated->sections[i]);
		inflated->elf = elf_memory((char *)inflated->file, size);
	}
	return inflated;
}

Elf *mx_inflated_elf(const MxInflated *inflated)
{
	return inflated->elf;
}

void mx_inflated_need_lines(MxInflated *inflated)
{
	fill(&inflated->sections[LINES]);
}

void mx_inflated_free(MxInflated *inflated)
{
	if (!inflated)
		return;
	if (inflated->file)
		elf_end(inflated->elf);
	g_free(inflated->file);
	g_free(inflated);
}
