/* The commands that say where output goes and in what form. */
#include <string.h>

#include "display/export/export.h"
#include "display/shell/shell.h"

static const char *const print_modes[] = { "text", "csv", "json", NULL };
static const MxRenderer renderers[] = { mx_render_text, mx_render_csv, mx_render_json };

static bool set_print_mode(MxCall *call, GError **error)
{
	const char *text = call->arguments[0];

	if (strlen(text) == 1 && strchr(" \t!#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", *text)) {
		call->shell->render = mx_render_delimited;
		call->shell->output.separator = *text;
		return true;
	}
	int mode = mx_choice_find(print_modes, text, error);

	if (mode >= 0)
		call->shell->render = renderers[mode];
	return mode >= 0;
}

const MxCommand mx_command_printmode = {
	.name = "printmode",
	.usage = "text|csv|json|CHARACTER",
	.help = "Choose the format of reports, or a character to separate fields",
	.required = 1,
	.flags = MX_COMMAND_SETTING | MX_COMMAND_STANDALONE | MX_COMMAND_FROM_START,
	.choices = print_modes,
	.run = set_print_mode,
};

static bool redirect(MxCall *call, GError **error)
{
	const char *path = call->arguments[0];

	if (g_str_equal(path, "-") || g_str_equal(path, "--"))
		return mx_shell_redirect(call->shell, path[1] ? stderr : stdout, NULL, error);

	FILE *file = fopen(path, call->command->data);

	if (!file)
		return mx_fail_errno(error, "cannot write %s", path);
	return mx_shell_redirect(call->shell, file, path, error);
}

const MxCommand mx_command_outfile = {
	.name = "outfile",
	.usage = "FILE",
	.help = "Write reports to a new file; - is standard output, -- standard error",
	.required = 1,
	.flags = MX_COMMAND_REST | MX_COMMAND_STANDALONE,
	.completion = MX_COMPLETE_FILE,
	.data = "we",
	.run = redirect,
};

const MxCommand mx_command_appendfile = {
	.name = "appendfile",
	.usage = "FILE",
	.help = "Add reports to the end of a file",
	.required = 1,
	.flags = MX_COMMAND_REST | MX_COMMAND_STANDALONE,
	.completion = MX_COMPLETE_FILE,
	.data = "ae",
	.run = redirect,
};

static const char *const export_formats[] = { "folded", NULL };
static const MxExporter exporters[] = { mx_export_folded };

static bool run_export(MxCall *call, GError **error)
{
	int format = mx_choice_find(export_formats, call->arguments[0], error);
	const char *path = call->arguments[1];
	bool to_stdout = g_str_equal(path, "-");
	MxOutput output = call->shell->output;

	if (format < 0)
		return false;
	if (output.slice && !to_stdout)
		return mx_call_fail(
			call, path, error,
			"each slice would replace the file; under foreach, export to -");
	call->fault = NULL;

	/* The file is replaced only once there is something to put in it. */
	g_autoptr(MxTally) stacks = mx_query_stacks(call->analysis, error);

	if (!stacks)
		return false;
	call->fault = path;
	output.file = to_stdout ? stdout : fopen(path, "we");
	if (!output.file)
		return mx_fail_errno(error, "cannot write %s", path);
	exporters[format](call->analysis, stacks, &output);

	bool failed = ferror(output.file);

	clearerr(output.file);
	if ((to_stdout ? fflush(stdout) : fclose(output.file)) != 0 || failed)
		return mx_fail_errno(error, "cannot write %s", to_stdout ? "the output" : path);
	return true;
}

const MxCommand mx_command_export = {
	.name = "export",
	.usage = "folded FILE",
	.help = "Write the selected stacks for other tools; - is standard output",
	.required = 2,
	.flags = MX_COMMAND_REST | MX_COMMAND_REPEATABLE,
	.choices = export_formats,
	.completion = MX_COMPLETE_FILE,
	.run = run_export,
};
