/* Writes a file that takes the place of an older one only when it is whole. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
	FILE *file;
	char *target;    /* with links resolved */
	char *temporary; /* NULL for a device or a pipe, which is written directly */
} MxReplacement;

/** Opens the @file of @self, which is zeroed. False, with errno set, if it can't. */
bool mx_replacement_open(MxReplacement *self, const char *path);

/** Closes the file and puts it in place. False, with errno set, if any write failed. */
bool mx_replacement_commit(MxReplacement *self);

/** Discards what was not committed. */
void mx_replacement_clear(MxReplacement *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxReplacement, mx_replacement_clear)
