/* Writes to standard error, with users' text made harmless. */
#pragma once

#include "display/commands/statement.h"

void mx_message(const char *format, ...) G_GNUC_PRINTF(1, 2);

/** Shows @error, unless it is NULL, with a caret under @statement. @origin may be NULL. */
void mx_message_failure(const char *origin, const MxStatement *statement, const GError *error);
