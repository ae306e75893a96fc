/* The mx program: hands the command line to a subcommand. */
#include <glib.h>
#include <locale.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "collect/subcommands.h"
#include "common/base/text.h"
#include "completion/display.h"
#include "display/archive/archive.h"
#include "display/archive/merge.h"
#include "display/display.h"
#include "display/serve/serve.h"

static const struct {
	const char *name;
	const char *help;
	int (*run)(int argc, char **argv);
} subcommands[] = {
	{ "collect", "Record a program into an experiment", mx_collect_main },
	{ "display", "Analyze experiments; also 'display html -o FILE' and 'display src OBJECT'",
	  mx_display_main },
	{ "serve", "Show experiments in a browser", mx_serve_main },
	{ "platform", "Record how the machine is used: start, mark, stop", mx_platform_main },
	{ "doctor", "Say what this user can record here, and how to allow more", mx_doctor_main },
	{ "mark", "Mark this moment in a running recording", mx_mark_main },
	{ "pause", "Pause a running recording", mx_pause_main },
	{ "resume", "Resume a paused recording", mx_pause_main },
	{ "archive", "Copy into an experiment the files that its reports need", mx_archive_main },
	{ "merge", "Make one experiment of several", mx_merge_main },
};

static void print_usage(FILE *out)
{
	fputs("Usage: mx COMMAND [ARGUMENTS]\n\n", out);
	for (size_t i = 0; i < G_N_ELEMENTS(subcommands); i++)
		fprintf(out, "  %-9s %s\n", subcommands[i].name, subcommands[i].help);
	fputs("\n'mx COMMAND --help' describes a command, and 'mx --version' gives the version.\n",
	      out);
}

/* In `mx collect java --version` the option is the program's. */
static bool asks_for_version(char **words)
{
	static const char *const with_verbs[] = { "display", "platform", NULL };
	bool after_verb = words[1] && *words[1] != '-' && g_strv_contains(with_verbs, words[0]);

	return !g_strcmp0(words[1 + after_verb], "--version");
}

static int print_version(void)
{
	return puts(PACKAGE_STRING) < 0;
}

int main(int argc, char **argv)
{
	/* Only the character set follows the locale: numbers read and print the same everywhere. */
	setlocale(LC_CTYPE, "");
	if (argc < 2) {
		print_usage(stderr);
		return 2;
	}
	for (size_t i = 0; i < G_N_ELEMENTS(subcommands); i++)
		if (!strcmp(argv[1], subcommands[i].name))
			return asks_for_version(argv + 1) ? print_version()
							  : subcommands[i].run(argc - 1, argv + 1);
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "help")) {
		print_usage(stdout);
		return 0;
	}
	if (!strcmp(argv[1], "--version"))
		return print_version();
	if (!strcmp(argv[1], "--complete-display"))
		return mx_complete_display_main(argv + 2);
	mx_text_say("unknown command '%s'", argv[1]);
	fputc('\n', stderr);
	print_usage(stderr);
	return 2;
}
