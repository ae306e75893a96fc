#include "collect/probe/trace/traced.h"

#include <inttypes.h>

#include "collect/capture/attach.h"
#include "collect/probe/trace/callers.h"
#include "collect/probe/waits/cause.h"
#include "collect/system/proc.h"
#include "collect/walk/variables.h"

/* With more that are busy, writing their sums in every span would cost more than adding them up. */
#define SITES_PER_SPAN 2000
#define BATCH 48

typedef struct {
	uint64_t hash;
	uint32_t id; /* of a stack or a label */
	bool is_runtime_lock;
} Meaning;

typedef struct {
	MxThread *thread;
	MxNote note;
} Pending;

struct MxTraced {
	const MxTraceTerms *terms;
	MxProcess *process;
	GHashTable *meanings; /* by hash */
	GHashTable *copied;   /* by tid: the id of its last copied stack */
	MxLandmarks *landmarks;
	MxVariables *variables;
	GHashTable *mappings; /* that it has looked up itself, or NULL */
	uint64_t mapped_round;
	int64_t span_end, sums_end;
	MxTraceSites sites;
	MxHeap heap;
	Pending batch[BATCH]; /* notes on the heap */
	size_t batch_size;
};

static const char *const lock_names[] = {
	[MX_NOTE_MUTEX] = MX_LABEL_MUTEX,
	[MX_NOTE_RWLOCK] = MX_LABEL_RWLOCK,
	[MX_NOTE_CONDITION] = MX_LABEL_CONDITION,
	[MX_NOTE_SEMAPHORE] = MX_LABEL_SEMAPHORE,
};

MxTraced *mx_traced_new(const MxTraceTerms *terms, MxProcess *process)
{
	MxTraced *traced = g_new0(MxTraced, 1);

	traced->terms = terms;
	traced->process = mx_process_ref(process);
	traced->meanings = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	traced->landmarks = mx_landmarks_new();
	traced->variables = mx_variables_new();
	traced->copied = g_hash_table_new(NULL, NULL);
	mx_trace_sites_init(&traced->sites, terms->events);
	mx_heap_init(&traced->heap, &traced->sites, process->events);
	return traced;
}

static void add_mapping(const MxEvent *event, void *context)
{
	MxProcess *process = context;

	if (!mx_space_find(process->target.space, event->map->start))
		mx_process_map(process, event->map);
}

static void look_up_mappings(MxTraced *traced)
{
	MxProcess *process = traced->process;

	if (traced->mapped_round == process->recording->round.number)
		return;
	traced->mapped_round = process->recording->round.number;

	g_autofree char *maps = mx_proc_read((pid_t)process->info.pid, "maps", NULL);

	if (maps)
		mx_attach_describe_mappings((MxEvent){ 0 }, maps, &traced->mappings, add_mapping,
					    process);
}

static bool is_runtimes(MxWaitReason reason)
{
	return reason.label || reason.cause != MX_WAIT_LOCK;
}

/* By the frames of the last stack, or by the lock's @address. */
static bool is_runtime_lock(MxTraced *traced, uint64_t address)
{
	return traced->terms->leaves_runtime_locks &&
	       is_runtimes(mx_wait_reason_of_lock(traced->landmarks, traced->process, address,
						  traced->terms->frames));
}

static const Meaning *learn(MxTraced *traced, Meaning meaning)
{
	Meaning *copy = g_memdup2(&meaning, sizeof(meaning));

	g_hash_table_add(traced->meanings, copy);
	return copy;
}

static const Meaning *learn_stack(MxTraced *traced, MxThread *thread, uint64_t hash,
				  const uint64_t *callers, size_t depth)
{
	MxProcess *process = traced->process;
	MxFrames *frames = traced->terms->frames;

	if (traced->terms->lags_on_mappings && !mx_callers_are_mapped(process, callers, depth))
		look_up_mappings(traced);
	mx_callers_to_frames(process, callers, depth, frames);
	return learn(traced,
		     (Meaning){ hash, mx_stacks_intern(process->stacks, frames, thread->trail),
				is_runtime_lock(traced, 0) });
}

/* Its id stands in for a hash. */
static void learn_copy(MxTraced *traced, MxThread *thread, const void *copy, size_t size)
{
	uint32_t id = mx_callers_walk_copy(thread, copy, size, traced->terms->frames);

	learn(traced, (Meaning){ id, id, false });
	g_hash_table_insert(traced->copied, GSIZE_TO_POINTER(thread->record.tid),
			    GUINT_TO_POINTER(id));
}

static uint64_t stack_of(const MxTraced *traced, const MxThread *thread, const MxNote *note)
{
	if (note->stack != MX_COPIED_STACK)
		return note->stack;
	return GPOINTER_TO_UINT(
		g_hash_table_lookup(traced->copied, GSIZE_TO_POINTER(thread->record.tid)));
}

static void learn_name(MxTraced *traced, const MxNote *note, const char *text)
{
	g_autofree char *name = g_strndup(text, note->amount);

	learn(traced, (Meaning){ note->object, mx_process_label(traced->process, name), false });
}

static const Meaning *find_lock(MxTraced *traced, const MxTraceSiteKey *key)
{
	uint64_t hash = key->object ^ (uint64_t)key->kind << 56;
	const Meaning *lock = g_hash_table_lookup(traced->meanings, &hash);

	if (lock)
		return lock;

	g_autofree char *variable =
		mx_variables_name(traced->variables, traced->process->target.space, key->object);
	g_autofree char *name = g_strdup_printf("%s 0x%" PRIx64 "%s%s", lock_names[key->kind],
						key->object, variable ? " " : "", variable ?: "");

	traced->terms->frames->depth = 0;
	return learn(traced, (Meaning){ hash, mx_process_label(traced->process, name),
					is_runtime_lock(traced, key->object) });
}

static void describe_site(MxTraced *traced, MxTraceSite *site)
{
	const MxTraceSiteKey *key = &site->key;
	const Meaning *stack = g_hash_table_lookup(traced->meanings, &key->stack)
				       ?: learn_stack(traced, key->thread, key->stack, NULL, 0);
	const Meaning *object;

	site->stack = stack->id;
	if (key->kind == MX_NOTE_ALLOCATE) {
		site->label =
			mx_process_label(traced->process, mx_size_classes[key->size_class].label);
	} else if (key->kind <= MX_NOTE_SEMAPHORE) {
		object = stack->is_runtime_lock ? stack : find_lock(traced, key);
		site->label = object->id;
		site->is_left_out = object->is_runtime_lock;
	} else {
		object = key->object ? g_hash_table_lookup(traced->meanings, &key->object) : NULL;
		site->label =
			object ? object->id : mx_process_label(traced->process, MX_LABEL_NO_FILE);
	}
}

static MxTraceSiteKey key_of(const MxTraced *traced, MxThread *thread, const MxNote *note)
{
	return (MxTraceSiteKey){ thread, stack_of(traced, thread, note),
				 note->kind == MX_NOTE_ALLOCATE ? 0 : note->object, note->kind,
				 mx_size_class(note->amount) };
}

static void take_call(MxTraced *traced, MxThread *thread, const MxNote *note, int64_t time)
{
	bool is_new;
	MxTraceSiteKey key = key_of(traced, thread, note);
	MxTraceSite *site = mx_trace_sites_find(&traced->sites, &key, &is_new);

	if (is_new)
		describe_site(traced, site);
	mx_sums_add(&site->sums, time, note->amount, CLAMP(note->duration, 0, time));
	mx_trace_sites_list(&traced->sites, site);
	if (note->kind == MX_NOTE_ALLOCATE)
		mx_heap_add(&traced->heap, &(MxBlock){ note->object, note->amount, time, site },
			    time);
}

static void take_note(MxTraced *traced, MxThread *thread, const MxNote *note, const void *more)
{
	int64_t time = MAX(note->time, traced->terms->origin) - traced->terms->origin;

	mx_traced_flush(traced, time, false);
	switch (note->kind) {
	case MX_NOTE_START:
		break;
	case MX_NOTE_STACK:
		if (!g_hash_table_contains(traced->meanings, &note->object))
			learn_stack(traced, thread, note->object, more,
				    note->amount / sizeof(uint64_t));
		break;
	case MX_NOTE_COPY:
		learn_copy(traced, thread, more, note->amount);
		break;
	case MX_NOTE_NAME:
		learn_name(traced, note, more);
		break;
	case MX_NOTE_FREE:
		mx_heap_free(&traced->heap, note->object, time);
		break;
	case MX_NOTE_RESIZE:
		mx_heap_resize(&traced->heap, (pid_t)thread->record.tid, note->object, time);
		break;
	case MX_NOTE_KEEP:
		mx_heap_keep(&traced->heap, (pid_t)thread->record.tid, note->object, time);
		break;
	default:
		take_call(traced, thread, note, time);
	}
}

static void fetch(const void *start, size_t size)
{
	for (size_t offset = 0; start && offset < size + 63; offset += 64)
		__builtin_prefetch((const char *)start + offset, 1);
}

/* Waiting for memory is most of the work, so a batch asks for all that it needs at once. */
void mx_traced_catch_up(MxTraced *traced)
{
	MxTraceSite *const *hints[BATCH];
	size_t size = traced->batch_size;

	for (size_t i = 0; i < size; i++) {
		const MxNote *note = &traced->batch[i].note;
		const MxBlock *block = mx_blocks_hint(&traced->heap.blocks, note->object);

		fetch(block, sizeof(*block));
		hints[i] = block ? &block->site : NULL;
		if (note->kind == MX_NOTE_ALLOCATE) {
			MxTraceSiteKey key = key_of(traced, traced->batch[i].thread, note);

			__builtin_prefetch(hints[i] = mx_trace_sites_hint(&traced->sites, &key));
		}
	}
	for (size_t i = 0; i < size; i++)
		fetch(hints[i] ? *hints[i] : NULL, sizeof(MxTraceSite));
	for (size_t i = 0; i < size; i++)
		take_note(traced, traced->batch[i].thread, &traced->batch[i].note, NULL);
	traced->batch_size = 0;
}

void mx_traced_take(MxTraced *traced, MxThread *thread, const MxNote *note, const void *more)
{
	bool can_wait = note->kind >= MX_NOTE_FREE && note->kind <= MX_NOTE_ALLOCATE;

	if (!can_wait || traced->batch_size == BATCH)
		mx_traced_catch_up(traced);
	if (can_wait)
		traced->batch[traced->batch_size++] = (Pending){ thread, *note };
	else
		take_note(traced, thread, note, more);
}

void mx_traced_flush(MxTraced *traced, int64_t time, bool in_full)
{
	if (!in_full && time < traced->span_end)
		return;
	mx_heap_flush(&traced->heap);
	traced->span_end = (time / MX_TRACE_SPAN_NS + 1) * MX_TRACE_SPAN_NS;
	if (!in_full && time < traced->sums_end)
		return;
	mx_trace_sites_flush(&traced->sites);

	int64_t more_spans =
		MIN(traced->sites.listed->len / SITES_PER_SPAN, MX_TRACE_MOST_SPANS - 1);

	traced->sums_end = traced->span_end + more_spans * MX_TRACE_SPAN_NS;
}

void mx_traced_finish(MxTraced *traced)
{
	mx_traced_flush(traced, 0, true);
	mx_heap_finish(&traced->heap);
	mx_trace_sites_clear(&traced->sites);
	g_hash_table_unref(traced->meanings);
	g_clear_pointer(&traced->mappings, g_hash_table_unref);
	mx_landmarks_free(traced->landmarks);
	mx_variables_free(traced->variables);
	g_hash_table_unref(traced->copied);
	mx_process_unref(traced->process);
	g_free(traced);
}
