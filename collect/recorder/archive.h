/* Copies objects into the experiment, on a thread of its own. */
#pragma once

#include "collect/output/archive_quota.h"
#include "collect/walk/target/object.h"

typedef struct MxArchive MxArchive;

MxArchive *mx_archive_new(const char *experiment, MxArchiveQuota *quota);

/** Copies @object, and the debug file beside it, unless they are there already. */
void mx_archive_add(MxArchive *archive, const MxMappedObject *object);

/** Waits for the copies and frees @archive. Fails with the first copy that did. */
bool mx_archive_finish(MxArchive *archive, GError **error);
