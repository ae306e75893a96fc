#include "testsuite/fuzz/session.h"

#include "common/base/file.h"
#include "display/shell/open.h"
#include "display/web/web.h"

MxShell *mx_session_open(const char *path)
{
	g_autoptr(MxShell) shell = mx_shell_new();
	g_autoptr(GPtrArray) paths = g_ptr_array_new();
	g_autoptr(GError) error = NULL;

	g_ptr_array_add(paths, (char *)path);
	if (mx_shell_open(shell, paths, &error))
		return g_steal_pointer(&shell);
	g_assert_nonnull(error);
	return NULL;
}

void mx_code_choice_init(MxCodeChoice *subject, const char *material)
{
	g_autofree char *path = g_build_filename(material, "commands.script", NULL);
	g_autofree char *script = NULL;

	g_assert_true(g_file_get_contents(path, &script, NULL, NULL));

	g_auto(GStrv) lines = g_strsplit(script, "\n", -1);

	subject->path = g_build_filename(material, "a.er", NULL);
	subject->commands = g_ptr_array_new();
	for (const MxCommand *const *command = mx_commands; *command; command++)
		if ((*command)->report && !mx_command_arity(*command).required)
			g_ptr_array_add(subject->commands, (char *)(*command)->name);
	for (char **line = lines; *line; line++)
		if (**line && **line != '#')
			g_ptr_array_add(subject->commands, g_strdup(*line));
	g_assert_cmpuint(subject->commands->len, <=, UINT8_MAX);
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *mx_code_choice_files(const MxCodeChoice *subject, const char *magic)
{
	g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
	GPtrArray *files = g_ptr_array_new_with_free_func(g_free);

	g_ptr_array_add(found, g_strdup(""));
	for (guint i = 0; i < found->len; i++) {
		const char *file = found->pdata[i];
		g_autofree char *path = g_build_filename(subject->path, file, NULL);
		g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
		g_autoptr(GBytes) contents = entries ? NULL : mx_code_choice_read(subject, file);

		if (contents &&
		    g_str_has_prefix((const char *)g_bytes_get_data(contents, NULL), magic))
			g_ptr_array_add(files, g_strdup(file));
		for (const char *name; entries && (name = g_dir_read_name(entries));)
			g_ptr_array_add(found, g_build_filename(file, name, NULL));
	}
	g_assert_cmpuint(files->len, >, 0);
	g_ptr_array_sort(files, compare_paths);
	return files;
}

GBytes *mx_code_choice_read(const MxCodeChoice *subject, const char *file)
{
	g_autofree char *path = g_build_filename(subject->path, file, NULL);
	char *contents;
	size_t size;

	g_assert_true(g_file_get_contents(path, &contents, &size, NULL));
	return g_bytes_new_take(contents, size);
}

void mx_code_choice_write(const MxCodeChoice *subject, const char *file, GBytes *contents)
{
	g_autofree char *path = g_build_filename(subject->path, file, NULL);

	/* A new file is not synced. */
	remove(path);
	g_assert_true(mx_write_file(path, contents, NULL));
}

void mx_code_choice_report(const MxCodeChoice *subject, MxCursor choices)
{
	g_autoptr(MxShell) shell = mx_session_open(subject->path);
	bool makes_page = mx_fuzz_byte(&choices) % 16 == 1;

	while (shell && mx_cursor_left(&choices))
		mx_shell_run_line(
			shell, NULL,
			subject->commands->pdata[mx_fuzz_byte(&choices) % subject->commands->len]);
	if (!shell || !makes_page)
		return;

	g_autoptr(MxWeb) web =
		mx_web_new(g_steal_pointer(&shell), NULL, (const char *[]){ subject->path, NULL });
	g_autoptr(GError) error = NULL;

	free(mx_web_embed(web, &error));
}
