/*
 * Writes a file that takes the place of an older one only when it is whole. It is renamed into
 * place, or copied over the old contents where renaming is denied or would lose a link or an owner.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
	bool is_shared; /* others may read it */
	FILE *file;
	char *target; /* with links resolved; NULL for what is written directly, such as a pipe */
	char *temporary; /* the name of @file, if that is to be renamed */
} MxReplacement;

/** Opens the @file of @self, which is zeroed but for @is_shared. False, with errno set, if it
 * can't. */
bool mx_replacement_open(MxReplacement *self, const char *path);

/** Puts the file in place. False, with errno set, if any write failed. */
bool mx_replacement_commit(MxReplacement *self);

/** Discards what was not committed. */
void mx_replacement_clear(MxReplacement *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxReplacement, mx_replacement_clear)
