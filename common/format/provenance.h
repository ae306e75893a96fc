/*
 * Tells the experiments that this user has recorded from all others. Neither an owner nor anything
 * that is written in an experiment can: whoever unpacks one owns it, and its author chose its
 * contents. But the author can't know the inode and the birth time that its manifest will get.
 */
#pragma once

#include <stdbool.h>

/**
 * Notes that the experiment at @directory, which has its manifest, is the caller's own. @home is
 * the name that it has, or will get. If that can't be written, it is nobody's own.
 */
void mx_provenance_claim(const char *directory, const char *home);

/**
 * Whether the single experiment at @directory is the caller's and was claimed, or is the caller's
 * unchanged copy of such a one that is still at its home. The fence must be down.
 */
bool mx_provenance_is_own(const char *directory);

/** Whether it was claimed itself, and is no copy. */
bool mx_provenance_is_claimed(const char *directory);
