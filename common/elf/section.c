#include "common/elf/section.h"

#include <libdeflate.h>
#include <zstd.h>

#define COMPRESSED_WITH_ZSTD 2 /* ELFCOMPRESS_ZSTD, which older headers lack */
#define GNU_MAGIC "ZLIB"
/* Deflate can't do better, and real debug sections stay under a tenth of it. */
#define MAX_RATIO 1032

static Elf_Scn *find_last(const MxImage *image, const char *name, GElf_Shdr *header,
			  MxCursor *bytes)
{
	Elf_Scn *last = NULL;

	for (Elf_Scn *next = NULL; (next = mx_image_next_section(image, next, name, header));)
		last = next;
	return last && gelf_getshdr(last, header) &&
			       mx_image_bytes_in_file(image, header->sh_offset, header->sh_size,
						      bytes)
		       ? last
		       : NULL;
}

/* Before ELF could mark a section as compressed, its name started with .zdebug. */
static MxSection find_gnu_section(const MxImage *image, const char *plain_name)
{
	g_autofree char *name = g_strconcat(".z", plain_name + 1, NULL);
	struct __attribute__((packed)) {
		char magic[4];
		uint64_t size;
	} prefix;
	GElf_Shdr header;
	MxCursor bytes;

	if (!find_last(image, name, &header, &bytes) ||
	    !mx_cursor_copy(&bytes, &prefix, sizeof(prefix)) ||
	    memcmp(prefix.magic, GNU_MAGIC, sizeof(prefix.magic)) != 0)
		return (MxSection){ 0 };
	return (MxSection){ bytes, ELFCOMPRESS_ZLIB, GUINT64_FROM_BE(prefix.size) };
}

static MxSection find_section(const MxImage *image, const char *name)
{
	GElf_Shdr header;
	GElf_Chdr prefix;
	MxCursor bytes, skipped;
	Elf_Scn *section = find_last(image, name, &header, &bytes);

	if (!section)
		return find_gnu_section(image, name);
	if (!(header.sh_flags & SHF_COMPRESSED))
		return (MxSection){ bytes, 0, header.sh_size };
	if (!gelf_getchdr(section, &prefix) || !prefix.ch_type ||
	    !mx_cursor_take(&bytes, gelf_fsize(image->elf, ELF_T_CHDR, 1, EV_CURRENT), &skipped))
		return (MxSection){ 0 };
	return (MxSection){ bytes, prefix.ch_type, prefix.ch_size };
}

MxSection mx_section_find(const MxImage *image, const char *name)
{
	MxSection section = find_section(image, name);

	return section.size / MAX_RATIO <= mx_cursor_left(&section.stored) ? section
									   : (MxSection){ 0 };
}

static bool inflate_zlib(MxSection section, void *target)
{
	struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
	bool intact = decompressor &&
		      libdeflate_zlib_decompress(decompressor, section.stored.at,
						 mx_cursor_left(&section.stored), target,
						 section.size, NULL) == LIBDEFLATE_SUCCESS;

	libdeflate_free_decompressor(decompressor);
	return intact;
}

bool mx_section_inflate(MxSection section, void *target)
{
	bool intact = section.compression == COMPRESSED_WITH_ZSTD
			      ? ZSTD_decompress(target, section.size, section.stored.at,
						mx_cursor_left(&section.stored)) == section.size
			      : inflate_zlib(section, target);

	if (!intact)
		memset(target, 0, section.size);
	return intact;
}

GBytes *mx_section_read(MxSection section)
{
	if (!section.size)
		return NULL;
	if (!section.compression)
		return g_bytes_new_static(section.stored.at, section.size);

	/* The byte after it ends a string that nothing else does. */
	g_autofree char *contents = g_try_malloc0(section.size + 1);

	return contents && mx_section_inflate(section, contents)
		       ? g_bytes_new_take(g_steal_pointer(&contents), section.size)
		       : NULL;
}
