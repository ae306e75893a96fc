/*
 * Makes one experiment of several. They stay whole as its parts, each with its own events, clocks,
 * kernel map and marks, so that nothing is reinterpreted and every report is that of their sum.
 */
#include "display/archive/merge.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/base/create.h"
#include "common/base/error.h"
#include "common/base/fence.h"
#include "common/base/file.h"
#include "common/base/text.h"
#include "common/format/layout.h"
#include "common/format/merged.h"
#include "common/format/packed.h"
#include "common/format/provenance.h"
#include "display/archive/copy.h"
#include "display/archive/options.h"
#include "display/load/load.h"
#include "display/source/trust.h"

typedef struct {
	MxArchiveRequest inputs;
	const char *output; /* or NULL */
} MergeRequest;

typedef struct {
	const char *partial; /* where it is built */
	const char *output;
} MergePlace;

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	MergeRequest *request = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = &request->inputs;
	else if (key == 'o' && mx_can_name_experiment(text))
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
		if (!mx_load_checked(sum, path, error))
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
static bool copy_input(const char *path, const char *part, GHashTable *known_files,
		       MxUnpacked **last, GError **error)
{
	if (!mx_is_packed(path))
		return mx_copy_experiment(path, part, known_files, error);

	g_autoptr(MxUnpacked) before = *last;

	*last = mx_unpacked_next(before, path, error);
	return *last && mx_copy_experiment((*last)->directory, part, known_files, error);
}

/* A part is the reader's own only if its input is. */
static bool add_part(const MxArchiveRequest *inputs, guint index, const MergePlace *place,
		     MxUnpacked **last, GError **error)
{
	const char *path = inputs->experiments->pdata[index];
	g_autofree char *part = mx_part_path(place->partial, index + 1);
	g_autofree char *home = mx_part_path(place->output, index + 1);
	bool is_own = mx_trust_is_own(path);

	if (!copy_input(path, part, inputs->archiver->known_files, last, error))
		return false;
	if (is_own)
		mx_provenance_claim(part, home);
	return mx_archiver_run(inputs->archiver, part, path, error);
}

static bool fill(const MxArchiveRequest *inputs, const MergePlace *place, GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autoptr(MxUnpacked) last = NULL;

	for (guint i = 0; i < inputs->experiments->len; i++) {
		g_strv_builder_add(builder, inputs->experiments->pdata[i]);
		if (!add_part(inputs, i, place, &last, error))
			return false;
	}

	g_auto(GStrv) origins = g_strv_builder_end(builder);
	g_autoptr(GBytes) manifest = mx_merged_manifest_to_json(origins);
	g_autofree char *path = g_build_filename(place->partial, MX_PATH_MANIFEST, NULL);

	return mx_copy_check_signals(error) && mx_write_file(path, manifest, error);
}

/* rename() would replace an empty directory, so the name is claimed first. */
static bool publish(const char *partial, const char *output, GError **error)
{
	if (mkdir(output, 0700) < 0)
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
	mx_trust_fence(inputs->experiments);

	bool are_sound = check_inputs(inputs, output, error);

	mx_fence_lower();
	if (!are_sound)
		return false;
	mx_copy_hold_signals();

	bool is_made = mx_create_temporary_directory(partial, inputs->share) ||
		       mx_fail_errno(error, "cannot create %s", output);
	bool is_done = is_made && fill(inputs, &(MergePlace){ partial, output }, error) &&
		       publish(partial, output, error);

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
	MergeRequest request = { 0 };
	g_autoptr(GError) error = NULL;

	mx_archive_parse(&parser, "mx merge", argc, argv, &request);

	g_auto(MxArchiveRequest) inputs = request.inputs;
	g_autofree char *output = choose_name(request.output);

	if (!merge(&inputs, output, &error)) {
		mx_text_say("%s", error->message);
		return EXIT_FAILURE;
	}
	mx_archive_state_omissions(&inputs);
	if (inputs.quiet)
		return EXIT_SUCCESS;
	mx_text_say("made %s of %u experiment%s", output, inputs.experiments->len,
		    inputs.experiments->len == 1 ? "" : "s");
	mx_archive_state_sources(output, output);
	return EXIT_SUCCESS;
}
