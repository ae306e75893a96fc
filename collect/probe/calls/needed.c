#include "collect/probe/calls/needed.h"

#include "collect/system/script.h"
#include "common/elf/image.h"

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
	g_auto(GStrv) interpreter = mx_script_interpreter(program, true);
	g_autofree char *path = g_find_program_in_path(interpreter ? *interpreter : program);
	g_autoptr(MxImage) image = path ? mx_image_open(path, NULL) : NULL;

	if (!image)
		return files;
	g_ptr_array_add(files, g_strdup(path));
	if (find_loader(image))
		add_libraries(files, find_loader(image), path);
	return files;
}
