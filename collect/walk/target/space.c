#include "collect/walk/target/space.h"

#include <unistd.h>

#include "common/base/array.h"

struct MxSpace {
	MxStream *loadmap;
	GArray *mappings; /* by address */
	guint last_found;
	GHashTable *object_ids; /* holds a use of each object; 0 until it is in the loadmap */
	uint32_t object_count;
	int64_t inherited_at; /* -1 once the inherited mappings are in the loadmap */
};

bool mx_mapping_bias(const MxMapping *mapping, uint64_t *bias)
{
	const MxImage *image = mapping->object->image;
	uint64_t page = getpagesize(), address;

	/* The mapping starts at a page, which the segment need not. */
	if (!image || !mx_image_address_of(image, mapping->offset + page, &address))
		return false;
	*bias = mapping->start + page - address;
	return true;
}

static void release_object(void *object)
{
	((MxMappedObject *)object)->users--;
}

MxSpace *mx_space_new(MxStream *loadmap)
{
	MxSpace *space = g_new0(MxSpace, 1);

	space->loadmap = loadmap;
	space->mappings = g_array_new(FALSE, FALSE, sizeof(MxMapping));
	space->object_ids = g_hash_table_new_full(NULL, NULL, release_object, NULL);
	space->inherited_at = -1;
	return space;
}

void mx_space_free(MxSpace *space)
{
	g_array_unref(space->mappings);
	g_hash_table_unref(space->object_ids);
	g_free(space);
}

static MxMapping *mapping_at(const MxSpace *space, guint index)
{
	return &g_array_index(space->mappings, MxMapping, index);
}

/* For an object that the table has already, inserting releases the new use again. */
static void hold_object(MxSpace *space, MxMappedObject *object, uint32_t id)
{
	object->users++;
	g_hash_table_insert(space->object_ids, object, GUINT_TO_POINTER(id));
}

static uint32_t describe_object(MxSpace *space, MxMappedObject *object, MxRuntime runtime)
{
	uint32_t id = GPOINTER_TO_UINT(g_hash_table_lookup(space->object_ids, object));
	const MxImage *image = object->image;

	if (id)
		return id;
	id = ++space->object_count;
	hold_object(space, object, id);
	mx_stream_append(space->loadmap, MX_RECORD_OBJECT,
			 &(MxObjectRecord){ .id = id,
					    .path = object->path,
					    .build_id = image ? image->build_id : "",
					    .archive = object->identity,
					    .size = image ? g_bytes_get_size(image->bytes) : 0,
					    .mtime = image ? mx_image_mtime(image) : 0,
					    .runtime = runtime });
	return id;
}

static void describe(MxSpace *space, MxMapping *mapping, int64_t time)
{
	if (mapping->object)
		mapping->object_id = describe_object(space, mapping->object, mapping->runtime);
	mx_stream_append(space->loadmap, MX_RECORD_MAP,
			 &(MxMapRecord){ time, mapping->start, mapping->end - mapping->start,
					 mapping->object_id, mapping->offset });
}

/* Most forked children exec before they are sampled, and then need no loadmap. */
static void describe_inherited(MxSpace *space)
{
	if (space->inherited_at < 0)
		return;
	for (guint i = 0; i < space->mappings->len; i++)
		describe(space, mapping_at(space, i), space->inherited_at);
	space->inherited_at = -1;
}

void mx_space_inherit(MxSpace *space, const MxSpace *parent, int64_t time)
{
	g_array_append_vals(space->mappings, parent->mappings->data, parent->mappings->len);
	for (guint i = 0; i < space->mappings->len; i++) {
		if (mapping_at(space, i)->object)
			hold_object(space, mapping_at(space, i)->object, 0);
		if (mapping_at(space, i)->former)
			hold_object(space, mapping_at(space, i)->former, 0);
	}
	space->inherited_at = time;
}

/* The index of the first mapping that ends after @address. */
static guint search(const MxSpace *space, uint64_t address)
{
	return MX_BISECT(i, space->mappings->len, mapping_at(space, i)->end <= address);
}

/* perf reports no munmap, so a mapping is known to be gone only when another takes its place. */
static guint make_room(MxSpace *space, uint64_t start, uint64_t end, int64_t time)
{
	guint index = search(space, start);

	while (index < space->mappings->len && mapping_at(space, index)->start < end) {
		MxMapping below = *mapping_at(space, index), above = below;
		uint64_t first = MAX(start, below.start), last = MIN(end, below.end);

		mx_stream_append(space->loadmap, MX_RECORD_UNMAP,
				 &(MxUnmapRecord){ time, first, last - first });
		g_array_remove_index(space->mappings, index);
		below.end = first;
		above.offset += last - above.start;
		above.start = last;
		if (above.start < above.end)
			g_array_insert_val(space->mappings, index, above);
		if (below.start < below.end)
			g_array_insert_val(space->mappings, index++, below);
	}
	return index;
}

/* Changing the protection of code reports it as mapped again. */
static bool is_known(MxSpace *space, const MxMapping *mapping)
{
	const MxMapping *old = mx_space_find(space, mapping->start);

	return old && old->object == mapping->object && old->end >= mapping->end &&
	       (!old->object || old->start - old->offset == mapping->start - mapping->offset);
}

static void note_former(const MxSpace *space, MxMapping *mapping)
{
	for (guint i = search(space, mapping->start);
	     !mapping->former && i < space->mappings->len &&
	     mapping_at(space, i)->start < mapping->end;
	     i++) {
		const MxMapping *old = mapping_at(space, i);

		mapping->former_bias = old->former_bias;
		mapping->former = old->object && mx_mapping_bias(old, &mapping->former_bias)
					  ? old->object
					  : old->former;
	}
}

void mx_space_map(MxSpace *space, MxMapping mapping, int64_t time)
{
	if (!is_known(space, &mapping)) {
		if (!mapping.object || !mapping.object->image)
			note_former(space, &mapping);

		guint index = make_room(space, mapping.start, mapping.end, time);

		describe(space, &mapping, time);
		g_array_insert_val(space->mappings, index, mapping);
	}
	if (mapping.object)
		release_object(mapping.object);
}

static bool holds(const MxSpace *space, guint index, uint64_t address)
{
	return index < space->mappings->len && mapping_at(space, index)->start <= address &&
	       address < mapping_at(space, index)->end;
}

const MxMapping *mx_space_find(MxSpace *space, uint64_t address)
{
	describe_inherited(space);
	if (!holds(space, space->last_found, address))
		space->last_found = search(space, address);
	return holds(space, space->last_found, address) ? mapping_at(space, space->last_found)
							: NULL;
}

const MxMapping *mx_space_find_below(MxSpace *space, uint64_t address)
{
	guint index = search(space, address);

	describe_inherited(space);
	return index ? mapping_at(space, index - 1) : NULL;
}

const MxMapping *mx_space_find_runtime(MxSpace *space, MxRuntime runtime)
{
	describe_inherited(space);
	for (guint i = 0; i < space->mappings->len; i++)
		if (mapping_at(space, i)->runtime == runtime)
			return mapping_at(space, i);
	return NULL;
}

void mx_space_set_former(MxSpace *space, uint64_t address, MxMappedObject *former, uint64_t bias)
{
	if (!mx_space_find(space, address))
		return;
	if (former && !g_hash_table_contains(space->object_ids, former))
		hold_object(space, former, 0);
	mapping_at(space, space->last_found)->former = former;
	mapping_at(space, space->last_found)->former_bias = bias;
}

void mx_space_mark_generated(MxSpace *space, uint64_t address)
{
	const MxMapping *mapping = mx_space_find(space, address);

	if (mapping && mapping->object && !mapping->object->image)
		mapping_at(space, space->last_found)->generated = true;
}

bool mx_space_is_described(const MxSpace *space)
{
	return space->inherited_at < 0;
}

MxSpace *mx_space_view(const MxSpace *space)
{
	return g_memdup2(space, sizeof(*space));
}
