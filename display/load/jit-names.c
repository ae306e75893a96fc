#include "display/load/jit-names.h"

#include "common/base/array.h"
#include "display/load/loader.h"

typedef struct {
	uint32_t code;
	bool timed;
	uint64_t start, size;
	int64_t from;
} ListedCode;

/* Code that was at some time at a frame's address. */
typedef struct {
	const ListedCode *range;
	uint32_t frame; /* the frame that stands for the address in this code; 0 until needed */
} AddressOwner;

/* What a frame or a stack stands for in the times from @from to before @until. */
typedef struct {
	uint32_t index;
	int64_t from, until;
} Resolution;

struct MxJitNames {
	MxRecorded *recorded;
	uint32_t first_frame, first_stack;
	GArray *ranges;
	GPtrArray *owners; /* for each of the process's frames NULL, or AddressOwners in order of
				  time */
	Resolution *resolutions; /* the latest of each of its stacks */
	GHashTable *made;        /* the index of each new stack, by its parent and frame */
	GArray *pending;
};

static void free_owners(void *owners)
{
	if (owners)
		g_array_unref(owners);
}

MxJitNames *mx_jit_names_new(MxRecorded *recorded)
{
	MxJitNames self = { .recorded = recorded,
			    .first_frame = recorded->frames->len,
			    .first_stack = recorded->stacks->len,
			    .ranges = g_array_new(FALSE, FALSE, sizeof(ListedCode)),
			    .owners = g_ptr_array_new_with_free_func(free_owners),
			    .made = g_hash_table_new(NULL, NULL),
			    .pending = g_array_new(FALSE, FALSE, sizeof(uint32_t)) };

	return g_memdup2(&self, sizeof(self));
}

void mx_jit_names_free(MxJitNames *self)
{
	g_array_unref(self->ranges);
	g_ptr_array_unref(self->owners);
	g_hash_table_unref(self->made);
	g_array_unref(self->pending);
	g_free(self->resolutions);
	g_free(self);
}

void mx_jit_names_add_code(MxJitNames *self, uint32_t code, const MxCodeRecord *record)
{
	ListedCode range = { .code = code,
			     .timed = record->type == MX_CODE_NAMED,
			     .start = record->start,
			     .size = record->size,
			     .from = record->time };

	if (range.timed || record->type == MX_CODE_LISTED)
		g_array_append_val(self->ranges, range);
}

/* Timed code comes first. */
static int compare_ranges(const void *a, const void *b)
{
	const ListedCode *first = a, *second = b;

	return (second->timed - first->timed)
		       ?: MX_COMPARE(first->from, second->from)
		       ?: MX_COMPARE(first->code, second->code);
}

static int compare_addresses(const void *a, const void *b, void *recorded)
{
	uint64_t first = mx_frame(recorded, *(const uint32_t *)a)->offset;
	uint64_t second = mx_frame(recorded, *(const uint32_t *)b)->offset;

	return MX_COMPARE(first, second);
}

static void add_owner(MxJitNames *self, uint32_t frame, const ListedCode *range)
{
	GArray **owners = (GArray **)&self->owners->pdata[frame - self->first_frame];

	if (!*owners)
		*owners = g_array_new(FALSE, FALSE, sizeof(AddressOwner));
	/* Where a process wrote both files, the one with times is the better. */
	else if (g_array_index(*owners, AddressOwner, 0).range->timed != range->timed)
		return;
	g_array_append_vals(*owners, &(AddressOwner){ range, 0 }, 1);
}

static uint64_t address_at(const MxJitNames *self, const GArray *frames, guint index)
{
	return mx_frame(self->recorded, g_array_index(frames, uint32_t, index))->offset;
}

static guint first_at_or_above(const MxJitNames *self, const GArray *frames, uint64_t address)
{
	return MX_BISECT(i, frames->len, address_at(self, frames, i) < address);
}

/* Returns their number. It stops past the limit. */
static size_t find_owners(MxJitNames *self)
{
	const MxRecorded *recorded = self->recorded;
	g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	size_t count = 0;

	for (uint32_t i = self->first_frame; i < recorded->frames->len; i++)
		if (mx_frame(recorded, i)->type == MX_FRAME_UNKNOWN)
			g_array_append_val(frames, i);
	g_array_sort_with_data(frames, compare_addresses, self->recorded);
	g_array_sort(self->ranges, compare_ranges);
	g_ptr_array_set_size(self->owners, (int)(recorded->frames->len - self->first_frame));
	for (guint i = 0; i < self->ranges->len && count <= MX_MAX_DEFINITIONS; i++) {
		const ListedCode *range = &g_array_index(self->ranges, ListedCode, i);

		for (guint at = first_at_or_above(self, frames, range->start);
		     at < frames->len && address_at(self, frames, at) - range->start < range->size;
		     at++, count++)
			add_owner(self, g_array_index(frames, uint32_t, at), range);
	}
	return count;
}

static uint32_t frame_of(MxJitNames *self, uint32_t frame, AddressOwner *owner)
{
	if (!owner->frame) {
		MxFrame named = {
			.type = MX_FRAME_GENERATED,
			.owner = owner->range->code,
			.offset = (int64_t)(mx_frame(self->recorded, frame)->offset -
					    owner->range->start),
		};

		owner->frame = self->recorded->frames->len;
		g_array_append_val(self->recorded->frames, named);
	}
	return owner->frame;
}

/* An entry without a time may be late. If rivals came with it, there is no telling which ran. */
static bool names_the_past(const MxJitNames *self, const AddressOwner *owners, guint count)
{
	const ListedCode *first = owners[0].range;

	for (guint i = 1; i < count && owners[i].range->from == first->from; i++)
		if (!g_str_equal(mx_code(self->recorded, owners[i].range->code)->name,
				 mx_code(self->recorded, first->code)->name))
			return false;
	return !first->timed;
}

static Resolution frame_at(MxJitNames *self, uint32_t frame, int64_t time)
{
	GArray *all =
		frame < self->first_frame ? NULL : self->owners->pdata[frame - self->first_frame];
	Resolution resolution = { frame, INT64_MIN, INT64_MAX };

	if (!all)
		return resolution;

	AddressOwner *owners = (AddressOwner *)all->data;
	guint next = MX_BISECT(i, all->len, owners[i].range->from <= time);

	if (next < all->len)
		resolution.until = owners[next].range->from;
	if (!next) {
		if (names_the_past(self, owners, all->len))
			resolution.index = frame_of(self, frame, owners);
		return resolution;
	}
	const ListedCode *range = owners[next - 1].range;
	int64_t freed = mx_code(self->recorded, range->code)->freed;
	int64_t end = freed == MX_NEVER ? INT64_MAX : freed;

	if (time >= end)
		return (Resolution){ frame, MAX(range->from, end), resolution.until };
	return (Resolution){ frame_of(self, frame, &owners[next - 1]), range->from,
			     MIN(end, resolution.until) };
}

static uint32_t intern_stack(MxJitNames *self, MxStack stack)
{
	void *key = GSIZE_TO_POINTER((uint64_t)stack.parent << 32 | stack.frame);
	uint32_t index = GPOINTER_TO_UINT(g_hash_table_lookup(self->made, key));

	if (!index) {
		index = self->recorded->stacks->len;
		g_array_append_val(self->recorded->stacks, stack);
		g_hash_table_insert(self->made, key, GUINT_TO_POINTER(index));
	}
	return index;
}

static bool is_known(const MxJitNames *self, uint32_t stack, int64_t time, Resolution *resolution)
{
	*resolution = stack < self->first_stack ? (Resolution){ stack, INT64_MIN, INT64_MAX }
						: self->resolutions[stack - self->first_stack];
	return resolution->from <= time && time < resolution->until;
}

static uint32_t stack_at(MxJitNames *self, uint32_t stack, int64_t time)
{
	GArray *pending = g_array_set_size(self->pending, 0);
	Resolution resolution;

	for (; !is_known(self, stack, time, &resolution);
	     stack = mx_stack(self->recorded, stack)->parent)
		g_array_append_val(pending, stack);
	for (guint i = pending->len; i--;) {
		uint32_t at = g_array_index(pending, uint32_t, i);
		MxStack old = *mx_stack(self->recorded, at);
		Resolution frame = frame_at(self, old.frame, time);
		bool same = resolution.index == old.parent && frame.index == old.frame;

		resolution = (Resolution){
			same ? at : intern_stack(self, (MxStack){ resolution.index, frame.index }),
			MAX(resolution.from, frame.from), MIN(resolution.until, frame.until)
		};
		self->resolutions[at - self->first_stack] = resolution;
	}
	return resolution.index;
}

bool mx_jit_names_prepare(MxJitNames **names, GError **error)
{
	MxJitNames *self = *names;
	size_t count = self->ranges->len ? find_owners(self) : 0;

	if (count)
		self->resolutions =
			g_new0(Resolution, self->recorded->stacks->len - self->first_stack);
	else
		g_clear_pointer(names, mx_jit_names_free);
	return mx_loader_check_limit(count, MX_MAX_DEFINITIONS, "frames in generated code", error);
}

bool mx_jit_names_resolve(MxJitNames *self, MxSample *samples, size_t count, GError **error)
{
	for (size_t i = 0; self && i < count; i++) {
		samples[i].stack = stack_at(self, samples[i].stack, samples[i].time);
		if (!mx_loader_check_limit(self->recorded->stacks->len, MX_MAX_DEFINITIONS,
					   "stacks", error))
			return false;
	}
	return true;
}
