#include "display/source/checksums.h"

#include <dwarf.h>
#include <gelf.h>
#include <limits.h>

#include "common/elf/image.h"

#define MD5_BYTES 16

typedef struct {
	MxCursor strings, line_strings;
	size_t offset_size;
	GHashTable *checksums;
} Reader;

typedef struct {
	const char *path;
	uint64_t directory;
	const uint8_t *md5;
} FileEntry;

static MxCursor section_bytes(Elf *elf, const char *wanted)
{
	size_t names;
	GElf_Shdr header;

	if (elf_getshdrstrndx(elf, &names))
		return mx_cursor("", 0);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (!gelf_getshdr(section, &header) ||
		    g_strcmp0(elf_strptr(elf, names, header.sh_name), wanted))
			continue;

		const Elf_Data *data = elf_getdata(section, NULL);

		if (data && data->d_buf)
			return mx_cursor(data->d_buf, data->d_size);
	}
	return mx_cursor("", 0);
}

static bool read_number(MxCursor *bytes, size_t size, uint64_t *number)
{
	*number = 0;
	return mx_cursor_copy(bytes, number, size);
}

static bool read_string_at(const Reader *reader, MxCursor *bytes, MxCursor section,
			   const char **text)
{
	uint64_t offset;
	MxCursor before;

	return read_number(bytes, reader->offset_size, &offset) &&
	       mx_cursor_take(&section, offset, &before) && mx_cursor_string(&section, text);
}

static bool read_field(const Reader *reader, MxCursor *bytes, uint64_t form, FileEntry *value)
{
	MxCursor part;

	switch (form) {
	case DW_FORM_string:
		return mx_cursor_string(bytes, &value->path);
	case DW_FORM_strp:
		return read_string_at(reader, bytes, reader->strings, &value->path);
	case DW_FORM_line_strp:
		return read_string_at(reader, bytes, reader->line_strings, &value->path);
	case DW_FORM_udata:
		return mx_cursor_varint(bytes, &value->directory);
	case DW_FORM_data1:
	case DW_FORM_data2:
		return read_number(bytes, form == DW_FORM_data1 ? 1 : 2, &value->directory);
	case DW_FORM_data16:
		value->md5 = bytes->at;
		return mx_cursor_take(bytes, MD5_BYTES, &part);
	default:
		return false;
	}
}

/* Appends an FileEntry for each row of a table of directories or files. */
static bool read_table(const Reader *reader, MxCursor *bytes, GArray *entries)
{
	uint64_t contents[UINT8_MAX], forms[UINT8_MAX], fields, count;

	if (!read_number(bytes, 1, &fields) || !fields)
		return false;
	for (uint64_t i = 0; i < fields; i++)
		if (!mx_cursor_varint(bytes, &contents[i]) || !mx_cursor_varint(bytes, &forms[i]))
			return false;
	if (!mx_cursor_varint(bytes, &count))
		return false;
	while (count--) {
		FileEntry entry = { 0 };

		for (uint64_t i = 0; i < fields; i++) {
			FileEntry value = { 0 };

			if (!read_field(reader, bytes, forms[i], &value))
				return false;
			if (contents[i] == DW_LNCT_path)
				entry.path = value.path;
			else if (contents[i] == DW_LNCT_directory_index)
				entry.directory = value.directory;
			else if (contents[i] == DW_LNCT_MD5)
				entry.md5 = value.md5;
		}
		if (!entry.path || strnlen(entry.path, PATH_MAX) == PATH_MAX)
			return false;
		g_array_append_val(entries, entry);
	}
	return true;
}

static void add_file(const Reader *reader, const FileEntry *file, const GArray *directories)
{
	static const uint8_t none[MD5_BYTES];

	if (!file->md5 || !memcmp(file->md5, none, MD5_BYTES) ||
	    file->directory >= directories->len)
		return;

	const FileEntry *all = (const FileEntry *)directories->data;
	g_autofree char *base = g_canonicalize_filename(all[0].path, "/");
	g_autofree char *directory =
		g_canonicalize_filename(file->directory ? all[file->directory].path : ".", base);
	char *path = g_canonicalize_filename(file->path, directory);
	char *sum = mx_build_id_text(file->md5, MD5_BYTES);
	const char *known = g_hash_table_lookup(reader->checksums, path);

	if (known && !g_str_equal(known, sum))
		*sum = '\0';
	g_hash_table_insert(reader->checksums, path, sum);
}

static void read_unit(const Reader *reader, MxCursor unit)
{
	g_autoptr(GArray) directories = g_array_new(FALSE, FALSE, sizeof(FileEntry));
	g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(FileEntry));
	uint64_t version, opcode_base;
	MxCursor skipped;

	/* Two sizes, the header's length and five bytes about the program come before the base. */
	if (!read_number(&unit, 2, &version) || version != 5 ||
	    !mx_cursor_take(&unit, 2 + reader->offset_size + 5, &skipped) ||
	    !read_number(&unit, 1, &opcode_base) ||
	    !mx_cursor_take(&unit, opcode_base - 1, &skipped) ||
	    !read_table(reader, &unit, directories) || !read_table(reader, &unit, files))
		return;
	for (guint i = 0; i < files->len; i++)
		add_file(reader, &g_array_index(files, FileEntry, i), directories);
}

GHashTable *mx_checksums_read(Dwarf *dwarf)
{
	GHashTable *checksums = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	Elf *elf = dwarf_getelf(dwarf);
	Reader reader = { section_bytes(elf, ".debug_str"), section_bytes(elf, ".debug_line_str"),
			  .checksums = checksums };
	MxCursor units = section_bytes(elf, ".debug_line"), unit;

	for (uint64_t length; read_number(&units, 4, &length);) {
		reader.offset_size = length == UINT32_MAX ? 8 : 4;
		if ((length == UINT32_MAX && !read_number(&units, 8, &length)) ||
		    !mx_cursor_take(&units, length, &unit))
			break;
		read_unit(&reader, unit);
	}
	return checksums;
}

const char *mx_checksums_find(GHashTable *checksums, const char *file)
{
	g_autofree char *path = g_canonicalize_filename(file, "/");
	const char *sum = g_hash_table_lookup(checksums, path);

	return sum && *sum ? sum : NULL;
}
