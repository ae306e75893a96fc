/* Makes experiments independent of the machine that recorded them. */
#include "display/archive/archive.h"

#include "common/base/create.h"
#include "common/base/error.h"
#include "common/base/text.h"
#include "common/format/merged.h"
#include "common/format/packed.h"
#include "display/archive/copy.h"
#include "display/archive/options.h"
#include "display/load/group.h"

enum {
	KEY_ARGUMENTS = 512,
};

typedef struct {
	MxArchiveRequest inputs;
	bool packs, with_arguments;
	const char *packed_name; /* or NULL for the usual one */
} ArchiveCommand;

static void check_packing(const ArchiveCommand *request, struct argp_state *state)
{
	const GPtrArray *names = request->inputs.names;

	if (request->with_arguments && !request->packs)
		argp_error(state, "--arguments needs --zip");
	if (request->packed_name && (names->len > 1 || !*request->packed_name))
		argp_error(state, "--zip=FILE takes a name, and one experiment");
	for (guint i = 0; request->packs && i < names->len; i++)
		if (mx_is_group(names->pdata[i]))
			argp_error(state,
				   "a group can't be packed; mx merge makes an experiment of it");
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	ArchiveCommand *request = state->input;

	if (key == ARGP_KEY_INIT) {
		state->child_inputs[0] = &request->inputs;
	} else if (key == 'z') {
		request->packs = true;
		request->packed_name = text;
	} else if (key == KEY_ARGUMENTS) {
		request->with_arguments = true;
	} else if (key == ARGP_KEY_END) {
		check_packing(request, state);
	} else if (key != 'F') {
		return ARGP_ERR_UNKNOWN;
	}
	return 0;
}

/* Returns the number of failures. */
static unsigned pack_each(const ArchiveCommand *request)
{
	MxPackOptions options = { request->inputs.share, request->with_arguments,
				  mx_copy_check_signals };
	unsigned failures = 0;

	for (guint i = 0; i < request->inputs.names->len; i++) {
		const char *name = request->inputs.names->pdata[i];
		g_autofree char *packed = g_strdup(request->packed_name) ?: mx_packed_name(name);
		g_autoptr(GError) error = NULL;

		mx_copy_hold_signals();
		failures += !mx_pack(name, packed, options, &error);
		mx_copy_release_signals();
		if (error) {
			mx_text_say("%s", error->message);
		} else if (!request->inputs.quiet) {
			mx_text_say("packed %s as %s", name, packed);
			mx_archive_state_sources(name, packed);
		}
	}
	return failures;
}

/* Returns the number of failures. */
static unsigned share_each(const MxArchiveRequest *request)
{
	const GPtrArray *experiments = request->experiments;
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	unsigned failures = 0;

	for (guint i = 0; i < experiments->len; i++) {
		char *whole =
			mx_merged_whole(experiments->pdata[i]) ?: g_strdup(experiments->pdata[i]);
		g_autoptr(GError) error = NULL;

		if (!g_hash_table_add(seen, whole))
			continue;
		if (!mx_share_tree(whole, &error)) {
			mx_text_say("%s", error->message);
			failures++;
		} else if (!request->quiet) {
			mx_archive_state_sources(whole, whole);
		}
	}
	return failures;
}

static bool check_is_inside(const char *path, GError **error)
{
	g_autofree char *whole = mx_merged_whole(path);
	g_autofree char *parts = g_path_get_dirname(path);

	if (mx_is_packed(path))
		return mx_fail(error, MX_ERROR_USAGE, "%s is packed; unzip it to add to it",
			       whole ?: path);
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
		{ "zip", 'z', "FILE", OPTION_ARG_OPTIONAL,
		  "Then pack each experiment into one file; NAME.er.zip by default", 0 },
		{ "arguments", KEY_ARGUMENTS, NULL, 0,
		  "Keep the arguments of all processes in the packed file", 0 },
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
	ArchiveCommand whole = { 0 };
	unsigned failures = 0;

	mx_archive_parse(&parser, "mx archive", argc, argv, &whole);

	g_auto(MxArchiveRequest) request = whole.inputs;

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
	if (whole.packs && !failures)
		failures = pack_each(&whole);
	else if (request.share && !failures)
		failures = share_each(&request);
	return failures || archiver->refusals->len;
}
