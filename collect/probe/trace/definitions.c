#include "collect/probe/trace/definitions.h"

#include <inttypes.h>
#include <stdlib.h>

#include "collect/event/maps.h"
#include "collect/preload/buffer.h"
#include "collect/probe/waits/cause.h"
#include "collect/recorder/thread.h"
#include "collect/system/proc.h"
#include "collect/walk/native.h"
#include "collect/walk/target/space.h"

typedef struct {
	uint64_t address, size;
	const char *name; /* in the image, which the space holds */
} Variable;

/* Names the global variables of one process image. */

/* Turns the stacks that the library found into frames. */

typedef struct {
	uint64_t hash;
	uint32_t id; /* of a stack or a label */
	bool is_runtime_lock;
} Definition;

struct MxTraceDefinitions {
	const MxTraceShared *shared;
	MxLiveProcess *process;
	GHashTable *by_hash; /* by hash */
	GHashTable *copied;  /* by tid: the id of its last copied stack */
	MxWaitSymbols *symbols;
	GHashTable *variables; /* by object: a GArray of Variable, by address */
	GHashTable *mappings;  /* that it has looked up itself, or NULL */
	uint64_t mapped_round;
};

static const char *const lock_names[] = {
	[MX_MESSAGE_MUTEX] = MX_LABEL_MUTEX,
	[MX_MESSAGE_RWLOCK] = MX_LABEL_RWLOCK,
	[MX_MESSAGE_CONDITION] = MX_LABEL_CONDITION,
	[MX_MESSAGE_SEMAPHORE] = MX_LABEL_SEMAPHORE,
};

static void add_variable(const char *name, const GElf_Sym *symbol, void *context)
{
	if (GELF_ST_TYPE(symbol->st_info) == STT_OBJECT && symbol->st_size && *name)
		g_array_append_vals(context, &(Variable){ symbol->st_value, symbol->st_size, name },
				    1);
}

static int compare_addresses(const void *a, const void *b)
{
	const Variable *first = a, *second = b;

	return (first->address > second->address) - (first->address < second->address);
}

static int compare_extent(const void *key, const void *element)
{
	uint64_t address = *(const uint64_t *)key;
	const Variable *variable = element;

	return address < variable->address ? -1 : address - variable->address >= variable->size;
}

static const GArray *variables_of(GHashTable *variables, MxMappedObject *object)
{
	GArray *found = g_hash_table_lookup(variables, object);

	if (!found) {
		found = g_array_new(FALSE, FALSE, sizeof(Variable));
		mx_object_visit_symbols(object, add_variable, found);
		g_array_sort(found, compare_addresses);
		g_hash_table_insert(variables, object, found);
	}
	return found;
}

/*
 * The symbol of the variable that holds @address, as it is linked: "queue_lock", or "table+40" for
 * a part. NULL if there is none. @space must be the same in each call. Free with g_free().
 */
static char *variables_name(GHashTable *variables, MxSpace *space, uint64_t address)
{
	/* Only code is mapped in a space, and an object's data follows its code. */
	const MxMapping *code = mx_space_find_below(space, address);
	uint64_t bias;

	if (!code || !code->object || !mx_mapping_bias(code, &bias))
		return NULL;

	const GArray *all = variables_of(variables, code->object);
	uint64_t linked = address - bias;
	const Variable *found =
		all->len ? bsearch(&linked, all->data, all->len, sizeof(Variable), compare_extent)
			 : NULL;

	if (!found)
		return NULL;
	return linked == found->address
		       ? g_strdup(found->name)
		       : g_strdup_printf("%s+%" PRIu64, found->name, linked - found->address);
}

/* Whether the recorder knows of a mapping for each of the @depth @callers. */
static bool callers_are_mapped(MxLiveProcess *process, const uint64_t *callers, size_t depth)
{
	for (size_t i = 0; i < depth; i++)
		if (!mx_space_find(process->target.space, callers[i] - 1))
			return false;
	return true;
}

/* On an empty stack, a step only adds the frame and tells whether it is the root. */
static MxWalkStep add_caller(MxTarget *target, uint64_t caller, MxFrames *frames)
{
	MxWalk walk = { .stack = &(MxStackView){ 0 }, .frames = frames };

	mx_registers_set(&walk.registers, MX_REG_PC, caller);
	mx_registers_set(&walk.registers, MX_REG_FP, 0);
	return mx_native_step(target, &walk);
}

/* Sets @frames, which end in a truncation marker unless they reach the thread's start. */
static void callers_to_frames(MxLiveProcess *process, const uint64_t *callers, size_t depth,
			      MxFrames *frames)
{
	MxTarget *target = &process->target;
	MxWalkStep step = MX_STEP_LOST;

	frames->depth = 0;
	for (size_t i = 0; i < depth && step != MX_STEP_ROOT; i++) {
		uint64_t caller = callers[i];
		const MxMapping *mapping = mx_space_find(target->space, caller - 1);

		/* libunwind only guesses at what lies beyond a frame of the JVM's making. */
		if (!mapping || mx_target_runtime_at(target, caller) ||
		    (!mapping->object && target->seen[MX_RUNTIME_HOTSPOT]))
			break;
		step = add_caller(target, caller, frames);
	}
	if (step != MX_STEP_ROOT)
		mx_frames_add(frames, MX_FRAME_TRUNCATED, 0, 0, 0);
}

/* Walks the MxCopiedStack of @size bytes at @copy into @frames, and returns the id of the stack.
 */
static uint32_t callers_walk_copy(MxLiveThread *thread, const void *copy, size_t size,
				  MxFrames *frames)
{
	const MxCopiedStack *stack = copy;
	MxSnapshot snapshot = { 0 };
	size_t own = 0;

	if (size >= sizeof(*stack)) {
		snapshot.stack = stack->bytes;
		snapshot.stack_size = size - sizeof(*stack);
		mx_registers_set(&snapshot.registers, MX_REG_PC, stack->pc);
		mx_registers_set(&snapshot.registers, MX_REG_SP, stack->sp);
		mx_registers_set(&snapshot.registers, MX_REG_FP, stack->fp);
	}
	frames->depth = 0;
	mx_thread_walk(thread, &snapshot, frames);
	/* It starts in the library. */
	while (own < frames->depth && frames->frames[own].type == MX_FRAME_NATIVE &&
	       frames->frames[own].owner == frames->frames[0].owner)
		own++;
	frames->depth -= own;
	memmove(frames->frames, frames->frames + own, frames->depth * sizeof(MxRawFrame));
	return mx_stacks_intern(thread->process->stacks, frames, thread->last_path);
}

MxTraceDefinitions *mx_trace_definitions_new(const MxTraceShared *shared, MxLiveProcess *process)
{
	MxTraceDefinitions *definitions = g_new0(MxTraceDefinitions, 1);

	definitions->shared = shared;
	definitions->process = process;
	definitions->by_hash = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	definitions->symbols = mx_wait_symbols_new();
	definitions->variables =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
	definitions->copied = g_hash_table_new(NULL, NULL);
	return definitions;
}

void mx_trace_definitions_free(MxTraceDefinitions *definitions)
{
	g_hash_table_unref(definitions->by_hash);
	g_clear_pointer(&definitions->mappings, g_hash_table_unref);
	mx_wait_symbols_free(definitions->symbols);
	g_hash_table_unref(definitions->variables);
	g_hash_table_unref(definitions->copied);
	g_free(definitions);
}

static void add_mapping(const MxEvent *event, void *context)
{
	MxLiveProcess *process = context;

	if (!mx_space_find(process->target.space, event->map->start))
		mx_process_map(process, event->map);
}

static void look_up_mappings(MxTraceDefinitions *definitions)
{
	MxLiveProcess *process = definitions->process;

	if (definitions->mapped_round == process->recording->round.number)
		return;
	definitions->mapped_round = process->recording->round.number;

	g_autofree char *maps = mx_proc_read((pid_t)process->info.pid, "maps", NULL);

	if (maps)
		mx_maps_report((MxEvent){ 0 }, maps, &definitions->mappings, add_mapping, process);
}

static bool is_runtimes(MxWaitReason reason)
{
	return reason.label || reason.cause != MX_WAIT_LOCK;
}

/* By the frames of the last stack, or by the lock's @address. */
static bool is_runtime_lock(MxTraceDefinitions *definitions, uint64_t address)
{
	return definitions->shared->leaves_runtime_locks &&
	       is_runtimes(mx_wait_reason_of_lock(definitions->symbols, definitions->process,
						  address, definitions->shared->frames));
}

static const Definition *learn(MxTraceDefinitions *definitions, Definition definition)
{
	Definition *copy = g_memdup2(&definition, sizeof(definition));

	g_hash_table_add(definitions->by_hash, copy);
	return copy;
}

static const Definition *learn_stack(MxTraceDefinitions *definitions, MxLiveThread *thread,
				     uint64_t hash, const uint64_t *callers, size_t depth)
{
	MxLiveProcess *process = definitions->process;
	MxFrames *frames = definitions->shared->frames;

	if (definitions->shared->lags_on_mappings && !callers_are_mapped(process, callers, depth))
		look_up_mappings(definitions);
	callers_to_frames(process, callers, depth, frames);
	return learn(definitions,
		     (Definition){ hash,
				   mx_stacks_intern(process->stacks, frames, thread->last_path),
				   is_runtime_lock(definitions, 0) });
}

/* Its id stands in for a hash. */
static void learn_copy(MxTraceDefinitions *definitions, MxLiveThread *thread, const void *copy,
		       size_t size)
{
	uint32_t id = callers_walk_copy(thread, copy, size, definitions->shared->frames);

	learn(definitions, (Definition){ id, id, false });
	g_hash_table_insert(definitions->copied, GSIZE_TO_POINTER(thread->record.tid),
			    GUINT_TO_POINTER(id));
}

uint64_t mx_trace_definitions_stack(const MxTraceDefinitions *definitions,
				    const MxLiveThread *thread, const MxMessage *message)
{
	if (message->stack != MX_COPIED_STACK)
		return message->stack;
	return GPOINTER_TO_UINT(
		g_hash_table_lookup(definitions->copied, GSIZE_TO_POINTER(thread->record.tid)));
}

static void learn_name(MxTraceDefinitions *definitions, const MxMessage *message, const char *text)
{
	g_autofree char *name = g_strndup(text, message->amount);

	learn(definitions,
	      (Definition){ message->object, mx_process_label(definitions->process, name), false });
}

static const Definition *find_lock(MxTraceDefinitions *definitions, const MxTraceSiteKey *key)
{
	uint64_t hash = key->object ^ (uint64_t)key->kind << 56;
	const Definition *lock = g_hash_table_lookup(definitions->by_hash, &hash);

	if (lock)
		return lock;

	g_autofree char *variable = variables_name(definitions->variables,
						   definitions->process->target.space, key->object);
	g_autofree char *name = g_strdup_printf("%s 0x%" PRIx64 "%s%s", lock_names[key->kind],
						key->object, variable ? " " : "", variable ?: "");

	definitions->shared->frames->depth = 0;
	return learn(definitions, (Definition){ hash, mx_process_label(definitions->process, name),
						is_runtime_lock(definitions, key->object) });
}

void mx_trace_definitions_describe(MxTraceDefinitions *definitions, MxTraceSite *site)
{
	const MxTraceSiteKey *key = &site->key;
	const Definition *stack =
		g_hash_table_lookup(definitions->by_hash, &key->stack)
			?: learn_stack(definitions, key->thread, key->stack, NULL, 0);
	const Definition *object;

	site->stack = stack->id;
	if (key->kind == MX_MESSAGE_ALLOCATE) {
		site->label = mx_process_label(definitions->process,
					       mx_size_classes[key->size_class].label);
	} else if (key->kind <= MX_MESSAGE_SEMAPHORE) {
		object = stack->is_runtime_lock ? stack : find_lock(definitions, key);
		site->label = object->id;
		site->is_left_out = object->is_runtime_lock;
	} else {
		object = key->object ? g_hash_table_lookup(definitions->by_hash, &key->object)
				     : NULL;
		site->label = object ? object->id
				     : mx_process_label(definitions->process, MX_LABEL_NO_FILE);
	}
}

void mx_trace_definitions_take(MxTraceDefinitions *definitions, MxLiveThread *thread,
			       const MxMessage *message, const void *more)
{
	if (message->kind == MX_MESSAGE_COPY)
		learn_copy(definitions, thread, more, message->amount);
	else if (message->kind == MX_MESSAGE_NAME)
		learn_name(definitions, message, more);
	else if (!g_hash_table_contains(definitions->by_hash, &message->object))
		learn_stack(definitions, thread, message->object, more,
			    message->amount / sizeof(uint64_t));
}
