#pragma once

#include <stdbool.h>

/**
 * The command in the #! line of @program, as execvp() finds that; with @skips_env, without an `env`
 * or `env -S` before it. NULL if there is none. Free with g_strfreev().
 */
char **mx_script_interpreter(const char *program, bool skips_env);
