#include "completion/display.h"

#include <stdio.h>

#include "display/commands/command.h"

static void print_commands(const char *dash)
{
	for (const MxCommand *const *at = mx_commands; *at; at++) {
		printf("%s%s\n", dash, (*at)->name);
		if ((*at)->alias)
			printf("%s%s\n", dash, (*at)->alias);
	}
}

static void print_arguments(const MxCommand *command, unsigned position)
{
	bool has_choices = command->choices && !position;

	puts(!has_choices && command->completion == MX_COMPLETE_FILE ? "files" : "none");
	for (const char *const *choice = command->choices; has_choices && *choice; choice++)
		puts(*choice);
	if (command->completion == MX_COMPLETE_COMMAND &&
	    position + 1 >= mx_command_arity(command).required)
		print_commands("");
}

int mx_complete_display_main(char **words)
{
	const MxCommand *command = NULL;
	unsigned given = 0, count = g_strv_length(words);

	for (unsigned i = 0; i + 1 < count; i++) {
		if (*words[i] != '-' || (command && given < mx_command_arity(command).required)) {
			given++;
		} else {
			command = mx_command_find(mx_commands, words[i] + 1, NULL);
			given = 0;
		}
	}
	if (count > 2 && g_str_equal(words[0], "html") && g_str_equal(words[count - 2], "-o")) {
		puts("files");
	} else if (command && (given < mx_command_arity(command).required ||
			       (!given && command->completion == MX_COMPLETE_COMMAND))) {
		print_arguments(command, given);
	} else if (count && *words[count - 1] == '-') {
		puts(g_str_equal(words[0], "html") ? "none\n-o" : "none");
		print_commands("-");
	} else {
		puts(count > 1 ? "experiments" : "experiments\ntext\nhtml\nsrc");
	}
	return 0;
}
