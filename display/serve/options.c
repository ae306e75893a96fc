#include "display/serve/options.h"

#include <argp.h>
#include <errno.h>
#include <stdlib.h>

#include "common/base/fence.h"
#include "common/base/units.h"
#include "common/format/manifest.h"

enum {
	KEY_ADDRESS = 256,
	KEY_ALLOW,
	KEY_HOST,
	KEY_MAX_OPEN,
	KEY_MAX_UPLOAD,
	KEY_SHARE,
	KEY_TIMEOUT,
};

static unsigned parse_number(const char *option, const char *text, unsigned least, unsigned most,
			     struct argp_state *state)
{
	guint64 number = 0;

	if (!g_ascii_string_to_unsigned(text, 10, least, most, &number, NULL))
		argp_error(state, "%s takes a number from %u to %u", option, least, most);
	return number;
}

static void allow(MxServeOptions *options, const char *path, struct argp_state *state)
{
	char *real = realpath(path, NULL);

	if (!real)
		argp_failure(state, argp_err_exit_status, errno, "--allow %s", path);
	g_ptr_array_add(options->allowed, real);
}

static void choose_place(MxServeOptions *options, const char *path)
{
	if (!mx_is_experiment(path)) {
		options->directory = g_strdup(path);
		return;
	}

	g_autofree char *real = mx_path_resolve(path);

	options->directory = g_path_get_dirname(real);
	options->only = g_path_get_basename(real);
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	static const MxUnit sizes[] = {
		{ "", 1 }, { "k", 1 << 10 }, { "m", 1 << 20 }, { "g", 1 << 30 }, { 0 },
	};
	MxServeOptions *options = state->input;

	switch (key) {
	case 'p':
		options->port = parse_number("--port", text, 0, UINT16_MAX, state);
		break;
	case KEY_ADDRESS:
		options->address = text;
		break;
	case KEY_ALLOW:
		allow(options, text, state);
		break;
	case KEY_HOST:
		g_ptr_array_add(options->hosts, text);
		break;
	case KEY_MAX_OPEN:
		options->max_open = parse_number("--max-open", text, 1, 100, state);
		break;
	case KEY_MAX_UPLOAD:
		if (!mx_parse_quantity(text, sizes, &options->max_upload))
			argp_error(state, "--max-upload takes a size, such as 500M or 2G");
		break;
	case KEY_SHARE:
		options->share = true;
		break;
	case KEY_TIMEOUT:
		options->timeout = parse_number("--timeout", text, 1, 86400, state);
		break;
	case ARGP_KEY_ARG:
		if (state->arg_num)
			argp_error(state, "name one experiment, or the directory that holds them");
		choose_place(options, text);
		break;
	case ARGP_KEY_NO_ARGS:
		choose_place(options, ".");
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return 0;
}

void mx_serve_options_parse(MxServeOptions *options, int argc, char **argv)
{
	static const struct argp_option list[] = {
		{ "port", 'p', "PORT", 0, "Listen on this port (6543); 0 takes any that is free",
		  0 },
		{ "address", KEY_ADDRESS, "ADDRESS", 0,
		  "Listen on this IP address (127.0.0.1). Nothing is encrypted", 0 },
		{ "host", KEY_HOST, "HOST", 0,
		  "Also answer requests that call this machine HOST. May be repeated", 0 },
		{ "allow", KEY_ALLOW, "DIRECTORY", 0,
		  "Show sources and objects from here for others' experiments too. May be repeated",
		  0 },
		{ "max-upload", KEY_MAX_UPLOAD, "SIZE", 0,
		  "Refuse larger uploads (1G); 0 refuses all", 0 },
		{ "share", KEY_SHARE, NULL, 0,
		  "Let other users read the files of uploads, as the umask allows", 0 },
		{ "max-open", KEY_MAX_OPEN, "N", 0, "Keep this many experiments in memory (4)", 0 },
		{ "timeout", KEY_TIMEOUT, "SECONDS", 0, "Drop a client that stalls this long (30)",
		  0 },
		{ 0 },
	};
	static const struct argp parser = {
		.options = list,
		.parser = parse_option,
		.args_doc = "[DIRECTORY]\nEXPERIMENT",
		.doc = "Shows the experiments in DIRECTORY, or in this one, to a browser that "
		       "opens "
		       "the printed address. Ctrl-C ends it.",
	};

	*options = (MxServeOptions){
		.address = "127.0.0.1",
		.port = 6543,
		.hosts = g_ptr_array_new(),
		.allowed = g_ptr_array_new_with_free_func(g_free),
		.max_upload = 1 << 30,
		.max_open = 4,
		.timeout = 30,
	};
	argv[0] = "mx serve";
	argp_err_exit_status = 2;
	argp_parse(&parser, argc, argv, 0, NULL, options);
	g_ptr_array_add(options->allowed, NULL);
	if (options->only)
		options->max_upload = 0;
}

void mx_serve_options_clear(MxServeOptions *options)
{
	g_clear_pointer(&options->directory, g_free);
	g_clear_pointer(&options->only, g_free);
	g_clear_pointer(&options->hosts, g_ptr_array_unref);
	g_clear_pointer(&options->allowed, g_ptr_array_unref);
}
