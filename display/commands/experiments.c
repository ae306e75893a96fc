/* The commands that say which experiments are open. */
#include "display/commands/command.h"

static bool open_experiment(MxCall *call, GError **error)
{
	return call->frontend->open(call->frontend, call->arguments[0], error);
}

static bool add_experiment(MxCall *call, GError **error)
{
	return call->frontend->add(call->frontend, call->arguments[0], error);
}

static bool drop_experiment(MxCall *call, GError **error)
{
	return call->frontend->drop(call->frontend, call->arguments[0], error);
}

const MxCommand mx_command_open_exp = {
	.name = "open_exp",
	.usage = "EXPERIMENT",
	.help = "Open an experiment or a group in place of those that are open",
	.flags = MX_COMMAND_REST | MX_COMMAND_STANDALONE | MX_COMMAND_OPENS,
	.completion = MX_COMPLETE_FILE,
	.run = open_experiment,
};

const MxCommand mx_command_add_exp = {
	.name = "add_exp",
	.usage = "EXPERIMENT",
	.help = "Open a further experiment or group",
	.flags = MX_COMMAND_REST | MX_COMMAND_STANDALONE | MX_COMMAND_OPENS,
	.completion = MX_COMPLETE_FILE,
	.run = add_experiment,
};

const MxCommand mx_command_drop_exp = {
	.name = "drop_exp",
	.usage = "EXPERIMENT|N",
	.help = "Close an experiment or a group",
	.flags = MX_COMMAND_REST,
	.completion = MX_COMPLETE_FILE,
	.run = drop_experiment,
};

/* In the order of MxAlignment. */
static const char *const alignments[] = { "auto", "on", "off", NULL };

static bool align_experiments(MxCall *call, GError **error)
{
	int choice = mx_choice_find(alignments, call->arguments[0], error);

	return choice >= 0 && call->frontend->align(call->frontend, choice, error);
}

const MxCommand mx_command_align = {
	.name = "align",
	.usage = "auto|on|off",
	.help = "Put experiments on one time axis by the wall clock; auto does for the ranks of a "
		"job",
	.choices = alignments,
	.run = align_experiments,
};
