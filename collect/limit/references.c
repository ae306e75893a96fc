#include "collect/limit/references.h"

#include "common/base/units.h"
#include "common/format/layout.h"

/* An invalidation can be recorded after the end of its code. */
#define AFTERMATH MX_SECOND

/* A stack or scope whose parent is not the one just before it. Few are, so these fit in memory. */
typedef struct {
	uint32_t id, parent;
} Branch;

struct MxNeeds {
	const uint32_t *last_ids;
	int64_t time;
	GHashTable *needed[MX_RECORD_KINDS]; /* ids up to the last ones */
	GHashTable *ended;                   /* the code that was gone at the time */
	MxRecordKind kind;                   /* that the current pass is about */
	GArray *branches;
};

/* True if this is news. */
static bool need(MxNeeds *needs, MxRecordKind kind, uint64_t id)
{
	return id && id <= needs->last_ids[kind] &&
	       g_hash_table_add(needs->needed[kind], GSIZE_TO_POINTER(id));
}

static bool is_needed(const MxNeeds *needs, MxRecordKind kind, uint64_t id)
{
	return id > needs->last_ids[kind] ||
	       g_hash_table_contains(needs->needed[kind], GSIZE_TO_POINTER(id)) ||
	       (kind == MX_RECORD_CODE &&
		!g_hash_table_contains(needs->ended, GSIZE_TO_POINTER(id)));
}

MxNeeds *mx_needs_new(const MxEpochProcess *process, int64_t time)
{
	MxNeeds *needs = g_new0(MxNeeds, 1);

	needs->last_ids = process->last_ids;
	needs->time = time;
	for (int kind = 0; kind < MX_RECORD_KINDS; kind++)
		needs->needed[kind] = g_hash_table_new(NULL, NULL);
	needs->ended = g_hash_table_new(NULL, NULL);
	needs->branches = g_array_new(FALSE, FALSE, sizeof(Branch));
	for (const GList *stack = process->stacks; stack; stack = stack->next)
		need(needs, MX_RECORD_STACK, GPOINTER_TO_SIZE(stack->data));
	return needs;
}

void mx_needs_free(MxNeeds *needs)
{
	for (int kind = 0; kind < MX_RECORD_KINDS; kind++)
		g_hash_table_unref(needs->needed[kind]);
	g_hash_table_unref(needs->ended);
	g_array_unref(needs->branches);
	g_free(needs);
}

void mx_needs_add_sample(MxNeeds *needs, const MxSampleRecord *sample)
{
	need(needs, MX_RECORD_STACK, sample->stack);
	need(needs, MX_RECORD_METHOD, sample->subject);
}

static void note_links(G_GNUC_UNUSED MxSieve *sieve, MxRecordKind kind, const void *record,
		       void *context)
{
	G_STATIC_ASSERT(offsetof(MxStackRecord, back) == offsetof(MxScopeRecord, back));
	MxNeeds *needs = context;
	const MxCodeEndRecord *end = record;
	const MxStackRecord *link = record;

	if (kind == MX_RECORD_CODE_END && end->time < needs->time - AFTERMATH)
		g_hash_table_add(needs->ended, GSIZE_TO_POINTER(end->code));
	else if (kind == needs->kind && link->back != 1 && link->id <= needs->last_ids[kind])
		g_array_append_vals(needs->branches, &(Branch){ link->id, link->id - link->back },
				    1);
}

static int compare_branches(const void *left, const void *right)
{
	uint32_t a = ((const Branch *)left)->id, b = ((const Branch *)right)->id;

	return (a > b) - (a < b);
}

static uint32_t parent_of(const MxNeeds *needs, uint32_t id)
{
	guint index;

	return g_array_binary_search(needs->branches, &(Branch){ .id = id }, compare_branches,
				     &index)
		       ? g_array_index(needs->branches, Branch, index).parent
		       : id - 1;
}

static void need_parents(MxNeeds *needs, MxSieve *sieve, const char *path, MxRecordKind kind)
{
	g_autoptr(GList) ids = g_hash_table_get_keys(needs->needed[kind]);

	needs->kind = kind;
	g_array_set_size(needs->branches, 0);
	mx_sieve_read(sieve, path, note_links, needs);
	for (const GList *first = ids; first; first = first->next)
		for (uint32_t id = parent_of(needs, GPOINTER_TO_UINT(first->data));
		     need(needs, kind, id);)
			id = parent_of(needs, id);
}

static bool stays(const MxNeeds *needs, MxRecordKind kind, const void *record)
{
	switch (kind) {
	case MX_RECORD_STACK:
	case MX_RECORD_FRAME:
	case MX_RECORD_SCOPE:
	case MX_RECORD_METHOD:
		return is_needed(needs, kind, *(const uint64_t *)record);
	case MX_RECORD_CODE:
		return is_needed(needs, kind, ((const MxCodeRecord *)record)->id);
	case MX_RECORD_INVALIDATION:
		return is_needed(needs, MX_RECORD_CODE,
				 ((const MxInvalidationRecord *)record)->code);
	case MX_RECORD_CODE_COPY:
		return is_needed(needs, MX_RECORD_CODE, ((const MxCodeCopyRecord *)record)->code);
	case MX_RECORD_CODE_END:
		return is_needed(needs, MX_RECORD_CODE, ((const MxCodeEndRecord *)record)->code);
	case MX_RECORD_MAP:
	case MX_RECORD_UNMAP:
		return *(const int64_t *)record >= needs->time;
	default:
		return true;
	}
}

static void note_uses(G_GNUC_UNUSED MxSieve *sieve, MxRecordKind kind, const void *record,
		      void *context)
{
	MxNeeds *needs = context;
	const MxFrameRecord *frame = record;

	if ((kind == MX_RECORD_FRAME) != (needs->kind == MX_RECORD_FRAME) ||
	    !stays(needs, kind, record))
		return;
	if (kind == MX_RECORD_STACK) {
		need(needs, MX_RECORD_FRAME, ((const MxStackRecord *)record)->frame);
	} else if (kind == MX_RECORD_SCOPE) {
		need(needs, MX_RECORD_METHOD, ((const MxScopeRecord *)record)->method);
	} else if (kind == MX_RECORD_CODE) {
		need(needs, MX_RECORD_METHOD, ((const MxCodeRecord *)record)->method);
	} else if (kind == MX_RECORD_FRAME && frame->type == MX_FRAME_GENERATED) {
		need(needs, MX_RECORD_CODE, frame->owner);
		need(needs, MX_RECORD_SCOPE, frame->scope);
	}
}

static void filter(MxSieve *sieve, MxRecordKind kind, const void *record, void *needs)
{
	if (stays(needs, kind, record))
		mx_sieve_keep(sieve, kind, record);
}

void mx_needs_trim(MxNeeds *needs, MxSieve *sieve, const char *directory)
{
	g_autofree char *stacks = g_build_filename(directory, MX_PATH_STACKS, NULL);
	g_autofree char *jitmap = g_build_filename(directory, MX_PATH_JITMAP, NULL);
	g_autofree char *loadmap = g_build_filename(directory, MX_PATH_LOADMAP, NULL);

	need_parents(needs, sieve, stacks, MX_RECORD_STACK);
	mx_sieve_read(sieve, stacks, note_uses, needs);
	needs->kind = MX_RECORD_FRAME;
	mx_sieve_read(sieve, stacks, note_uses, needs);
	mx_sieve_filter(sieve, stacks, filter, needs);

	need_parents(needs, sieve, jitmap, MX_RECORD_SCOPE);
	mx_sieve_read(sieve, jitmap, note_uses, needs);
	mx_sieve_filter(sieve, jitmap, filter, needs);
	mx_sieve_filter(sieve, loadmap, filter, needs);
}
