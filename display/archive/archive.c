/* Makes experiments independent of the machine that recorded them. */
#include "display/archive/archive.h"

#include "common/base/error.h"
#include "common/base/text.h"
#include "common/format/merged.h"
#include "display/archive/options.h"

static error_t parse_option(int key, G_GNUC_UNUSED char *text, struct argp_state *state)
{
	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = state->input;
	return key == ARGP_KEY_INIT || key == 'F' ? 0 : ARGP_ERR_UNKNOWN;
}

static bool check_is_inside(const char *path, GError **error)
{
	g_autofree char *whole = mx_merged_whole(path);
	g_autofree char *parts = g_path_get_dirname(path);

	if (whole && (g_file_test(path, G_FILE_TEST_IS_SYMLINK) ||
		      g_file_test(parts, G_FILE_TEST_IS_SYMLINK)))
		return mx_fail(error, MX_ERROR_CORRUPT, "%s is a link, which may lead out of %s",
			       path, whole);
	return true;
}

int mx_archive_main(int argc, char **argv)
{
	static const struct argp_option options[] = {
		{ NULL, 'F', NULL, 0, "As in gprofng; damaged copies are replaced without it too",
		  0 },
		{ 0 },
	};
	static const struct argp_child children[] = { { .argp = &mx_archive_argp }, { 0 } };
	static const struct argp parser = {
		.options = options,
		.parser = parse_option,
		.args_doc = "EXPERIMENT...",
		.doc = "Copy into experiments the objects, debug files and sources that their "
		       "reports need.",
		.children = children,
	};
	g_auto(MxArchiveRequest) request = { 0 };
	unsigned failures = 0;

	mx_archive_parse(&parser, "mx archive", argc, argv, &request);
	for (guint i = 0; i < request.experiments->len; i++) {
		const char *path = request.experiments->pdata[i];
		g_autoptr(GError) error = NULL;

		if (!check_is_inside(path, &error) ||
		    !mx_archiver_run(request.archiver, path, path, &error)) {
			mx_text_say("%s", error->message);
			failures++;
		}
	}
	mx_archive_state_omissions(&request);

	const MxArchiver *archiver = request.archiver;

	if (!request.quiet && failures < request.experiments->len)
		mx_text_say("added objects: %u, debug files: %u, sources: %u (%.1f MB)",
			    archiver->objects_added, archiver->debug_files_added,
			    archiver->sources_added, (double)archiver->bytes_added / 1e6);
	return failures || archiver->refusals->len;
}
