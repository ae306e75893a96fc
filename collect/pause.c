/* Pauses or resumes a recording that another process makes. */
#include "collect/subcommands.h"

#include <argp.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "collect/api/mx.h"
#include "collect/system/proc.h"
#include "common/base/text.h"

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	if (key != ARGP_KEY_ARG || state->arg_num)
		return ARGP_ERR_UNKNOWN;
	if (!g_ascii_string_to_signed(text, 10, 1, INT32_MAX, state->input, NULL))
		argp_error(state, "expected the process id of an `mx collect`");
	return 0;
}

/* Under --repeat, a child of that mx records the run. */
static pid_t recorder_of(pid_t pid)
{
	g_autoptr(GArray) children = mx_proc_children_of_thread(pid, pid);
	g_auto(GStrv) command = mx_proc_command(pid);
	pid_t child = children->len == 1 ? g_array_index(children, pid_t, 0) : 0;
	g_auto(GStrv) same = child && mx_is_recorder_(child) ? mx_proc_command(child) : NULL;

	return command && same &&
			       g_strv_equal((const char *const *)command, (const char *const *)same)
		       ? child
		       : pid;
}

int mx_pause_main(int argc, char **argv)
{
	const char *request = argv[0];
	g_autofree char *name = g_strconcat("mx ", request, NULL);
	static const struct argp parser = {
		.parser = parse_option,
		.args_doc = "[PID]",
		.doc = "Pause or resume the recording of the `mx collect` with this PID. By "
		       "default that is the one that runs this command, and without one nothing "
		       "happens.",
	};
	gint64 pid = 0;

	argv[0] = name;
	argp_err_exit_status = 2;
	argp_parse(&parser, argc, argv, 0, NULL, &pid);
	if (!pid && !(pid = mx_find_recorder_()))
		return 0;
	if (!mx_is_recorder_(pid))
		pid = recorder_of((pid_t)pid);
	if (!mx_is_recorder_(pid))
		mx_text_say("process %d is no `mx collect` of this user's that takes requests",
			    (int)pid);
	else if (!mx_send_(pid, request, (long)strlen(request) + 1, true))
		mx_text_say("process %d is stopped or does not answer", (int)pid);
	else
		return 0;
	return 1;
}
