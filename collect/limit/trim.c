#include "collect/limit/trim.h"

#include <unistd.h>

#include "collect/limit/rewriter.h"
#include "common/base/file.h"
#include "common/base/units.h"
#include "common/format/hold.h"
#include "common/format/layout.h"

/* An invalidation can be recorded after the end of its code. */
#define AFTERMATH MX_SECOND

/* A stack or scope whose parent is not the one just before it. Few are, so these fit in memory. */
typedef struct {
	uint32_t id, parent;
} Branch;

/* Finds which of a process's definitions from before a cut point are still needed after it. */
typedef struct {
	const uint32_t *last_ids;
	int64_t time;
	GHashTable *needed[MX_RECORD_KINDS]; /* ids up to the last ones */
	GHashTable *ended;                   /* the code that was gone at the time */
	MxRecordKind kind;                   /* that the current pass is about */
	GArray *branches;
} References;

typedef struct {
	const char *directory;
	const MxCutPoint *cut_point;
	MxDroppedRecord *dropped;
	MxRewriter *rewriter;
	bool has_begun_log;

	/* Of the process at hand: */
	const MxCutProcess *process;
	References *references;
	GHashTable *closed_streams; /* the names of those of threads that get no more records */
	bool is_closed;             /* the thread at hand is one of those */
} Trim;

/* True if this is news. */
static bool need(References *references, MxRecordKind kind, uint64_t id)
{
	return id && id <= references->last_ids[kind] &&
	       g_hash_table_add(references->needed[kind], GSIZE_TO_POINTER(id));
}

static bool is_needed(const References *references, MxRecordKind kind, uint64_t id)
{
	return id > references->last_ids[kind] ||
	       g_hash_table_contains(references->needed[kind], GSIZE_TO_POINTER(id)) ||
	       (kind == MX_RECORD_CODE &&
		!g_hash_table_contains(references->ended, GSIZE_TO_POINTER(id)));
}

/* @process, as it was at @time, must outlive it. Free with references_free(). */
static References *references_new(const MxCutProcess *process, int64_t time)
{
	References *references = g_new0(References, 1);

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

static void references_free(References *references)
{
	for (int kind = 0; kind < MX_RECORD_KINDS; kind++)
		g_hash_table_unref(references->needed[kind]);
	g_hash_table_unref(references->ended);
	g_array_unref(references->branches);
	g_free(references);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(References, references_free)

/* Takes a sample that stays. */
static void references_add_sample(References *references, const MxSampleRecord *sample)
{
	need(references, MX_RECORD_STACK, sample->stack);
	need(references, MX_RECORD_METHOD, sample->subject);
}

static void note_links(G_GNUC_UNUSED MxRewriter *rewriter, MxRecordKind kind, const void *record,
		       void *context)
{
	G_STATIC_ASSERT(offsetof(MxStackRecord, back) == offsetof(MxScopeRecord, back));
	References *references = context;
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

static uint32_t parent_of(const References *references, uint32_t id)
{
	guint index;

	return g_array_binary_search(references->branches, &(Branch){ .id = id }, compare_branches,
				     &index)
		       ? g_array_index(references->branches, Branch, index).parent
		       : id - 1;
}

static void need_parents(References *references, MxRewriter *rewriter, const char *path,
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

static bool stays(const References *references, MxRecordKind kind, const void *record)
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
	References *references = context;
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
	} else if (kind == MX_RECORD_INVALIDATION) {
		need(references, MX_RECORD_METHOD, ((const MxInvalidationRecord *)record)->method);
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

/* After the last of those, drops the other definitions from the process's @directory. */
static void references_trim(References *references, MxRewriter *rewriter, const char *directory)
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

static GPtrArray *list(const Trim *trim, const char *path)
{
	g_autofree char *whole = g_build_filename(trim->directory, path, NULL);
	g_autoptr(GDir) entries = g_dir_open(whole, 0, NULL);
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

	for (const char *name; entries && (name = g_dir_read_name(entries));)
		g_ptr_array_add(names, g_strdup(name));
	return names;
}

/* The first process stays, since it stands for the program. */
static bool is_dropped_process(const MxCutPoint *cut_point, uint64_t number)
{
	return number > 1 && number <= cut_point->process_count &&
	       !g_hash_table_contains(cut_point->processes, GSIZE_TO_POINTER(number));
}

/* The time that is gone reads as a pause. */
static void filter_log(MxRewriter *rewriter, MxRecordKind kind, const void *record, void *context)
{
	Trim *trim = context;
	int64_t time = trim->cut_point->time;

	if (!trim->has_begun_log) {
		mx_rewriter_keep(rewriter, MX_RECORD_DROPPED, trim->dropped);
		mx_rewriter_keep(rewriter, MX_RECORD_PERIOD, &(MxPeriodRecord){ time });
		trim->has_begun_log = true;
	}
	if (kind == MX_RECORD_STATE && !((const MxStateRecord *)record)->time)
		mx_rewriter_keep(
			rewriter, kind,
			&(MxStateRecord){ 0, true, ((const MxStateRecord *)record)->interval });
	if (kind == MX_RECORD_STATE || kind == MX_RECORD_MARK)
		mx_rewriter_keep_state(rewriter, kind, record, 0, time);
	else if (kind == MX_RECORD_NOTE
			 ? !is_dropped_process(trim->cut_point,
					       ((const MxNoteRecord *)record)->process)
			 : kind != MX_RECORD_DROPPED && *(const int64_t *)record > time)
		mx_rewriter_keep(rewriter, kind, record);
}

static void filter_samples(MxRewriter *rewriter, MxRecordKind kind, const void *record,
			   void *context)
{
	Trim *trim = context;

	if (trim->is_closed ||
	    (kind == MX_RECORD_SAMPLE && *(const int64_t *)record < trim->cut_point->time)) {
		trim->dropped->samples += kind == MX_RECORD_SAMPLE;
	} else if (kind == MX_RECORD_SAMPLE) {
		references_add_sample(trim->references, record);
		mx_rewriter_keep(rewriter, kind, record);
	} else {
		mx_rewriter_keep_state(rewriter, kind, record, 0, trim->cut_point->time);
	}
}

static bool is_open_thread(const Trim *trim, uint64_t id)
{
	return id > trim->process->last_ids[MX_RECORD_THREAD] ||
	       g_hash_table_contains(trim->process->threads, GSIZE_TO_POINTER(id));
}

static void note_closed(G_GNUC_UNUSED MxRewriter *rewriter, MxRecordKind kind, const void *record,
			void *context)
{
	Trim *trim = context;

	if (kind == MX_RECORD_THREAD && !is_open_thread(trim, ((const MxThreadRecord *)record)->id))
		g_hash_table_add(trim->closed_streams, mx_thread_stream_name(record));
}

static void filter_events(MxRewriter *rewriter, MxRecordKind kind, const void *record,
			  void *context)
{
	const Trim *trim = context;
	const uint64_t *thread = (const uint64_t *)record + 1;
	bool is_of_life = kind == MX_RECORD_THREAD || kind == MX_RECORD_THREAD_END;

	if ((is_of_life || kind == MX_RECORD_THREAD_NAME || kind == MX_RECORD_SIZES) &&
	    !is_open_thread(trim, *thread))
		return;
	if (kind == MX_RECORD_THREAD_NAME || kind == MX_RECORD_USAGE || kind == MX_RECORD_JIT)
		mx_rewriter_keep_state(rewriter, kind, record,
				       kind == MX_RECORD_THREAD_NAME ? *thread : 0,
				       trim->cut_point->time);
	else if (is_of_life || kind == MX_RECORD_PROCESS_END ||
		 *(const int64_t *)record >= trim->cut_point->time)
		mx_rewriter_keep(rewriter, kind, record);
}

static void filter_spans(MxRewriter *rewriter, MxRecordKind kind, const void *record, void *context)
{
	if (kind != MX_RECORD_SPAN ||
	    *(const int64_t *)record >= ((Trim *)context)->cut_point->time)
		mx_rewriter_keep(rewriter, kind, record);
}

static void trim_samples(Trim *trim, const char *directory)
{
	g_autofree char *threads = g_build_filename(directory, MX_PATH_THREADS, NULL);
	g_autoptr(GPtrArray) names = list(trim, threads);

	for (guint i = 0; i < names->len; i++) {
		g_autofree char *path = g_build_filename(threads, names->pdata[i], NULL);

		trim->is_closed = !trim->process ||
				  g_hash_table_contains(trim->closed_streams, names->pdata[i]);
		mx_rewriter_filter(trim->rewriter, path, filter_samples, trim);
	}
}

/* What refers to something goes before it does. */
static void trim_process(Trim *trim, const char *directory)
{
	g_autofree char *events = g_build_filename(directory, MX_PATH_EVENTS, NULL);
	g_autoptr(References) references = trim->references =
		references_new(trim->process, trim->cut_point->time);

	trim->closed_streams = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	mx_rewriter_read(trim->rewriter, events, note_closed, trim);
	trim_samples(trim, directory);
	g_clear_pointer(&trim->closed_streams, g_hash_table_unref);
	mx_rewriter_filter(trim->rewriter, events, filter_events, trim);
	references_trim(references, trim->rewriter, directory);
}

/* Under a name that readers pass over, half a process does no harm. */
static void drop_process(Trim *trim, const char *directory, const char *number)
{
	g_autofree char *whole = g_build_filename(trim->directory, directory, NULL);
	g_autofree char *aside = g_strconcat(whole, ".dropped", NULL);
	g_autofree char *code =
		g_strconcat(trim->directory, "/" MX_PATH_ARCHIVE "/" MX_PREFIX_CODE, number, NULL);

	trim_samples(trim, directory);
	if (mx_rewriter_has_failed(trim->rewriter) || rename(whole, aside) < 0)
		return;
	mx_remove_tree(aside);
	unlink(code);
	trim->dropped->processes++;
}

static void update_counts(MxRewriter *rewriter, MxRecordKind kind, const void *record,
			  void *dropped)
{
	mx_rewriter_keep(rewriter, kind, kind == MX_RECORD_DROPPED ? dropped : record);
}

bool mx_trim(const char *directory, const MxCutPoint *cut_point, MxDroppedRecord *dropped,
	     GError **error)
{
	G_GNUC_UNUSED mx_autofd int hold = mx_experiment_hold_alone(directory);
	Trim trim = { .directory = directory,
		      .cut_point = cut_point,
		      .dropped = dropped,
		      .rewriter = mx_rewriter_new(directory) };
	g_autoptr(GPtrArray) names = list(&trim, MX_PATH_PROCESSES);
	g_autoptr(GHashTable) none = g_hash_table_new(NULL, NULL);
	MxCutProcess ended = { .threads = none };

	memset(ended.last_ids, 0xff, sizeof(ended.last_ids));
	dropped->time = cut_point->time;
	mx_rewriter_filter(trim.rewriter, MX_PATH_LOG, filter_log, &trim);
	mx_rewriter_filter(trim.rewriter, MX_PATH_SPANS, filter_spans, &trim);
	for (guint i = 0; i < names->len; i++) {
		g_autofree char *path = g_build_filename(MX_PATH_PROCESSES, names->pdata[i], NULL);
		uint64_t number = g_ascii_strtoull(names->pdata[i], NULL, 10);

		trim.process = g_hash_table_lookup(cut_point->processes, GSIZE_TO_POINTER(number));
		if (number == 1 && !trim.process)
			trim.process = &ended;
		if (trim.process)
			trim_process(&trim, path);
		else if (is_dropped_process(cut_point, number))
			drop_process(&trim, path, names->pdata[i]);
	}
	mx_rewriter_filter(trim.rewriter, MX_PATH_LOG, update_counts, dropped);
	return mx_rewriter_finish(trim.rewriter, error);
}
