/* Gives the page the table of a report. */
#pragma once

#include "display/web/provider.h"

/** Whether @experiment is summed, or else is a part of the last of the groups that are compared. */
bool mx_is_on_last_side(const MxAnalysis *analysis, const MxExperiment *experiment);

/**
 * Runs the report @command with @argument, which may be NULL, and at most @limit rows. While sides
 * are compared, it is about the last. The answer is as in `printmode json`, but with nanoseconds.
 */
json_t *mx_request_report(const MxRequest *request, const char *command, const char *argument,
			  uint32_t limit, GError **error);
