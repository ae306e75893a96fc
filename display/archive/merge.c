/*
 * Makes one experiment of several. They stay whole as its parts, each with its own events, clocks,
 * kernel map and marks, so that nothing is reinterpreted and every report is that of their sum.
 */
#include "display/archive/merge.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/base/error.h"
#include "common/base/file.h"
#include "common/base/text.h"
#include "common/format/layout.h"
#include "common/format/merged.h"
#include "common/format/packed.h"
#include "display/archive/copy.h"
#include "display/archive/options.h"
#include "display/load/load.h"

typedef struct {
	MxArchiveRequest inputs;
	const char *output; /* or NULL */
} Request;

/* ".", ".." and "/" can't take a suffix. */
static bool is_name(const char *path)
{
	g_autofree char *last = g_path_get_basename(path);

	return last[strspn(last, "./")];
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	Request *request = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = &request->inputs;
	else if (key == 'o' && is_name(text))
		request->output = text;
	else if (key == 'o')
		argp_error(state, "-o needs a name for the new experiment");
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static bool exists(const char *path)
{
	return g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
}

static char *choose_name(const char *given)
{
	for (unsigned number = 1; !given; number++) {
		g_autofree char *name = g_strdup_printf("merged.%u.er", number);

		if (!exists(name))
			return g_steal_pointer(&name);
	}

	size_t length = strlen(given);

	while (given[length - 1] == '/')
		length--;

	g_autofree char *name = g_strndup(given, length);

	return g_strconcat(name, g_str_has_suffix(name, ".er") ? "" : ".er", NULL);
}

static char *real_directory(const char *path)
{
	g_autofree char *real = realpath(path, NULL);

	return g_strconcat(real ?: path, "/", NULL);
}

/* Loading them together finds a sum that no report could open. */
static bool check_inputs(const MxArchiveRequest *inputs, const char *output, GError **error)
{
	g_autoptr(MxProfile) sum = mx_profile_new();
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autofree char *parent = g_path_get_dirname(output);
	g_autofree char *destination = real_directory(parent);

	if (inputs->experiments->len > MX_MAX_PARTS)
		return mx_fail(error, MX_ERROR_USAGE, "the limit is %d experiments", MX_MAX_PARTS);
	for (guint i = 0; i < inputs->experiments->len; i++) {
		const char *path = inputs->experiments->pdata[i];
		g_autofree char *whole = mx_is_packed(path) ? NULL : mx_merged_whole(path);
		g_autofree char *real = real_directory(whole ?: path);

		if (mx_is_being_recorded(path))
			return mx_fail(error, MX_ERROR_USAGE, "%s is still being recorded", path);
		if (!mx_load_experiment(sum, path, error))
			return false;
		if (g_str_has_prefix(destination, real))
			return mx_fail(error, MX_ERROR_USAGE, "%s would be inside %s", output,
				       whole ?: path);
		if (!g_hash_table_add(seen, real_directory(path)))
			g_ptr_array_add(
				inputs->archiver->remarks,
				g_strdup_printf("%s is named again, and counts again", path));
	}
	return true;
}

/* *@last is the packed input before, whose place the next one shares. */
static bool copy_input(const char *path, const char *part, GHashTable *twins, MxUnpacked **last,
		       GError **error)
{
	if (!mx_is_packed(path))
		return mx_copy_experiment(path, part, twins, error);

	g_autoptr(MxUnpacked) before = *last;

	*last = mx_unpacked_next(before, path, error);
	return *last && mx_copy_experiment((*last)->directory, part, twins, error);
}

static bool fill(const MxArchiveRequest *inputs, const char *directory, GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autoptr(MxUnpacked) last = NULL;

	for (guint i = 0; i < inputs->experiments->len; i++) {
		const char *path = inputs->experiments->pdata[i];
		g_autofree char *part = mx_part_path(directory, i + 1);

		g_strv_builder_add(builder, path);
		if (!copy_input(path, part, inputs->archiver->twins, &last, error) ||
		    !mx_archiver_run(inputs->archiver, part, path, error))
			return false;
	}

	g_auto(GStrv) origins = g_strv_builder_end(builder);
	g_autoptr(GBytes) manifest = mx_merged_manifest_to_json(origins);
	g_autofree char *path = g_build_filename(directory, MX_PATH_MANIFEST, NULL);

	return mx_copy_check_signals(error) && mx_write_file(path, manifest, error);
}

/* rename() would replace an empty directory, so the name is claimed first. */
static bool publish(const char *partial, const char *output, GError **error)
{
	if (mkdir(output, 0777) < 0)
		return mx_fail_errno(error, "cannot create %s", output);
	if (rename(partial, output) == 0)
		return true;
	mx_fail_errno(error, "cannot create %s", output);
	rmdir(output);
	return false;
}

static bool merge(const MxArchiveRequest *inputs, const char *output, GError **error)
{
	g_autofree char *partial = g_strconcat(output, ".partial-XXXXXX", NULL);

	if (exists(output))
		return mx_fail(error, MX_ERROR_USAGE, "%s exists; choose another name with -o",
			       output);
	if (!check_inputs(inputs, output, error))
		return false;
	mx_copy_hold_signals();

	bool is_made =
		g_mkdtemp_full(partial, 0777) || mx_fail_errno(error, "cannot create %s", output);
	bool is_done = is_made && fill(inputs, partial, error) && publish(partial, output, error);

	if (is_made && !is_done)
		mx_remove_tree(partial);
	mx_copy_release_signals();
	return is_done;
}

int mx_merge_main(int argc, char **argv)
{
	static const struct argp_option options[] = {
		{ NULL, 'o', "NAME", 0, "The new experiment; merged.N.er by default", 0 },
		{ 0 },
	};
	static const struct argp_child children[] = { { .argp = &mx_archive_argp }, { 0 } };
	static const struct argp parser = {
		.options = options,
		.parser = parse_option,
		.args_doc = "EXPERIMENT...",
		.doc = "Make one self-contained experiment whose reports are those of the sum.",
		.children = children,
	};
	Request request = { 0 };
	g_autoptr(GError) error = NULL;

	mx_archive_parse(&parser, "mx merge", argc, argv, &request);

	g_auto(MxArchiveRequest) inputs = request.inputs;
	g_autofree char *output = choose_name(request.output);

	if (!merge(&inputs, output, &error)) {
		mx_text_say("%s", error->message);
		return EXIT_FAILURE;
	}
	mx_archive_state_omissions(&inputs);
	if (!inputs.quiet)
		mx_text_say("made %s of %u experiment%s", output, inputs.experiments->len,
			    inputs.experiments->len == 1 ? "" : "s");
	return EXIT_SUCCESS;
}
