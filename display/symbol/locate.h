/* Finds the files of the very build that was recorded. Free results with mx_image_free(). */
#pragma once

#include "common/elf/image.h"
#include "common/format/records.h"

/** Opens the file at the recorded path of @object, if that has not changed. */
MxImage *mx_locate_original(const MxObjectRecord *object, GError **error);

/** Opens the copy of @object in @experiment, or else the original if that has not changed. */
MxImage *mx_locate_object(const MxObjectRecord *object, const char *experiment, GError **error);

/** Opens the separate debug file of @object, whose contents are @image. NULL if there is none. */
MxImage *mx_locate_debug_file(const MxObjectRecord *object, const char *experiment,
			      const MxImage *image);

/** Opens the .dwp package of @object, or NULL. Only its units can tell which build it is of. */
MxImage *mx_locate_package(const MxObjectRecord *object, const char *experiment);

/** Likewise the file of a split unit of @object, which the compiler wrote to @path. */
MxImage *mx_locate_split_file(const MxObjectRecord *object, const char *path);

/** Opens the file with @build_id in which dwz put what @object shares with others, or NULL. */
MxImage *mx_locate_shared_debug_file(const MxObjectRecord *object, const char *experiment,
				     const char *link, const char *build_id);

/** The same for the file that @image, which is @object or its debug file, links to. */
MxImage *mx_locate_shared_of(const MxImage *image, const MxObjectRecord *object,
			     const char *experiment);
