/* The interactive prompt. Signal handlers and readline's hooks take no context, hence the statics.
 */
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include <readline/history.h>
#include <readline/readline.h>

#include "display/shell/complete.h"
#include "display/shell/shell.h"

#define HISTORY_FILE ".mx_history"
#define HISTORY_LINES 1000

static MxInterrupt interrupted;
static const MxShell *prompt_shell;
static GPtrArray *matches;
static char *typed;
static bool has_answer;

static void note_interrupt(G_GNUC_UNUSED int signal)
{
	interrupted = 1;
}

static void accept_line(char *line)
{
	typed = line;
	has_answer = true;
	rl_callback_handler_remove();
}

/* NULL at the end of input. Only the callback interface lets Ctrl-C end a history search too. */
static char *read_line(void)
{
	interrupted = 0;
	has_answer = false;
	rl_callback_handler_install("(mx) ", accept_line);
	while (!has_answer) {
		if (poll(&(struct pollfd){ STDIN_FILENO, POLLIN, 0 }, 1, -1) > 0)
			rl_callback_read_char();
		rl_check_signals();
		if (interrupted && !has_answer) {
			rl_callback_sigcleanup();
			accept_line(g_strdup(""));
			rl_crlf();
		}
	}
	return typed;
}

static char *next_match(G_GNUC_UNUSED const char *word, G_GNUC_UNUSED int state)
{
	return matches->len ? g_ptr_array_steal_index_fast(matches, 0) : NULL;
}

static char **complete(const char *word, int start, int end)
{
	g_autofree char *line = g_strndup(rl_line_buffer, end);
	g_autoptr(GPtrArray) found = mx_complete(prompt_shell->analysis, line, start);

	if (!found)
		return NULL;
	rl_attempted_completion_over = 1;
	matches = found;
	return rl_completion_matches(word, next_match);
}

static void remember(const char *line, const char *path)
{
	const HIST_ENTRY *last = history_get(history_base + history_length - 1);

	if (!line[strspn(line, " \t")] || (last && g_str_equal(last->line, line)))
		return;
	add_history(line);
	if (append_history(1, path) != 0)
		write_history(path);
}

void mx_shell_prompt(MxShell *shell)
{
	g_autofree char *history = g_build_filename(g_get_home_dir(), HISTORY_FILE, NULL);
	struct sigaction action = { .sa_handler = note_interrupt, .sa_flags = SA_RESTART };

	sigaction(SIGINT, &action, NULL);
	shell->analysis->interrupt = shell->frontend.output.interrupt = &interrupted;
	prompt_shell = shell;
	rl_readline_name = "mx";
	/* Standard output may be a file or a pipe that is meant for reports only. */
	rl_outstream = stderr;
	rl_completer_word_break_characters = " \t\"'";
	rl_completer_quote_characters = "\"";
	rl_attempted_completion_function = complete;
	rl_persistent_signal_handlers = 1;
	using_history();
	history_truncate_file(history, HISTORY_LINES);
	read_history(history);
	while (!shell->frontend.quitting) {
		g_autofree char *line = read_line();

		if (!line) {
			rl_crlf();
			break;
		}
		remember(line, history);
		interrupted = 0;

		/* A paste arrives as one text of several lines. */
		g_auto(GStrv) pasted = g_strsplit_set(line, "\r\n", -1);

		for (char **each = pasted; *each && !shell->frontend.quitting; each++)
			if (!mx_shell_run_line(shell, NULL, *each))
				break;
	}
}
