#include "display/query/align.h"

#include <string.h>

#include "display/query/scan.h"
#include "display/query/sides.h"
#include "display/query/tally.h"
#include "display/query/versions.h"

/** A bit for each side. */
typedef uint32_t SideSet;

typedef struct {
	MxAnalysis *analysis;
	SideSet *object_sides; /* in whose stacks it is */
	GArray *objects;       /* uint32_t: the counterpart of each */
	GArray *functions;     /* likewise, of those named so far */
	bool named[MX_VIEW_MODES];
} Alignment;

/** What the @level-th attempt tells @item from others by. Free with g_free(). */
typedef char *(*Describe)(const Alignment *self, uint32_t item, unsigned level);

typedef struct {
	const Alignment *alignment;
	Describe describe;
	unsigned levels;
	const SideSet *sides; /* of each item */
	GArray *counterparts;
} Matching;

static SideSet side_of(const MxExperiment *experiment)
{
	return (SideSet)1 << (experiment->group - 1) % MX_MAX_SIDES;
}

static void note_sides(const MxThread *thread, const MxSample *samples, size_t count, void *stacks,
		       G_GNUC_UNUSED GError **failure)
{
	for (size_t i = 0; i < count; i++)
		((SideSet *)stacks)[samples[i].stack] |= side_of(thread->process->experiment);
}

static SideSet *find_object_sides(MxProfile *profile)
{
	const MxRecorded *recorded = profile->recorded;
	g_autofree SideSet *stacks = g_new0(SideSet, recorded->stacks->len);
	SideSet *objects = g_new0(SideSet, profile->catalog->objects->len);

	/* The answer is kept, so this scan must not be interrupted. */
	mx_scan_all(&(MxAnalysis){ .profile = profile }, NULL, note_sides, stacks, NULL);
	for (uint32_t i = recorded->stacks->len - 1; i; i--) {
		const MxFrame *frame = mx_frame(recorded, mx_stack(recorded, i)->frame);

		stacks[mx_stack(recorded, i)->parent] |= stacks[i];
		if (frame->type == MX_FRAME_NATIVE)
			objects[frame->owner] |= stacks[i];
	}
	return objects;
}

static void match(const Matching *matching, const GArray *items, unsigned level);

/* @items look the same so far. They are one, unless a side has two of them. */
static void settle(const Matching *matching, const GArray *items, unsigned level)
{
	uint32_t last = g_array_index(items, uint32_t, 0);
	SideSet seen = 0, repeated = 0;

	for (guint i = 0; i < items->len; i++) {
		uint32_t item = g_array_index(items, uint32_t, i);

		repeated |= seen & matching->sides[item];
		seen |= matching->sides[item];
		if (matching->sides[item] > matching->sides[last])
			last = item;
	}
	if (repeated && level + 1 < matching->levels)
		match(matching, items, level + 1);
	else
		for (guint i = 0; i < items->len; i++)
			g_array_index(matching->counterparts, uint32_t,
				      g_array_index(items, uint32_t, i)) = last;
}

static void match(const Matching *matching, const GArray *items, unsigned level)
{
	g_autoptr(GHashTable) alike = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
							    (GDestroyNotify)g_array_unref);
	GHashTableIter each;
	GArray *same;

	for (guint i = 0; i < items->len; i++) {
		uint32_t item = g_array_index(items, uint32_t, i);
		g_autofree char *key = matching->describe(matching->alignment, item, level);

		same = g_hash_table_lookup(alike, key);
		if (!same) {
			same = g_array_new(FALSE, FALSE, sizeof(uint32_t));
			g_hash_table_insert(alike, g_steal_pointer(&key), same);
		}
		g_array_append_val(same, item);
	}
	g_hash_table_iter_init(&each, alike);
	while (g_hash_table_iter_next(&each, NULL, (void **)&same))
		settle(matching, same, level);
}

/* The counterparts of @count items. One that is on no side is its own. */
static GArray *match_all(Matching matching, uint32_t count)
{
	g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(uint32_t));

	matching.counterparts = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	for (uint32_t i = 0; i < count; i++) {
		g_array_append_val(matching.counterparts, i);
		if (matching.sides[i])
			g_array_append_val(items, i);
	}
	match(&matching, items, 0);
	return matching.counterparts;
}

static bool was_launched(const MxProfile *profile, const MxObject *object)
{
	for (guint i = 0; i < profile->experiments->len; i++) {
		const MxProcess *founder =
			((MxExperiment *)profile->experiments->pdata[i])->founder;

		if (founder && !g_strcmp0(founder->info.executable, object->path))
			return true;
	}
	return false;
}

static char *describe_object(const Alignment *self, uint32_t index, unsigned level)
{
	const MxProfile *profile = self->analysis->profile;
	const MxObject *object = mx_object(profile->catalog, index);
	const char *version = strstr(object->name, ".so.");

	if (level)
		return g_strdup(level == 1 ? object->name : object->path);
	if (was_launched(profile, object))
		return g_strdup("");
	return version ? g_strndup(object->name, version + strlen(".so") - object->name)
		       : g_strdup(object->name);
}

static char *describe_function(const Alignment *self, uint32_t index, unsigned level)
{
	const MxCatalog *catalog = self->analysis->profile->catalog;
	const MxFunction *function = mx_function(catalog, index);

	if (level == 0)
		return g_strdup(function->symbol->mangled);
	if (level == 1)
		return g_strdup_printf("%u",
				       g_array_index(self->objects, uint32_t, function->object));
	if (level == 2)
		return g_path_get_basename(mx_function_source_file(catalog, index));
	return g_strdup(mx_function_source_file(catalog, index));
}

/* Functions without a symbol are known by their names already. */
static void match_functions(Alignment *self)
{
	const MxCatalog *catalog = self->analysis->profile->catalog;
	uint32_t count = catalog->functions->len;
	g_autofree SideSet *sides = g_new0(SideSet, count);

	for (uint32_t i = 0; i < count; i++)
		if (mx_function(catalog, i)->symbol)
			sides[i] = self->object_sides[mx_function(catalog, i)->object];
	g_array_unref(self->functions);
	self->functions = match_all((Matching){ self, describe_function, 4, sides, NULL }, count);
}

static void *new_alignment(MxAnalysis *analysis)
{
	Alignment *self = g_new0(Alignment, 1);

	self->analysis = analysis;
	self->object_sides = find_object_sides(analysis->profile);
	self->objects = match_all((Matching){ self, describe_object, 3, self->object_sides, NULL },
				  analysis->profile->catalog->objects->len);
	self->functions = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	return self;
}

static void free_alignment(void *state)
{
	Alignment *self = state;

	g_array_unref(self->functions);
	g_array_unref(self->objects);
	g_free(self->object_sides);
	g_free(self);
}

static Alignment *alignment_of(MxAnalysis *analysis)
{
	static const MxAttachment attachment = { .create = new_alignment, .free = free_alignment };

	return mx_analysis_attached(analysis, &attachment);
}

uint32_t mx_align_function(MxAnalysis *analysis, uint32_t function)
{
	if (!mx_sides_are_groups(analysis))
		return function;

	Alignment *self = alignment_of(analysis);

	/* An answer would change if a counterpart were named only later. */
	if (!self->named[analysis->mode]) {
		mx_analysis_complete_view(analysis, analysis->mode, NULL);
		self->named[analysis->mode] = mx_may_continue(analysis->interrupt, NULL);
	}
	if (self->functions->len < analysis->profile->catalog->functions->len)
		match_functions(self);
	return g_array_index(self->functions, uint32_t, function);
}

uint32_t mx_align_object(MxAnalysis *analysis, uint32_t object)
{
	return mx_sides_are_groups(analysis)
		       ? g_array_index(alignment_of(analysis)->objects, uint32_t, object)
		       : object;
}

uint32_t mx_align_item(MxAnalysis *analysis, const MxView *view, uint32_t item)
{
	if (!mx_sides_are_groups(analysis))
		return item;
	for (int mode = 0; mode < MX_VIEW_MODES; mode++)
		if (view == analysis->views[mode])
			return mx_align_function(analysis, item);
	return view == mx_places_view(mx_places(analysis)) ? mx_place_align(analysis, item) : item;
}
