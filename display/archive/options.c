#include "display/archive/options.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/text.h"
#include "common/format/merged.h"
#include "display/load/group.h"
#include "display/shell/sharing.h"
#include "display/source/stored.h"

enum {
	KEY_PATHMAP = 256,
	KEY_TRUST_NEWER,
	KEY_SHARE,
};

typedef struct {
	const char *name; /* NULL after the last */
	MxTake objects, sources;
} Mode;

static const Mode *find_mode(const Mode *modes, const char *text)
{
	while (modes->name && g_ascii_strcasecmp(modes->name, text))
		modes++;
	return modes->name ? modes : NULL;
}

static void set_mode(MxArchiver *archiver, const char *text, struct argp_state *state)
{
	static const Mode modes[] = {
		{ "off", MX_TAKE_NONE, MX_TAKE_NONE },
		{ "usedldobjects", MX_TAKE_USED, MX_TAKE_NONE },
		{ "ldobjects", MX_TAKE_ALL, MX_TAKE_NONE },
		{ "usedsrc", MX_TAKE_USED, MX_TAKE_USED },
		{ "src", MX_TAKE_ALL, MX_TAKE_ALL },
		{ "on", MX_TAKE_ALL, MX_TAKE_ALL },
		{ 0 },
	};
	const Mode *mode = find_mode(modes, text);

	if (!mode) {
		argp_error(state, "-a takes off, usedldobjects, ldobjects, usedsrc, src or on");
		return;
	}
	archiver->objects = mode->objects;
	archiver->sources = mode->sources;
}

static void set_sources(MxArchiver *archiver, const char *text, struct argp_state *state)
{
	static const Mode modes[] = {
		{ "no", .sources = MX_TAKE_NONE },
		{ "used", .sources = MX_TAKE_USED },
		{ "all", .sources = MX_TAKE_ALL },
		{ 0 },
	};
	const Mode *mode = find_mode(modes, text);

	if (mode)
		archiver->sources = mode->sources;
	else
		argp_error(state, "-s takes no, used or all");
}

static void set_pattern(MxArchiver *archiver, const char *text, struct argp_state *state)
{
	g_autoptr(GError) error = NULL;

	g_clear_pointer(&archiver->pattern, g_regex_unref);
	archiver->pattern = g_regex_new(text, G_REGEX_RAW, 0, &error);
	if (error)
		argp_error(state, "-m: %s", error->message);
}

static void add_path_map(MxArchiver *archiver, const char *text, struct argp_state *state)
{
	const char *equals = strchrnul(text, '=');

	if (equals == text || !*equals || !equals[1]) {
		argp_error(state, "--pathmap takes OLD=NEW");
		return;
	}
	g_ptr_array_add(archiver->path_maps, g_strndup(text, equals - text));
	g_ptr_array_add(archiver->path_maps, g_strdup(equals + 1));
}

static error_t add_experiments(MxArchiveRequest *request, const char *path)
{
	g_autoptr(GError) error = NULL;
	GPtrArray *paths = mx_group_expand(path, request->archiver->remarks, &error);

	if (!paths) {
		mx_text_say("%s", error->message);
		return EINVAL;
	}
	g_ptr_array_add(request->names, g_strdup(path));
	g_ptr_array_extend_and_steal(request->experiments, paths);
	return 0;
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	MxArchiveRequest *request = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		request->archiver = mx_archiver_new();
		request->names = g_ptr_array_new_with_free_func(g_free);
		request->experiments = g_ptr_array_new_with_free_func(g_free);
		break;
	case 'a':
		set_mode(request->archiver, text, state);
		break;
	case 's':
		set_sources(request->archiver, text, state);
		break;
	case 'm':
		set_pattern(request->archiver, text, state);
		break;
	case 'p':
		g_ptr_array_add(request->archiver->search_path, g_strdup(text));
		break;
	case KEY_PATHMAP:
		add_path_map(request->archiver, text, state);
		break;
	case KEY_TRUST_NEWER:
		request->archiver->trust_newer = true;
		break;
	case KEY_SHARE:
		request->share = true;
		break;
	case 'q':
		request->quiet = true;
		break;
	case 'v':
		request->verbose = true;
		break;
	case ARGP_KEY_ARG:
		return add_experiments(request, text);
	case ARGP_KEY_NO_ARGS:
		argp_error(state, "name an experiment");
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return 0;
}

static const struct argp_option options[] = {
	{ NULL, 'a', "MODE", 0,
	  "What to copy: usedldobjects, the objects that have samples; ldobjects, all objects; "
	  "usedsrc (the default) and src or on, the same with their sources; off",
	  0 },
	{ NULL, 's', "no|used|all", 0, "Which sources: those of sampled functions, or all", 0 },
	{ NULL, 'm', "REGEX", 0, "Copy only files whose recorded path has a match", 0 },
	{ "addpath", 'p', "DIRECTORY", 0, "Also look for sources here", 0 },
	{ "pathmap", KEY_PATHMAP, "OLD=NEW", 0, "Look under NEW for sources recorded under OLD",
	  0 },
	{ "trust-newer", KEY_TRUST_NEWER, NULL, 0,
	  "Take sources that are newer than the build or the run, as in a fresh checkout", 0 },
	{ "share", KEY_SHARE, NULL, 0, "Let others read the result, as the umask allows", 0 },
	{ "quiet", 'q', NULL, 0, "Print only errors and refusals", 0 },
	{ "verbose", 'v', NULL, 0, "Name every source that was not found", 0 },
	{ 0 },
};

const struct argp mx_archive_argp = { .options = options, .parser = parse_option };

void mx_archive_parse(const struct argp *parser, char *name, int argc, char **argv, void *input)
{
	argv[0] = name;
	argp_err_exit_status = 2;
	if (argp_parse(parser, argc, argv, 0, NULL, input))
		exit(EXIT_FAILURE);
	/* A file past the size limit is then an error like a full disk, and is cleaned up. */
	signal(SIGXFSZ, SIG_IGN);
}

static unsigned state_each_once(const char *prefix, const GPtrArray *lines, bool silently)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = 0; i < lines->len; i++)
		if (g_hash_table_add(seen, lines->pdata[i]) && !silently)
			mx_text_say("%s%s", prefix, (char *)lines->pdata[i]);
	return g_hash_table_size(seen);
}

void mx_archive_state_omissions(const MxArchiveRequest *request)
{
	const MxArchiver *archiver = request->archiver;
	unsigned unfound = state_each_once("not found: ", archiver->unfound, !request->verbose);

	state_each_once("warning: ", archiver->remarks, request->quiet);
	state_each_once("not archived: ", archiver->refusals, false);
	if (unfound && !request->quiet && !request->verbose)
		mx_text_say("sources not found: %u, such as %s; -v lists them", unfound,
			    (char *)archiver->unfound->pdata[0]);
	if (archiver->missed_for_others && !request->quiet)
		mx_text_say("an experiment that is not your own gets sources only from where -p or "
			    "--pathmap says");
}

void mx_archive_state_sources(const char *directory, const char *name)
{
	g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_auto(GStrv) parts = mx_experiment_parts(directory, NULL);

	for (char **part = parts; part && *part; part++)
		mx_stored_source_paths(*part, paths);
	mx_say_sources_held(name, paths);
}

void mx_archive_request_clear(MxArchiveRequest *request)
{
	g_clear_pointer(&request->archiver, mx_archiver_free);
	g_clear_pointer(&request->names, g_ptr_array_unref);
	g_clear_pointer(&request->experiments, g_ptr_array_unref);
}
