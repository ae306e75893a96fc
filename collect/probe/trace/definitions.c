#include "collect/probe/trace/definitions.h"

#include <inttypes.h>

#include "collect/capture/attach.h"
#include "collect/probe/trace/callers.h"
#include "collect/probe/waits/cause.h"
#include "collect/system/proc.h"
#include "collect/walk/target/variables.h"

typedef struct {
	uint64_t hash;
	uint32_t id; /* of a stack or a label */
	bool is_runtime_lock;
} Meaning;

struct MxGlossary {
	const MxTraceTerms *terms;
	MxProcess *process;
	GHashTable *meanings; /* by hash */
	GHashTable *copied;   /* by tid: the id of its last copied stack */
	MxLandmarks *landmarks;
	MxVariables *variables;
	GHashTable *mappings; /* that it has looked up itself, or NULL */
	uint64_t mapped_round;
};

static const char *const lock_names[] = {
	[MX_NOTE_MUTEX] = MX_LABEL_MUTEX,
	[MX_NOTE_RWLOCK] = MX_LABEL_RWLOCK,
	[MX_NOTE_CONDITION] = MX_LABEL_CONDITION,
	[MX_NOTE_SEMAPHORE] = MX_LABEL_SEMAPHORE,
};

MxGlossary *mx_glossary_new(const MxTraceTerms *terms, MxProcess *process)
{
	MxGlossary *glossary = g_new0(MxGlossary, 1);

	glossary->terms = terms;
	glossary->process = process;
	glossary->meanings = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	glossary->landmarks = mx_landmarks_new();
	glossary->variables = mx_variables_new();
	glossary->copied = g_hash_table_new(NULL, NULL);
	return glossary;
}

void mx_glossary_free(MxGlossary *glossary)
{
	g_hash_table_unref(glossary->meanings);
	g_clear_pointer(&glossary->mappings, g_hash_table_unref);
	mx_landmarks_free(glossary->landmarks);
	mx_variables_free(glossary->variables);
	g_hash_table_unref(glossary->copied);
	g_free(glossary);
}

static void add_mapping(const MxEvent *event, void *context)
{
	MxProcess *process = context;

	if (!mx_space_find(process->target.space, event->map->start))
		mx_process_map(process, event->map);
}

static void look_up_mappings(MxGlossary *glossary)
{
	MxProcess *process = glossary->process;

	if (glossary->mapped_round == process->recording->round.number)
		return;
	glossary->mapped_round = process->recording->round.number;

	g_autofree char *maps = mx_proc_read((pid_t)process->info.pid, "maps", NULL);

	if (maps)
		mx_attach_describe_mappings((MxEvent){ 0 }, maps, &glossary->mappings, add_mapping,
					    process);
}

static bool is_runtimes(MxWaitReason reason)
{
	return reason.label || reason.cause != MX_WAIT_LOCK;
}

/* By the frames of the last stack, or by the lock's @address. */
static bool is_runtime_lock(MxGlossary *glossary, uint64_t address)
{
	return glossary->terms->leaves_runtime_locks &&
	       is_runtimes(mx_wait_reason_of_lock(glossary->landmarks, glossary->process, address,
						  glossary->terms->frames));
}

static const Meaning *learn(MxGlossary *glossary, Meaning meaning)
{
	Meaning *copy = g_memdup2(&meaning, sizeof(meaning));

	g_hash_table_add(glossary->meanings, copy);
	return copy;
}

static const Meaning *learn_stack(MxGlossary *glossary, MxThread *thread, uint64_t hash,
				  const uint64_t *callers, size_t depth)
{
	MxProcess *process = glossary->process;
	MxFrames *frames = glossary->terms->frames;

	if (glossary->terms->lags_on_mappings && !mx_callers_are_mapped(process, callers, depth))
		look_up_mappings(glossary);
	mx_callers_to_frames(process, callers, depth, frames);
	return learn(glossary,
		     (Meaning){ hash, mx_stacks_intern(process->stacks, frames, thread->trail),
				is_runtime_lock(glossary, 0) });
}

/* Its id stands in for a hash. */
static void learn_copy(MxGlossary *glossary, MxThread *thread, const void *copy, size_t size)
{
	uint32_t id = mx_callers_walk_copy(thread, copy, size, glossary->terms->frames);

	learn(glossary, (Meaning){ id, id, false });
	g_hash_table_insert(glossary->copied, GSIZE_TO_POINTER(thread->record.tid),
			    GUINT_TO_POINTER(id));
}

uint64_t mx_glossary_stack(const MxGlossary *glossary, const MxThread *thread, const MxNote *note)
{
	if (note->stack != MX_COPIED_STACK)
		return note->stack;
	return GPOINTER_TO_UINT(
		g_hash_table_lookup(glossary->copied, GSIZE_TO_POINTER(thread->record.tid)));
}

static void learn_name(MxGlossary *glossary, const MxNote *note, const char *text)
{
	g_autofree char *name = g_strndup(text, note->amount);

	learn(glossary,
	      (Meaning){ note->object, mx_process_label(glossary->process, name), false });
}

static const Meaning *find_lock(MxGlossary *glossary, const MxTraceSiteKey *key)
{
	uint64_t hash = key->object ^ (uint64_t)key->kind << 56;
	const Meaning *lock = g_hash_table_lookup(glossary->meanings, &hash);

	if (lock)
		return lock;

	g_autofree char *variable = mx_variables_name(glossary->variables,
						      glossary->process->target.space, key->object);
	g_autofree char *name = g_strdup_printf("%s 0x%" PRIx64 "%s%s", lock_names[key->kind],
						key->object, variable ? " " : "", variable ?: "");

	glossary->terms->frames->depth = 0;
	return learn(glossary, (Meaning){ hash, mx_process_label(glossary->process, name),
					  is_runtime_lock(glossary, key->object) });
}

void mx_glossary_describe(MxGlossary *glossary, MxTraceSite *site)
{
	const MxTraceSiteKey *key = &site->key;
	const Meaning *stack = g_hash_table_lookup(glossary->meanings, &key->stack)
				       ?: learn_stack(glossary, key->thread, key->stack, NULL, 0);
	const Meaning *object;

	site->stack = stack->id;
	if (key->kind == MX_NOTE_ALLOCATE) {
		site->label =
			mx_process_label(glossary->process, mx_size_classes[key->size_class].label);
	} else if (key->kind <= MX_NOTE_SEMAPHORE) {
		object = stack->is_runtime_lock ? stack : find_lock(glossary, key);
		site->label = object->id;
		site->is_left_out = object->is_runtime_lock;
	} else {
		object = key->object ? g_hash_table_lookup(glossary->meanings, &key->object) : NULL;
		site->label =
			object ? object->id : mx_process_label(glossary->process, MX_LABEL_NO_FILE);
	}
}

void mx_glossary_take(MxGlossary *glossary, MxThread *thread, const MxNote *note, const void *more)
{
	if (note->kind == MX_NOTE_COPY)
		learn_copy(glossary, thread, more, note->amount);
	else if (note->kind == MX_NOTE_NAME)
		learn_name(glossary, note, more);
	else if (!g_hash_table_contains(glossary->meanings, &note->object))
		learn_stack(glossary, thread, note->object, more, note->amount / sizeof(uint64_t));
}
