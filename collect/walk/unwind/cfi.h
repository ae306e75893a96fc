/* An object's call frame information, boiled down to one cached rule for each address asked. */
#pragma once

#include "collect/walk/unwind/walk.h"
#include "common/elf/image.h"

typedef struct MxCfi MxCfi;
typedef struct MxCfiRule MxCfiRule;

/** @image, and the @path by which its debug file is found, must outlive it. */
MxCfi *mx_cfi_new(const MxImage *image, const char *path);
void mx_cfi_free(MxCfi *cfi);

/** The rule for the instruction at @offset in the file, or NULL. */
const MxCfiRule *mx_cfi_find(MxCfi *cfi, uint64_t offset);

/** The same if it has been found before, else NULL. @cfi may be NULL, and does not change. */
const MxCfiRule *mx_cfi_known(const MxCfi *cfi, uint64_t offset);

/** Whether @rule finds the caller from the frame pointer. */
bool mx_cfi_is_linked(const MxCfiRule *rule);

/** Whether it is of a function that passes an exception on, and so saves the registers for that. */
bool mx_cfi_raises(const MxCfiRule *rule);

/** For a linked one at @offset: how far below the frame pointer the stack pointer is, at least. */
uint64_t mx_cfi_frame_depth(MxCfi *cfi, uint64_t offset);

/** Moves @walk, a copy of @callee, to the caller. If that is lost, its registers mean nothing. */
MxWalkStep mx_cfi_apply(const MxCfiRule *rule, const MxWalk *callee, MxWalk *walk);
