/* The command line of `mx display`. */
#pragma once

#include "display/shell/shell.h"

enum {
	MX_STATUS_FAILED = 1,
	MX_STATUS_USAGE,
};

typedef struct {
	bool takes_output;
	const char *output; /* the FILE of `-o FILE`, if it takes one; or NULL */
	GArray *statements; /* MxStatement */
	GPtrArray *words;   /* those of the statements; ends in NULL */
	GPtrArray *paths;   /* likewise */
} MxInvocation;

/** Fills @self from @words, which must outlive it. Prints its error. */
bool mx_invocation_read(MxInvocation *self, char **words);

/** Runs @statements (MxStatement) as those of a command line, until one fails, and prints its
 * error. */
bool mx_statements_run(const GArray *statements, MxShell *shell);

void mx_invocation_clear(MxInvocation *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxInvocation, mx_invocation_clear)
