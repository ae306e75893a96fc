/* Runs commands of `mx display` in the fuzzer's process. */
#pragma once

#include "display/shell/shell.h"
#include "testsuite/fuzz/target.h"

/** How many bytes of an input choose the commands. */
#define MX_SESSION_CHOICES 16

/** A shell that has the experiment at @path open, or NULL. */
MxShell *mx_session_open(const char *path);

/** An experiment that is damaged and restored over and over. */
typedef struct {
	char *path;
	GPtrArray *commands; /* every report without arguments, and the lines of commands.script */
} MxCodeChoice;

/** @material is a directory with the experiment a.er and commands.script. */
void mx_code_choice_init(MxCodeChoice *subject, const char *material);

/** The paths in the experiment of the files that start with @magic, sorted. */
GPtrArray *mx_code_choice_files(const MxCodeChoice *subject, const char *magic);

GBytes *mx_code_choice_read(const MxCodeChoice *subject, const char *file);
void mx_code_choice_write(const MxCodeChoice *subject, const char *file, GBytes *contents);

/** Opens the experiment as it is now, and runs the commands and the viewer as @choices say. */
void mx_code_choice_report(const MxCodeChoice *subject, MxCursor choices);
