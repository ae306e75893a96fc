#include "collect/probe/calls/needed.h"

#include "common/base/file.h"
#include "common/elf/image.h"

/* As in the kernel. */
#define MAX_SHEBANG_BYTES 256

static char *find_interpreter(const char *script)
{
	g_autoptr(GBytes) bytes = mx_map_regular(script, NULL);
	g_autofree char *head = bytes ? g_strndup(g_bytes_get_data(bytes, NULL),
						  MIN(g_bytes_get_size(bytes), MAX_SHEBANG_BYTES))
				      : NULL;
	g_auto(GStrv) parts = head ? g_regex_split_simple("^#![ \t]*(?:\\S*/env[ \t]+)?(\\S+)",
							  head, G_REGEX_RAW, 0)
				   : NULL;

	return parts && parts[0] && parts[1] ? g_find_program_in_path(parts[1]) : NULL;
}

static const char *find_loader(const MxImage *image)
{
	GElf_Phdr header;
	MxCursor bytes;
	const char *loader;

	return mx_image_program_header(image, PT_INTERP, &header) &&
			       mx_image_bytes_in_file(image, header.p_offset, header.p_filesz,
						      &bytes) &&
			       mx_cursor_string(&bytes, &loader)
		       ? loader
		       : NULL;
}

/* Only the program's own loader knows where it will look. Listing runs none of the program. */
static void add_libraries(GPtrArray *files, const char *loader, const char *program)
{
	g_autofree char *real = realpath(program, NULL), *listing = NULL;
	g_autoptr(GRegex) line = g_regex_new("^\t(?:.* => )?(.*/.*) \\(0x[0-9a-f]+\\)$",
					     G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	if (!g_spawn_sync(NULL, (char *[]){ (char *)loader, "--list", real, NULL }, NULL,
			  G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &listing, NULL, NULL, NULL))
		return;
	for (g_regex_match(line, listing, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL))
		g_ptr_array_add(files, g_match_info_fetch(match, 1));
}

GPtrArray *mx_needed_files(const char *program)
{
	GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *found = g_find_program_in_path(program);
	g_autofree char *interpreter = found ? find_interpreter(found) : NULL;
	const char *path = interpreter ?: found;
	g_autoptr(MxImage) image = path ? mx_image_open(path, NULL) : NULL;

	if (!image)
		return files;
	g_ptr_array_add(files, g_strdup(path));
	if (find_loader(image))
		add_libraries(files, find_loader(image), path);
	return files;
}
