/* The executable mappings of one process image, and its loadmap stream. */
#pragma once

#include "collect/walk/target/object.h"
#include "common/format/stream.h"

typedef struct {
	uint64_t start, end;
	uint64_t offset;        /* of @start in the file */
	MxMappedObject *object; /* NULL for anonymous memory */
	uint32_t object_id;
	MxRuntime runtime;
	bool generated; /* its file is not an ELF object, and a JIT has named code in it */

	/* For one without an image: the object whose text may have been copied here, or NULL. */
	MxMappedObject *former;
	uint64_t former_bias;
} MxMapping;

static inline const MxImage *mx_mapping_image(const MxMapping *mapping)
{
	return mapping && mapping->object ? mapping->object->image : NULL;
}

/** Of @address in the file. */
static inline uint64_t mx_mapping_offset(const MxMapping *mapping, uint64_t address)
{
	return address - mapping->start + mapping->offset;
}

/** What must be added to the addresses in the image of @mapping's object, if it has one. */
bool mx_mapping_bias(const MxMapping *mapping, uint64_t *bias);

typedef struct MxSpace MxSpace;

/** Writes to @loadmap, which must outlive it. */
MxSpace *mx_space_new(MxStream *loadmap);
void mx_space_free(MxSpace *space);

/** Gives the new @space the mappings of the process that forked it at @time. */
void mx_space_inherit(MxSpace *space, const MxSpace *parent, int64_t time);

/** Adds @mapping in place of what it overlaps, and takes over one use of its object. */
void mx_space_map(MxSpace *space, MxMapping mapping, int64_t time);

/** The mapping that holds @address, until the next change; or NULL. */
const MxMapping *mx_space_find(MxSpace *space, uint64_t address);

/** The last mapping that ends at or below @address, until the next change; or NULL. */
const MxMapping *mx_space_find_below(MxSpace *space, uint64_t address);

/** The first mapping of the virtual machine of @runtime, or NULL. */
const MxMapping *mx_space_find_runtime(MxSpace *space, MxRuntime runtime);

/** Sets the former object of the mapping at @address. The space keeps a use of it. */
void mx_space_set_former(MxSpace *space, uint64_t address, MxMappedObject *former, uint64_t bias);

/** Tells that a JIT has named code at @address. */
void mx_space_mark_generated(MxSpace *space, uint64_t address);

/** Whether finding a mapping would write nothing to the loadmap. */
bool mx_space_is_described(const MxSpace *space);

/** A copy in which another thread can find mappings while @space is not used. Free with g_free().
 */
MxSpace *mx_space_view(const MxSpace *space);
