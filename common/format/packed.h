/*
 * A packed experiment is a zip file of its directory, with or without the directory's own name.
 * Such a file is untrusted. FILE/parts/N names a part of a merged one.
 */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
	uint64_t entries;
	uint64_t bytes; /* unpacked */
	bool is_shared; /* others may read the copy */
} MxPackLimits;

#define MX_PACK_LIMITS ((MxPackLimits){ 1 << 21, UINT64_C(64) << 30, false })

/** Whether @path is a file that starts as a zip file does, or names a part in one. */
bool mx_is_packed(const char *path);

/** The file that @path is, or names a part in. Free with g_free(). */
char *mx_packed_file(const char *path);

/** The experiment.json of the packed experiment at @path. */
json_t *mx_packed_load_manifest(const char *path, GError **error);

/**
 * Unpacks @path as the new @directory, whose parent exists. It checks names, types, sizes and free
 * space before it writes, makes only plain files and directories, and leaves nothing on failure.
 */
bool mx_unpack(const char *path, const char *directory, MxPackLimits limits, GError **error);

/** A private copy under $TMPDIR, which goes when it is freed or the process ends in any way. */
typedef struct {
	char *directory;
	struct MxUnpackedHome *home;
} MxUnpacked;

/**
 * Copies that are open together go together: @last is the one before, or NULL. The parts of a
 * merged experiment are unpacked at once, for the first of them.
 */
MxUnpacked *mx_unpacked_next(const MxUnpacked *last, const char *path, GError **error);

void mx_unpacked_free(MxUnpacked *unpacked);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxUnpacked, mx_unpacked_free)

/** The usual name for the packed file of the experiment at @directory. Free with g_free(). */
char *mx_packed_name(const char *directory);

typedef struct {
	bool is_shared;
	bool with_arguments; /* of the processes that mx did not start itself */
	/** If not NULL, is asked now and then, and sets its error if the answer is no. */
	bool (*may_go_on)(GError **error);
} MxPackOptions;

/**
 * Packs the finished experiment at @directory as the new file @path, which appears whole or not at
 * all.
 */
bool mx_pack(const char *directory, const char *path, MxPackOptions options, GError **error);
