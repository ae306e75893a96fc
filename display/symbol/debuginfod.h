/* Fetches debug files from the servers in DEBUGINFOD_URLS, with progress on standard error. */
#pragma once

#include "common/elf/image.h"

/**
 * The debug file with @build_id, from the client's cache or a server; or NULL. Messages call it
 * after @path. Once the servers have failed to answer, it warns, and uses only the cache.
 */
MxImage *mx_debuginfod_fetch(const char *build_id, const char *path);
