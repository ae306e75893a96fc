/* Reads the command line of `mx display src`, and opens its object. */
#include "display/src.h"

#include <stdlib.h>

#include "common/base/array.h"
#include "common/base/error.h"
#include "common/elf/image.h"
#include "display/invocation.h"
#include "display/shell/message.h"

static const char usage[] =
	"Usage: mx display src [OPTION]... OBJECT\n"
	"Show the source or the instructions of a program or a shared library.\n\n"
	"  -func              List its functions\n"
	"  -source ITEM [N]   Show the source of a function, a file or 'all' (the default)\n"
	"  -disasm ITEM [N]   Show the instructions between their source lines\n\n"
	"N chooses among functions of one name; -1 is all of them. -outfile, -appendfile,\n"
	"-share, -printmode, -name, -setpath, -addpath and -pathmap work as in mx display.\n";

static bool take_option(char ***words, MxStatement *statement, GError **error)
{
	if (!mx_statement_take(statement, words, error))
		return false;

	const MxCommand *command = statement->command;

	statement->command = command->in_src;
	*words += command->report && !g_strcmp0(**words, "-1");
	return command->in_src ||
	       mx_fail(error, MX_ERROR_USAGE, "'%s' is no option of mx display src", command->name);
}

static bool read_options(char **words, GArray *statements)
{
	char *fallback[] = { "-source", "all", NULL };
	bool has_report = false;

	while (*words || !has_report) {
		g_autoptr(GError) error = NULL;
		MxStatement statement = { 0 };

		if (!*words)
			words = fallback;
		if (**words != '-') {
			mx_message("'%s' is no option, and the object comes last", *words);
			return false;
		}
		bool taken = take_option(&words, &statement, &error);

		g_array_append_val(statements, statement);
		mx_message_failure(NULL, &statement, error);
		if (!taken || !statement.command)
			return false;
		has_report |= statement.command->report != NULL;
	}
	return true;
}

static MxAnalysis *open_object(const char *path, GError **error)
{
	g_autoptr(MxImage) image = mx_image_open(path, error);
	g_autofree char *absolute = realpath(path, NULL);

	if (!image)
		return NULL;
	if (!absolute || !image->segments->len) {
		mx_fail(error, MX_ERROR_UNSUPPORTED,
			"%s is not linked: name a program or a library", path);
		return NULL;
	}
	MxProfile *profile = mx_profile_new_blank();
	MxObjectRecord record = {
		.path = absolute,
		.build_id = image->build_id,
		.archive = "",
		.size = image->status.st_size,
		.mtime = mx_image_mtime(image),
	};

	mx_object_intern(profile->catalog, &record, "");
	return mx_analysis_new(profile);
}

static bool show_object(const char *path, const GArray *statements, GError **error)
{
	g_autoptr(MxShell) shell = mx_shell_new();

	shell->analysis = open_object(path, error);
	if (!shell->analysis || !mx_shell_read_settings(shell, error))
		return false;
	g_array_set_size(shell->analysis->metrics, 0);
	return mx_statements_run(statements, shell) && mx_shell_close_output(shell, error);
}

int mx_display_src_main(char **words)
{
	guint count = g_strv_length(words);
	const char *path = count ? words[count - 1] : "-";

	if (g_strv_contains((const char *const *)words, "--help") || g_str_equal(path, "-help"))
		return fputs(usage, stdout) < 0;
	if (*path == '-') {
		mx_message("name a program or a library last, as in 'mx display src -func ./app'");
		return MX_STATUS_USAGE;
	}
	g_autofree char **options = g_memdup2(words, count * sizeof(*words));
	g_autoptr(GArray) statements =
		mx_array_new(sizeof(MxStatement), (GDestroyNotify)mx_statement_clear);
	g_autoptr(GError) error = NULL;

	options[count - 1] = NULL;
	if (!read_options(options, statements))
		return MX_STATUS_USAGE;

	bool done = show_object(path, statements, &error);

	if (error)
		mx_message("%s", error->message);
	return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
