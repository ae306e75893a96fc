#include "collect/limit/references.h"

#include "common/base/units.h"
#include "common/format/layout.h"

/* An invalidation can be recorded after the end of its code. */
#define AFTERMATH MX_SECOND

/* A stack or scope whose parent is not the one just before it. Few are, so these fit in memory. */
typedef struct {
	uint32_t id, parent;
} Branch;

struct MxReferences {
	const uint32_t *last_ids;
	int64_t time;
	GHashTable *needed[MX_RECORD_KINDS]; /* ids up to the last ones */
	GHashTable *ended;                   /* the code that was gone at the time */
	MxRecordKind kind;                   /* that the current pass is about */
	GArray *branches;
};

/* True if this is news. */
static bool need(MxReferences *references, MxRecordKind kind, uint64_t id)
{
	return id && id <= references->last_ids[kind] &&
	       g_hash_table_add(references->needed[kind], GSIZE_TO_POINTER(id));
}

static bool is_needed(const MxReferences *references, MxRecordKind kind, uint64_t id)
{
	return id > references->last_ids[kind] ||
	       g_hash_table_contains(references->needed[kind], GSIZE_TO_POINTER(id)) ||
	       (kind == MX_RECORD_CODE &&
		!g_hash_table_contains(references->ended, GSIZE_TO_POINTER(id)));
}

MxReferences *mx_references_new(const MxCutProcess *process, int64_t time)
{
	MxReferences *references = g_new0(MxReferences, 1);

	references->last_ids = process->last_ids;
	references->time = time;
	for (int kind = 0; kind < MX_RECORD_KINDS; kind++)
		references->needed[kind] = g_hash_table_new(NULL, NULL);
	references->ended = g_hash_table_new(NULL, NULL);
	references->branches = g_array_new(FALSE, FALSE, sizeof(Branch));
	for (const GList *stack = process->stacks; stack; stack = stack->next)
		need(references, MX_RECORD_STACK, GPOINTER_TO_SIZE(stack->data));
	return references;
}

void mx_references_free(MxReferences *references)
{
	for (int kind = 0; kind < MX_RECORD_KINDS; kind++)
		g_hash_table_unref(references->needed[kind]);
	g_hash_table_unref(references->ended);
	g_array_unref(references->branches);
	g_free(references);
}

void mx_references_add_sample(MxReferences *references, const MxSampleRecord *sample)
{
	need(references, MX_RECORD_STACK, sample->stack);
	need(references, MX_RECORD_METHOD, sample->subject);
}

static void note_links(G_GNUC_UNUSED MxRewriter *rewriter, MxRecordKind kind, const void *record,
		       void *context)
{
	G_STATIC_ASSERT(offsetof(MxStackRecord, back) == offsetof(MxScopeRecord, back));
	MxReferences *references = context;
	const MxCodeEndRecord *end = record;
	const MxStackRecord *link = record;

	if (kind == MX_RECORD_CODE_END && end->time < references->time - AFTERMATH)
		g_hash_table_add(references->ended, GSIZE_TO_POINTER(end->code));
	else if (kind == references->kind && link->back != 1 &&
		 link->id <= references->last_ids[kind])
		g_array_append_vals(references->branches,
				    &(Branch){ link->id, link->id - link->back }, 1);
}

static int compare_branches(const void *left, const void *right)
{
	uint32_t a = ((const Branch *)left)->id, b = ((const Branch *)right)->id;

	return (a > b) - (a < b);
}

static uint32_t parent_of(const MxReferences *references, uint32_t id)
{
	guint index;

	return g_array_binary_search(references->branches, &(Branch){ .id = id }, compare_branches,
				     &index)
		       ? g_array_index(references->branches, Branch, index).parent
		       : id - 1;
}

static void need_parents(MxReferences *references, MxRewriter *rewriter, const char *path,
			 MxRecordKind kind)
{
	g_autoptr(GList) ids = g_hash_table_get_keys(references->needed[kind]);

	references->kind = kind;
	g_array_set_size(references->branches, 0);
	mx_rewriter_read(rewriter, path, note_links, references);
	for (const GList *first = ids; first; first = first->next)
		for (uint32_t id = parent_of(references, GPOINTER_TO_UINT(first->data));
		     need(references, kind, id);)
			id = parent_of(references, id);
}

static bool stays(const MxReferences *references, MxRecordKind kind, const void *record)
{
	switch (kind) {
	case MX_RECORD_STACK:
	case MX_RECORD_FRAME:
	case MX_RECORD_SCOPE:
	case MX_RECORD_METHOD:
		return is_needed(references, kind, *(const uint64_t *)record);
	case MX_RECORD_CODE:
		return is_needed(references, kind, ((const MxCodeRecord *)record)->id);
	case MX_RECORD_INVALIDATION:
		return is_needed(references, MX_RECORD_CODE,
				 ((const MxInvalidationRecord *)record)->code);
	case MX_RECORD_CODE_COPY:
		return is_needed(references, MX_RECORD_CODE,
				 ((const MxCodeCopyRecord *)record)->code);
	case MX_RECORD_CODE_END:
		return is_needed(references, MX_RECORD_CODE,
				 ((const MxCodeEndRecord *)record)->code);
	case MX_RECORD_MAP:
	case MX_RECORD_UNMAP:
		return *(const int64_t *)record >= references->time;
	default:
		return true;
	}
}

static void note_uses(G_GNUC_UNUSED MxRewriter *rewriter, MxRecordKind kind, const void *record,
		      void *context)
{
	MxReferences *references = context;
	const MxFrameRecord *frame = record;

	if ((kind == MX_RECORD_FRAME) != (references->kind == MX_RECORD_FRAME) ||
	    !stays(references, kind, record))
		return;
	if (kind == MX_RECORD_STACK) {
		need(references, MX_RECORD_FRAME, ((const MxStackRecord *)record)->frame);
	} else if (kind == MX_RECORD_SCOPE) {
		need(references, MX_RECORD_METHOD, ((const MxScopeRecord *)record)->method);
	} else if (kind == MX_RECORD_CODE) {
		need(references, MX_RECORD_METHOD, ((const MxCodeRecord *)record)->method);
	} else if (kind == MX_RECORD_FRAME && frame->type == MX_FRAME_GENERATED) {
		need(references, MX_RECORD_CODE, frame->owner);
		need(references, MX_RECORD_SCOPE, frame->scope);
	}
}

static void filter(MxRewriter *rewriter, MxRecordKind kind, const void *record, void *references)
{
	if (stays(references, kind, record))
		mx_rewriter_keep(rewriter, kind, record);
}

void mx_references_trim(MxReferences *references, MxRewriter *rewriter, const char *directory)
{
	g_autofree char *stacks = g_build_filename(directory, MX_PATH_STACKS, NULL);
	g_autofree char *jitmap = g_build_filename(directory, MX_PATH_JITMAP, NULL);
	g_autofree char *loadmap = g_build_filename(directory, MX_PATH_LOADMAP, NULL);

	need_parents(references, rewriter, stacks, MX_RECORD_STACK);
	mx_rewriter_read(rewriter, stacks, note_uses, references);
	references->kind = MX_RECORD_FRAME;
	mx_rewriter_read(rewriter, stacks, note_uses, references);
	mx_rewriter_filter(rewriter, stacks, filter, references);

	need_parents(references, rewriter, jitmap, MX_RECORD_SCOPE);
	mx_rewriter_read(rewriter, jitmap, note_uses, references);
	mx_rewriter_filter(rewriter, jitmap, filter, references);
	mx_rewriter_filter(rewriter, loadmap, filter, references);
}
