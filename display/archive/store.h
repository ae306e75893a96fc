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
	GHashTable *twins;
	uint64_t bytes; /* written so far */
} MxStore;

/**
 * Waits for other users of the archive. @twins, from mx_store_twins_new(), lets the stores that are
 * given it keep one copy of equal files.
 */
MxStore *mx_store_open(const char *experiment, GHashTable *twins, GError **error);

GHashTable *mx_store_twins_new(void);

/** Whether @name can be that of a file in an archive. */
bool mx_store_allows(const char *name);

/** Makes the file @name hold @bytes. Adds 1 to *@written, unless that is NULL or it did already. */
bool mx_store_put(MxStore *store, const char *name, GBytes *bytes, unsigned *written,
		  GError **error);

void mx_store_free(MxStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxStore, mx_store_free)
