/* An ELF file, mapped so that it needs no descriptor and outlives its name. */
#pragma once

#include <gelf.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

#include "common/base/cursor.h"

typedef struct {
	Elf *elf;
	GBytes *bytes;      /* the whole file */
	char *build_id;     /* in hexadecimal; "" if it has none */
	uint16_t machine;   /* as e_machine */
	struct stat status; /* zeros for an image that came from memory */
	GArray *segments;   /* GElf_Phdr of each PT_LOAD */
} MxImage;

/** Maps the ELF file at @path, unless its checksum is wrong. Free with mx_image_free(). */
MxImage *mx_image_open(const char *path, GError **error);

/** Makes an image of @bytes, which must be writable, and takes them. NULL if they are not ELF. */
MxImage *mx_image_from_bytes(GBytes *bytes);

void mx_image_free(MxImage *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxImage, mx_image_free)

/** Turns an offset in the file into the address that symbols and DWARF use. */
bool mx_image_address_of(const MxImage *image, uint64_t offset, uint64_t *address);

/** Makes @bytes cover the file from @address to the end of its segment. */
bool mx_image_bytes_at(const MxImage *image, uint64_t address, MxCursor *bytes);

/** Makes @bytes cover @size bytes at @offset, if the file has them all. */
bool mx_image_bytes_in_file(const MxImage *image, uint64_t offset, uint64_t size, MxCursor *bytes);

/** Finds the first program header of @type. */
bool mx_image_program_header(const MxImage *image, uint32_t type, GElf_Phdr *header);

/** Finds the section called @name, if it has contents in this file. */
Elf_Scn *mx_image_section(const MxImage *image, const char *name, GElf_Shdr *header);

/** Finds the next such section after @section. */
Elf_Scn *mx_image_next_section(const MxImage *image, Elf_Scn *section, const char *name,
			       GElf_Shdr *header);

/** The file's time of last change, in nanoseconds since the epoch. */
int64_t mx_image_mtime(const MxImage *image);

/** Writes @size bytes in hexadecimal, as build ids are shown. Free with g_free(). */
char *mx_build_id_text(const uint8_t *bytes, size_t size);
