/* What -j and -J do to the command line. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/** Splits @text as a shell would, and adds the words to @options. */
bool mx_java_add_options(GPtrArray *options, const char *text, GError **error);

/**
 * Returns @command with a JVM in front if it starts with a .jar or .class file, and with @options
 * given to the JVM. @java is that JVM or its home, or NULL. Free with g_strfreev().
 */
char **mx_java_command(char **command, const char *java, const GPtrArray *options, GError **error);

/** Fails unless @command, from the function above, starts a JVM that can log its inlining. */
bool mx_java_check_logging(char **command, const char *java, GError **error);
