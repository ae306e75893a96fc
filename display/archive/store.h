/*
 * Puts files into the archive of one experiment, and nowhere else, whatever links that holds.
 * Each appears whole or not at all.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
	char *path;
	int directory;
	GHashTable *known_files;
	uint64_t bytes; /* written so far */
} MxArchiveStore;

/**
 * Waits for other users of the archive. @known_files, from mx_known_files_new(), lets the stores
 * that are given it keep one copy of equal files.
 */
MxArchiveStore *mx_store_open(const char *experiment, GHashTable *known_files, GError **error);

GHashTable *mx_known_files_new(void);

/** Whether @name can be that of a file in an archive. */
bool mx_store_allows(const char *name);

/** Makes the file @name hold @bytes. Adds 1 to *@written, unless that is NULL or it did already. */
bool mx_store_put(MxArchiveStore *store, const char *name, GBytes *bytes, unsigned *written,
		  GError **error);

void mx_store_free(MxArchiveStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxArchiveStore, mx_store_free)
