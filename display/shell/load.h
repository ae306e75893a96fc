/* Gives the shell a profile. One can't change once it is analyzed, so every change loads anew. */
#pragma once

#include "display/shell/carry.h"

/** An experiment that is to be open. */
typedef struct {
	char *path;
	const char *group;         /* its name if this starts one, else NULL */
	const MxExperiment *known; /* if it is open now */
} MxWanted;

/** Replaces the analysis with one of @wanted (MxWanted). If it fails, the shell is as it was. */
bool mx_shell_load(MxShell *shell, const GArray *wanted, MxChange change, GError **error);

/** Prints the warnings and damage of the open experiments that are new, and notes any damage. */
void mx_shell_state_losses(MxShell *shell);
