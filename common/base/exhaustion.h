#pragma once

/**
 * Makes running out of memory end the process with a plain message and status 1, where GLib would
 * dump core. For a subcommand's main only.
 */
void mx_exit_on_exhaustion(void);
