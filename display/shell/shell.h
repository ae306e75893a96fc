/* Runs commands, and prints their tables, warnings and errors. */
#pragma once

#include "display/commands/statement.h"
#include "display/shell/pager.h"
#include "display/shell/progress.h"

typedef struct {
	MxFrontend frontend;
	MxAnalysis *analysis; /* NULL if no command will need one; may have no experiments */
	MxAlignment alignment;
	MxProgress progress;
	char *last_keys;    /* of the latest table under the running foreach, or NULL */
	GHashTable *warned; /* the load objects, and the profile, whose problem has been stated */
	unsigned depth;     /* of commands that are running inside others */
	MxPager *pager;     /* of the running command, or NULL */
	bool only_shows;    /* that command has no effect but its output */
} MxShell;

static inline MxShell *mx_shell_of(MxFrontend *frontend)
{
	return (MxShell *)frontend;
}

/** Whether a batch that has run to its end fails nonetheless. */
static inline bool mx_shell_has_failed(const MxShell *shell)
{
	return shell->frontend.saw_damage || shell->frontend.has_failed_claim;
}

MxShell *mx_shell_new(void);

/**
 * Runs @statement. If it fails, its fault is set and so is @error, unless the error has already
 * been printed by a script that it ran.
 */
bool mx_shell_execute(MxShell *shell, MxStatement *statement, GError **error);

/** Parses and runs @line, and prints its error as from @origin ("file:3"), which may be NULL. */
bool mx_shell_run_line(MxShell *shell, const char *origin, const char *line);

/**
 * Runs the commands in @file, known to the user as @name, until one fails. An error in reading
 * sets @error; that of a command is printed.
 */
bool mx_shell_run_stream(MxShell *shell, FILE *file, const char *name, GError **error);

/** The same for the file at @path, or for standard input if that is "-". */
bool mx_shell_run_script(MxFrontend *frontend, const char *path, GError **error);

/** Runs ~/.mxrc and ./.mxrc likewise. */
bool mx_shell_read_settings(MxShell *shell, GError **error);

/** Runs commands from a prompt on the terminal until the user quits. */
void mx_shell_prompt(MxShell *shell);

/** Closes the file that tables go to, and fails if that could not be written. */
bool mx_shell_close_output(MxShell *shell, GError **error);

void mx_shell_free(MxShell *shell);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxShell, mx_shell_free)
