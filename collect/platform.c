#include "collect/subcommands.h"

#include <argp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "collect/api/mx.h"
#include "collect/platform/daemon.h"
#include "collect/platform/monitor.h"
#include "collect/platform/socket.h"
#include "common/base/text.h"
#include "common/format/manifest.h"
#include "common/format/packed.h"

typedef struct PlatformRequest PlatformRequest;

typedef struct {
	const char *name;
	const char *keys; /* of the options that it takes */
	bool (*run)(const PlatformRequest *request, GError **error);
} Action;

struct PlatformRequest {
	const Action *action;
	GString *keys; /* of the options that were given */
	MxPlatformSettings settings;
	const char *mark;
	const char *packed_name; /* or NULL for the usual one */
};

static bool was_given(const PlatformRequest *request, char key)
{
	return strchr(request->keys->str, key);
}

static bool start(const PlatformRequest *request, GError **error)
{
	g_autofree char *name = NULL;
	pid_t pid = mx_platform_launch(&request->settings, &name, error);

	if (pid > 0 && !was_given(request, 'q'))
		mx_text_say("recording the platform into %s every %g s, as process %d; "
			    "'mx platform stop' ends it",
			    name, mx_seconds(request->settings.interval), pid);
	return pid > 0;
}

static bool mark(const PlatformRequest *request, GError **error)
{
	g_autofree char *experiment = mx_daemon_socket_ask(MX_REQUEST_MARK, request->mark, error);

	return experiment;
}

static bool stop(const PlatformRequest *request, GError **error)
{
	g_autofree char *experiment = mx_daemon_socket_ask(MX_REQUEST_STOP, "", error);
	g_autofree char *packed = NULL;

	if (!experiment)
		return false;
	if (was_given(request, 'z')) {
		packed = g_strdup(request->packed_name) ?: mx_packed_name(experiment);
		signal(SIGXFSZ, SIG_IGN);
		if (!mx_pack(experiment, packed,
			     (MxPackOptions){ .is_shared = request->settings.output.share },
			     error)) {
			g_prefix_error(error, "%s is complete, but not packed: ", experiment);
			return false;
		}
	}
	g_autofree char *command = mx_text_command_line(
		(const char *[]){ "mx", "display", "-platform", packed ?: experiment, NULL });

	if (!was_given(request, 'q'))
		mx_text_say("the platform recording has ended; see it with: %s", command);
	return true;
}

static const Action actions[] = {
	{ "start", "oOcCisq", start },
	{ "mark", "q", mark },
	{ "stop", "zsq", stop },
};

static void take_argument(PlatformRequest *request, char *text, struct argp_state *state)
{
	for (size_t i = 0; !state->arg_num && i < G_N_ELEMENTS(actions); i++)
		if (g_str_equal(text, actions[i].name))
			request->action = &actions[i];
	if (!request->action)
		argp_error(state, "expected start, mark or stop");
	else if (state->arg_num && was_given(request, 'z') && !request->packed_name)
		argp_error(state, "name the packed file as --zip=FILE");
	else if (state->arg_num && request->action->run != mark)
		argp_error(state, "%s takes only options", request->action->name);
	else if (state->arg_num > 1)
		argp_error(state, "a mark has one TEXT; quote it if it has spaces");
	else if (state->arg_num)
		request->mark = text;
}

static void check_request(const PlatformRequest *request, struct argp_state *state)
{
	const char *keys = request->keys->str, *text = request->mark ?: "";

	if (!request->action)
		argp_error(state, "expected start, mark or stop");
	else if (keys[strspn(keys, request->action->keys)])
		argp_error(state, "%s does not take -%c", request->action->name,
			   keys[strspn(keys, request->action->keys)]);
	else if (request->action->run == mark && (!*text || strlen(text) > MX_MAX_MARK_BYTES))
		argp_error(state, "a mark needs a TEXT of 1 to %d bytes", MX_MAX_MARK_BYTES);
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	PlatformRequest *request = state->input;
	g_autoptr(GError) error = NULL;

	if ((key == 'o' || key == 'O' || key == 'z') && text && !*text)
		argp_error(state, "-%c needs a name", key);
	switch (key) {
	case 'o':
	case 'O':
		if (!mx_can_name_experiment(text))
			argp_error(state, "-%c needs a name for the experiment, not its directory",
				   key);
		request->settings.output.name = text;
		request->settings.output.replace = key == 'O';
		break;
	case 'c':
	case 'C':
		g_ptr_array_add(request->settings.comments, text);
		break;
	case 'i':
		if (!mx_monitor_parse_interval(text, &request->settings.interval, &error))
			argp_error(state, "%s", error->message);
		break;
	case 'z':
		request->packed_name = text;
		break;
	case 's':
		request->settings.output.share = true;
		break;
	case 'q':
		break;
	case ARGP_KEY_ARG:
		take_argument(request, text, state);
		return 0;
	case ARGP_KEY_END:
		check_request(request, state);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	g_string_append_c(request->keys, (char)key);
	return 0;
}

int mx_platform_main(int argc, char **argv)
{
	static const struct argp_option options[] = {
		{ NULL, 0, NULL, 0, "For start:", 1 },
		{ "output", 'o', "NAME", 0, "The experiment; test.N.er by default", 0 },
		{ NULL, 'O', "NAME", 0, "The same, replacing an experiment of that name", 0 },
		{ "comment", 'c', "TEXT", 0, "Add a comment. May be repeated", 0 },
		{ NULL, 'C', NULL, OPTION_ALIAS, NULL, 0 },
		{ "interval", 'i', "TIME", 0, "Between readings, from 10ms to 1h; 1s by default",
		  0 },
		{ NULL, 0, NULL, 0, "For stop:", 2 },
		{ "zip", 'z', "FILE", OPTION_ARG_OPTIONAL,
		  "Also pack the experiment into one file; NAME.er.zip by default", 0 },
		{ "share", 's', NULL, 0,
		  "Let others read the experiment or the packed file, as the umask allows", -1 },
		{ "quiet", 'q', NULL, 0, "Print only errors", -1 },
		{ 0 },
	};
	static const struct argp parser = {
		.options = options,
		.parser = parse_option,
		.args_doc = "start\nmark TEXT\nstop",
		.doc = "Record in the background how this machine's CPUs, memory, disks and "
		       "network are used. A user has one such recording at a time.",
	};
	g_autoptr(GPtrArray) comments = g_ptr_array_new_null_terminated(1, NULL, TRUE);
	g_autoptr(GString) keys = g_string_new(NULL);
	PlatformRequest request = {
		.keys = keys, .settings = { .comments = comments, .interval = MX_PLATFORM_INTERVAL }
	};
	g_autoptr(GError) error = NULL;

	argv[0] = "mx platform";
	argp_err_exit_status = 2;
	argp_parse(&parser, argc, argv, 0, NULL, &request);
	if (request.action->run(&request, &error))
		return EXIT_SUCCESS;
	mx_text_say("%s", error->message);
	return EXIT_FAILURE;
}
