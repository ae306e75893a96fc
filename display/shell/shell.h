/* Runs commands, and prints their tables, warnings and errors. */
#pragma once

#include "display/render/render.h"
#include "display/shell/statement.h"

struct MxShell {
	MxAnalysis *analysis; /* NULL without an experiment */
	MxRenderer render;
	MxOutput output;
	char *output_path;  /* NULL for standard output and standard error */
	char *last_keys;    /* of the latest table under the running foreach, or NULL */
	GHashTable *warned; /* the load objects whose problem has been stated */
	unsigned depth;     /* of commands that are running inside others */
	bool settings_only;
	bool quitting;
};

/** Takes @analysis, which may be NULL. */
MxShell *mx_shell_new(MxAnalysis *analysis);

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

/** The same for the file at @path. */
bool mx_shell_run_script(MxShell *shell, const char *path, GError **error);

/** Runs commands from a prompt on the terminal until the user quits. */
void mx_shell_prompt(MxShell *shell);

/** Sends tables to @file, which it takes with its @path, or to a standard stream if that is NULL.
 */
bool mx_shell_redirect(MxShell *shell, FILE *file, const char *path, GError **error);

void mx_shell_free(MxShell *shell);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxShell, mx_shell_free)
