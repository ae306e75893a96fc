/* MiniDebugInfo: a small debug file, packed with xz into a section of the stripped one. */
#pragma once

#include "common/elf/image.h"

/** The file in the .gnu_debugdata of @image, or NULL. Free with mx_image_free(). */
MxImage *mx_mini_debug_file(const MxImage *image);
