/* Decides which experiments the shell has open. */
#pragma once

#include "display/shell/shell.h"

/**
 * Replaces the open experiments with those that @names stand for, a group for each, or with none.
 * Says what is missing from them. If it fails, the shell is as it was.
 */
bool mx_shell_open(MxShell *shell, const GPtrArray *names, GError **error);

/* The functions of MxFrontend that change the experiments. */
bool mx_shell_open_instead(MxFrontend *frontend, const char *name, GError **error);
bool mx_shell_add(MxFrontend *frontend, const char *name, GError **error);
bool mx_shell_drop(MxFrontend *frontend, const char *name, GError **error);
bool mx_shell_align(MxFrontend *frontend, MxAlignment alignment, GError **error);
