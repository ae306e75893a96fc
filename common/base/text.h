#pragma once

#include <glib.h>

/**
 * Returns @text as one line that a terminal shows and does not obey: control characters,
 * direction overrides and bytes that are not UTF-8 become \xNN. Free with g_free().
 */
char *mx_text_printable(const char *text);

/** Joins @words into a command that a shell would split the same way. Free with g_free(). */
char *mx_text_command_line(const char *const *words);

/** Prints "mx: " and one such harmless line to standard error. For a subcommand's main only. */
void mx_text_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/** The same with @speaker in place of "mx". */
void mx_text_say_as(const char *speaker, const char *format, va_list arguments) G_GNUC_PRINTF(2, 0);

/** The @command with "..." in place of its arguments, if it has any. Free with g_strfreev(). */
char **mx_text_without_arguments(const char *const *command);
