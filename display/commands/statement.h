/* A command with its arguments, as read from a line or from the command line. */
#pragma once

#include "display/commands/command.h"

struct MxStatement {
	const MxCommand *command; /* NULL for a blank line or a comment */
	char *text;               /* as it was typed */
	char *arguments[MX_MAX_ARGUMENTS];
	/* For each byte of an argument, and its end, where that is in @text. */
	size_t *offsets[MX_MAX_ARGUMENTS];
	size_t fault; /* after a failure, where in @text it is; SIZE_MAX if nowhere */
};

/** Where @line ends without its comment and the spaces before that. */
const char *mx_line_content_end(const char *line);

/** Fills the zeroed @statement, whose text and fault are valid even if this fails. */
bool mx_statement_parse(MxStatement *statement, const char *line, GError **error);

/** The same for the "-COMMAND" at *@words and its arguments, past which it moves *@words. */
bool mx_statement_take(MxStatement *statement, char ***words, GError **error);

/** Sets the statement's fault to @where, if that points into one of its arguments. */
void mx_statement_blame(MxStatement *statement, const char *where);

void mx_statement_clear(MxStatement *statement);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxStatement, mx_statement_clear)
