/* The commands that say where output goes and in what form. */
#include <fcntl.h>
#include <string.h>

#include "common/base/create.h"
#include "display/commands/command.h"

static const char *const print_modes[] = { "text", "csv", "json", "html", NULL };
static const MxRenderer renderers[] = { mx_render_text, mx_render_csv, mx_render_json,
					mx_render_html };

static bool set_print_mode(MxCall *call, GError **error)
{
	const char *text = call->arguments[0];

	if (strlen(text) == 1 && strchr(" \t!#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", *text)) {
		call->frontend->render = mx_render_delimited;
		call->frontend->output.separator = *text;
		return true;
	}
	int mode = mx_choice_find(print_modes, text, error);

	if (mode >= 0)
		call->frontend->render = renderers[mode];
	return mode >= 0;
}

const MxCommand mx_command_printmode = {
	.section = "Output",
	.name = "printmode",
	.usage = "text|csv|json|html|CHARACTER",
	.help = "Choose the format of reports, or a character to separate fields",
	.flags = MX_COMMAND_SETTING | MX_COMMAND_STANDALONE | MX_COMMAND_FROM_START,
	.choices = print_modes,
	.in_src = &mx_command_printmode,
	.run = set_print_mode,
};

static bool redirect(MxCall *call, GError **error)
{
	const char *path = call->arguments[0];

	if (g_str_equal(path, "-") || g_str_equal(path, "--"))
		return call->frontend->redirect(call->frontend, path[1] ? stderr : stdout, NULL,
						error);

	int fd = mx_create_file(path, *(const int *)call->command->data, call->frontend->shares);
	FILE *file = fd < 0 ? NULL : fdopen(fd, "w");

	if (!file)
		return mx_fail_errno(error, "cannot write %s", path);
	return call->frontend->redirect(call->frontend, file, path, error);
}

const MxCommand mx_command_outfile = {
	.name = "outfile",
	.usage = "FILE",
	.help = "Write reports to a new file; - is standard output, -- standard error",
	.flags = MX_COMMAND_REST | MX_COMMAND_STANDALONE,
	.completion = MX_COMPLETE_FILE,
	.in_src = &mx_command_outfile,
	.data = &(const int){ O_TRUNC },
	.run = redirect,
};

const MxCommand mx_command_appendfile = {
	.name = "appendfile",
	.usage = "FILE",
	.help = "Add reports to the end of a file",
	.flags = MX_COMMAND_REST | MX_COMMAND_STANDALONE,
	.completion = MX_COMPLETE_FILE,
	.in_src = &mx_command_appendfile,
	.data = &(const int){ O_APPEND },
	.run = redirect,
};
