/* The `export` command. */
#include <unistd.h>

#include "display/commands/command.h"
#include "display/query/sides.h"
#include "display/table/export/export.h"
#include "display/table/export/replace.h"

#define FORMATS(ROW) ROW(folded) ROW(flamegraph) ROW(pprof) ROW(speedscope) ROW(firefox)
#define NAME(format) #format,
#define EXPORTER(format) &mx_exporter_##format,

static const char *const formats[] = { FORMATS(NAME) NULL };
static const MxExporter *const exporters[] = { FORMATS(EXPORTER) };

static bool check_use(MxCall *call, int format, GError **error)
{
	const MxExporter *exporter = exporters[format];
	const char *word = call->arguments[0], *path = call->arguments[1];
	unsigned sides = mx_side_count(call->analysis);

	if (call->frontend->output.slice && !exporter->has_slices)
		return mx_call_fail(call, word, error,
				    "a %s file holds one selection; under foreach, export folded",
				    formats[format]);
	if (call->frontend->output.slice && !g_str_equal(path, "-"))
		return mx_call_fail(
			call, path, error,
			"each slice would replace the file; under foreach, export to -");
	if (sides > 1 && !exporter->max_sides)
		return mx_call_fail(call, word, error,
				    "a %s file can't hold a comparison; export flamegraph or "
				    "folded, or say 'compare off'",
				    formats[format]);
	if (sides > 1 && sides > exporter->max_sides)
		return mx_call_fail(call, word, error, "a %s compares %u sides, and there are %u",
				    formats[format], exporter->max_sides, sides);
	return true;
}

static bool write_export(MxCall *call, int format, FILE *file, GError **error)
{
	MxOutput output = call->frontend->output;
	/* The stream to a pager has no descriptor. */
	int fd = g_str_equal(call->arguments[1], "-") ? STDOUT_FILENO : fileno(file);

	if (exporters[format]->is_binary && isatty(fd))
		return mx_call_fail(call, call->arguments[1], error,
				    "%s is binary and is not written to a terminal; name a file",
				    formats[format]);
	output.file = file;
	call->fault = NULL;
	return exporters[format]->write(call->analysis, &output, error) &&
	       mx_may_continue(output.interrupt, error);
}

static bool export_to_stdout(MxCall *call, int format, GError **error)
{
	FILE *file = call->frontend->standard_output(call->frontend);
	bool written = write_export(call, format, file, error);
	bool failed = fflush(file) != 0 || ferror(file);

	clearerr(file);
	return written && (!failed || mx_fail_errno(error, "cannot write the output"));
}

static bool export_to_file(MxCall *call, int format, GError **error)
{
	g_auto(MxReplacement) replacement = { .is_shared = call->frontend->shares };
	const char *path = call->arguments[1];

	if (mx_replacement_open(&replacement, path)) {
		if (!write_export(call, format, replacement.file, error))
			return false;
		if (mx_replacement_commit(&replacement))
			return true;
	}
	call->fault = path;
	return mx_fail_errno(error, "cannot write %s", path);
}

static bool run_export(MxCall *call, GError **error)
{
	int format = mx_choice_find(formats, call->arguments[0], error);

	if (format < 0 || !check_use(call, format, error))
		return false;
	return g_str_equal(call->arguments[1], "-") ? export_to_stdout(call, format, error)
						    : export_to_file(call, format, error);
}

const MxCommand mx_command_export = {
	.name = "export",
	.usage = "FORMAT FILE",
	.help = "Write the selection as folded, flamegraph, pprof, speedscope or firefox",
	.flags = MX_COMMAND_REST | MX_COMMAND_REPEATABLE,
	.choices = formats,
	.completion = MX_COMPLETE_FILE,
	.run = run_export,
};
