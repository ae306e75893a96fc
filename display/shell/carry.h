/* Keeps what the user has set up when the experiments change. */
#pragma once

#include "display/shell/shell.h"

typedef enum {
	MX_CHANGE_ADDED,      /* every number means what it did */
	MX_CHANGE_RENUMBERED, /* those of experiments and groups may not */
	MX_CHANGE_REPLACED,   /* no number does */
} MxChange;

/**
 * Gives the shell's new analysis the settings of @old, and each selection that still means the
 * same. Says what it leaves behind. Afterwards @old can only be freed.
 */
void mx_shell_carry_over(MxShell *shell, MxAnalysis *old, MxChange change);
