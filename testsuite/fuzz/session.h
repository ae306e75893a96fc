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
} MxSubject;

/** @material is a directory with the experiment a.er and commands.script. */
void mx_subject_init(MxSubject *subject, const char *material);

/** The paths in the experiment of the files that start with @magic, sorted. */
GPtrArray *mx_subject_files(const MxSubject *subject, const char *magic);

GBytes *mx_subject_read(const MxSubject *subject, const char *file);
void mx_subject_write(const MxSubject *subject, const char *file, GBytes *contents);

/** Opens the experiment as it is now, and runs the commands and the viewer as @choices say. */
void mx_subject_report(const MxSubject *subject, MxCursor choices);
