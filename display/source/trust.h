/*
 * The one rule on which local files an experiment may make mx read. The reader's own may name any.
 * Another gets what it holds, what the reader names, and the system's debug files.
 */
#pragma once

#include "display/model/profile.h"

/** Whether the single experiment, or part of a merged one, at @path is the reader's own. */
bool mx_trust_is_own(const char *path);

/** Raises the fence around the single experiments at @paths, or lowers it if all are own. */
void mx_trust_fence(const GPtrArray *paths);

/** The same for the experiments of @profile. */
void mx_trust_fence_profile(const MxProfile *profile);

/** The reader's own experiments among those that are open, and the sources that they name. */
typedef struct MxOwn MxOwn;

/** NULL unless the fence stands around several experiments. */
MxOwn *mx_own_find(const MxProfile *profile);
void mx_own_free(MxOwn *own);

/** Whether one of @own names @file, which is of @object or else of Java or Python. */
bool mx_own_names(const MxOwn *own, const MxObject *object, const char *file);

/** Whether the experiment whose files are at @directory is one of @own. All are, if that is NULL.
 */
bool mx_own_has(const MxOwn *own, const char *directory);

/** Whether any open experiment may have the source, or the zip file of sources, at @path. */
bool mx_trust_allows_source(const MxProfile *profile, const char *path);
