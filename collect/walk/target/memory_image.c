#include "collect/walk/target/memory_image.h"

#include <sys/auxv.h>
#include <unistd.h>

#define MAX_SEGMENTS 32
#define MAX_IMAGE_BYTES (1 << 30)
/* How many pages a linker may put between an object's header and its code, beyond the file's. */
#define MAX_GAP_PAGES 16

MxImage *mx_memory_image_of_vdso(const MxMapEvent *map)
{
	const Elf64_Ehdr *header = mx_memory_range(getauxval(AT_SYSINFO_EHDR), 0).iov_base;

	/* A 32-bit process has its own vDSO, below 4 GiB. */
	if (!header || map->start <= UINT32_MAX)
		return NULL;
	return mx_image_from_bytes(g_bytes_new(
		header, header->e_shoff + (size_t)header->e_shnum * header->e_shentsize));
}

static bool find_header(MxMemory *memory, const MxMapEvent *map, Elf64_Ehdr *header, uint64_t *at)
{
	*at = map->start - map->offset;
	for (int i = 0; i <= MAX_GAP_PAGES; i++, *at -= getpagesize())
		if (mx_memory_read(memory, *at, header, sizeof(*header)) &&
		    !memcmp(header->e_ident, ELFMAG, SELFMAG))
			return header->e_ident[EI_CLASS] == ELFCLASS64 &&
			       header->e_phnum <= MAX_SEGMENTS;
	return false;
}

bool mx_memory_image_has_header(MxMemory *memory, const MxMapEvent *map)
{
	Elf64_Ehdr header;
	uint64_t base;

	return find_header(memory, map, &header, &base);
}

static bool is_kept(const Elf64_Phdr *segment)
{
	return segment->p_type == PT_DYNAMIC ||
	       (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W));
}

MxImage *mx_memory_image_rebuild(MxMemory *memory, const MxMapEvent *map)
{
	Elf64_Ehdr header;
	Elf64_Phdr segments[MAX_SEGMENTS];
	uint64_t base, bias = 0, size = sizeof(header);

	if (!find_header(memory, map, &header, &base) ||
	    !mx_memory_read(memory, base + header.e_phoff, segments,
			    header.e_phnum * sizeof(*segments)))
		return NULL;
	for (const Elf64_Phdr *segment = segments; segment < segments + header.e_phnum; segment++) {
		if (segment->p_offset > MAX_IMAGE_BYTES || segment->p_filesz > MAX_IMAGE_BYTES)
			return NULL;
		if (segment->p_type == PT_LOAD && !segment->p_offset)
			bias = base - segment->p_vaddr;
		if (is_kept(segment))
			size = MAX(size, segment->p_offset + segment->p_filesz);
	}
	g_autofree uint8_t *bytes = g_malloc0(size);

	for (const Elf64_Phdr *segment = segments; segment < segments + header.e_phnum; segment++)
		if (is_kept(segment) &&
		    !mx_memory_read(memory, bias + segment->p_vaddr, bytes + segment->p_offset,
				    segment->p_filesz))
			return NULL;
	header.e_shoff = header.e_shnum = header.e_shstrndx = 0;
	memcpy(bytes, &header, sizeof(header));

	g_autoptr(MxImage) image =
		mx_image_from_bytes(g_bytes_new_take(g_steal_pointer(&bytes), size));

	if (image && map->build_id && !g_str_has_prefix(image->build_id, map->build_id))
		return NULL;
	return g_steal_pointer(&image);
}
