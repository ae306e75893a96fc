#include "common/elf/image.h"

#include <elfutils/libdwelf.h>

#include "common/base/checksum_file.h"
#include "common/base/error.h"
#include "common/base/file.h"
#include "common/base/units.h"

/* Linkers write 8 to 32 bytes; the id becomes a file name. */
#define MAX_BUILD_ID 64

char *mx_build_id_text(const uint8_t *bytes, size_t size)
{
	GString *text = g_string_new(NULL);

	for (size_t i = 0; i < size; i++)
		g_string_append_printf(text, "%02x", bytes[i]);
	return g_string_free(text, FALSE);
}

MxImage *mx_image_from_bytes(GBytes *bytes)
{
	g_autoptr(MxImage) image = g_new0(MxImage, 1);
	size_t size, count;
	char *data = (char *)g_bytes_get_data(bytes, &size);

	image->bytes = bytes;
	image->segments = g_array_new(FALSE, FALSE, sizeof(GElf_Phdr));
	elf_version(EV_CURRENT);
	image->elf = elf_memory(data, size);
	if (elf_kind(image->elf) != ELF_K_ELF || elf_getphdrnum(image->elf, &count) < 0)
		return NULL;

	GElf_Ehdr file;
	GElf_Phdr header;

	image->machine = gelf_getehdr(image->elf, &file) ? file.e_machine : EM_NONE;
	for (size_t i = 0; i < count && gelf_getphdr(image->elf, (int)i, &header); i++)
		if (header.p_type == PT_LOAD)
			g_array_append_val(image->segments, header);

	const void *id = NULL;
	ssize_t length = dwelf_elf_gnu_build_id(image->elf, &id);

	image->build_id = mx_build_id_text(id, length > 0 && length <= MAX_BUILD_ID ? length : 0);
	return g_steal_pointer(&image);
}

MxImage *mx_image_open(const char *path, GError **error)
{
	struct stat status;
	mx_autofd int fd = mx_open_regular(path, &status, error);

	if (fd < 0)
		return NULL;
	/* Writable and private: libelf takes memory that it is given for its own. */
	g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, TRUE, error);
	g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;

	if (!bytes || !mx_checksum_file_verify(path, bytes, error))
		return NULL;
	MxImage *image = mx_image_from_bytes(g_steal_pointer(&bytes));

	if (image)
		image->status = status;
	else
		mx_fail(error, MX_ERROR_CORRUPT, "%s is not an ELF file", path);
	return image;
}

void mx_image_free(MxImage *image)
{
	if (!image)
		return;
	elf_end(image->elf);
	g_bytes_unref(image->bytes);
	g_array_unref(image->segments);
	g_free(image->build_id);
	g_free(image);
}

bool mx_image_address_of(const MxImage *image, uint64_t offset, uint64_t *address)
{
	for (guint i = 0; i < image->segments->len; i++) {
		const GElf_Phdr *segment = &g_array_index(image->segments, GElf_Phdr, i);

		if (offset - segment->p_offset < segment->p_filesz) {
			*address = offset - segment->p_offset + segment->p_vaddr;
			return true;
		}
	}
	return false;
}

bool mx_image_bytes_in_file(const MxImage *image, uint64_t offset, uint64_t size, MxCursor *bytes)
{
	MxCursor file =
		mx_cursor(g_bytes_get_data(image->bytes, NULL), g_bytes_get_size(image->bytes));

	return mx_cursor_take(&file, offset, bytes) && mx_cursor_take(&file, size, bytes);
}

bool mx_image_bytes_at(const MxImage *image, uint64_t address, MxCursor *bytes)
{
	for (guint i = 0; i < image->segments->len; i++) {
		const GElf_Phdr *segment = &g_array_index(image->segments, GElf_Phdr, i);
		uint64_t skipped = address - segment->p_vaddr;

		if (skipped < segment->p_filesz)
			return mx_image_bytes_in_file(image, segment->p_offset + skipped,
						      segment->p_filesz - skipped, bytes);
	}
	return false;
}

bool mx_image_program_header(const MxImage *image, uint32_t type, GElf_Phdr *header)
{
	for (int i = 0; gelf_getphdr(image->elf, i, header); i++)
		if (header->p_type == type)
			return true;
	return false;
}

Elf_Scn *mx_image_next_section(const MxImage *image, Elf_Scn *section, const char *name,
			       GElf_Shdr *header)
{
	size_t names;

	if (elf_getshdrstrndx(image->elf, &names) < 0)
		return NULL;
	while ((section = elf_nextscn(image->elf, section)))
		if (gelf_getshdr(section, header) && header->sh_type != SHT_NOBITS &&
		    !g_strcmp0(elf_strptr(image->elf, names, header->sh_name), name))
			return section;
	return NULL;
}

Elf_Scn *mx_image_section(const MxImage *image, const char *name, GElf_Shdr *header)
{
	return mx_image_next_section(image, NULL, name, header);
}

int64_t mx_image_mtime(const MxImage *image)
{
	uint64_t seconds = image->status.st_mtim.tv_sec;

	return (int64_t)(seconds * MX_SECOND + image->status.st_mtim.tv_nsec);
}
