/* Runs commands, and prints their tables, warnings and errors. */
#pragma once

#include "display/commands/statement.h"
#include "display/load/clocks.h"
#include "display/shell/pager.h"
#include "display/table/render.h"

struct MxShell {
	MxAnalysis *analysis; /* NULL if no command will need one; may have no experiments */
	/** All that will run (MxStatement), if that is known before experiments are opened. */
	const GArray *statements;
	MxAlignment alignment;
	MxRenderer render;
	MxOutput output;
	char *output_path;  /* NULL for standard output and standard error */
	char *last_keys;    /* of the latest table under the running foreach, or NULL */
	GHashTable *warned; /* the load objects, and the profile, whose problem has been stated */
	unsigned depth;     /* of commands that are running inside others */
	MxPager *pager;     /* of the running command, or NULL */
	bool only_shows;    /* that command has no effect but its output */
	bool shares;        /* others may read the files that it writes */
	bool settings_only;
	bool saw_damage; /* in any experiment that was opened */
	bool quitting;
};

MxShell *mx_shell_new(void);

/**
 * Runs @statement. If it fails, its fault is set and so is @error, unless the error has already
 * been printed by a script that it ran.
 */
bool mx_shell_execute(MxShell *shell, MxStatement *statement, GError **error);

/** Prints the warnings so far, and then @table. */
void mx_shell_print(MxShell *shell, const MxTable *table);

/** Parses and runs @line, and prints its error as from @origin ("file:3"), which may be NULL. */
bool mx_shell_run_line(MxShell *shell, const char *origin, const char *line);

/**
 * Runs the commands in @file, known to the user as @name, until one fails. An error in reading
 * sets @error; that of a command is printed.
 */
bool mx_shell_run_stream(MxShell *shell, FILE *file, const char *name, GError **error);

/** The same for the file at @path. */
bool mx_shell_run_script(MxShell *shell, const char *path, GError **error);

/** Runs ~/.mxrc and ./.mxrc likewise. */
bool mx_shell_read_settings(MxShell *shell, GError **error);

/** Runs commands from a prompt on the terminal until the user quits. */
void mx_shell_prompt(MxShell *shell);

/** Whether tables are printed for people, and not for programs. */
bool mx_shell_is_for_people(const MxShell *shell);

/** What stands for standard output while the running command lasts. */
FILE *mx_shell_stdout(const MxShell *shell);

/** Sends tables to @file, which it takes with its @path, or to a standard stream if that is NULL.
 */
bool mx_shell_redirect(MxShell *shell, FILE *file, const char *path, GError **error);

void mx_shell_free(MxShell *shell);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxShell, mx_shell_free)
