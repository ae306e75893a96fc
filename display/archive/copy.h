/* Copies an experiment as it is, with any damage. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/**
 * Makes the directory @to. Refuses links and special files, which no recorder writes. @known_files
 * is as for mx_store_open(). Stops when mx_copy_check_signals() fails.
 */
bool mx_copy_experiment(const char *from, const char *to, GHashTable *known_files, GError **error);

/** Holds back the signals that ask a program to end, so that it can clean up first. */
void mx_copy_hold_signals(void);

/** Fails if one of them has come. */
bool mx_copy_check_signals(GError **error);

/** Lets that one end the program. */
void mx_copy_release_signals(void);
