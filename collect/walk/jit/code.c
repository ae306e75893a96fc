#include "collect/walk/jit/code.h"

#include "collect/system/clock.h"
#include "collect/walk/jit/names.h"

/* What a move needs to know. */
typedef struct {
	uint64_t index; /* the key */
	const char *name;
	uint32_t id;
} Movable;

void mx_jit_code_init(MxJitCode *self, MxTarget *target)
{
	*self = (MxJitCode){
		.target = target,
		.by_index = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
		.names = g_string_chunk_new(MX_JIT_MAX_NAME),
	};
}

void mx_jit_code_clear(MxJitCode *self)
{
	g_hash_table_unref(self->by_index);
	g_string_chunk_free(self->names);
}

/* A jitdump may use any clock. Times that are not in this process's life are of another. */
static bool is_timed(const MxJitCode *self, const MxJitEntry *entry)
{
	return entry->time && entry->time >= self->target->born - MX_SECOND &&
	       entry->time <= mx_clock_now();
}

static uint32_t record(MxJitCode *self, const MxJitEntry *entry, const char *name, uint32_t old)
{
	MxTarget *target = self->target;
	bool timed = is_timed(self, entry);
	int64_t time = timed ? MAX(entry->time - target->round->origin, 0) : self->untimed_at;

	self->entries++;
	self->text_bytes += strlen(name);
	mx_space_mark_generated(target->space, entry->start);
	if (old)
		mx_jitmap_end_code(target->jitmap, old, time);
	return mx_jitmap_add_code(target->jitmap,
				  (MxCodeRecord){ .time = time,
						  .type = timed ? MX_CODE_NAMED : MX_CODE_LISTED,
						  .start = entry->start,
						  .size = entry->size,
						  .name = name });
}

void mx_jit_code_add(const MxJitEntry *entry, void *context)
{
	MxJitCode *self = context;

	self->full = self->entries >= MX_JIT_MAX_ENTRIES || self->text_bytes >= MX_JIT_MAX_TEXT;
	if (self->full)
		return;
	if (entry->moved) {
		Movable *code = g_hash_table_lookup(self->by_index, &entry->index);

		if (code)
			code->id = record(self, entry, code->name, code->id);
		return;
	}
	g_autofree char *name = mx_jit_function_name(entry->name);
	Movable code = { .index = entry->index, .id = record(self, entry, name, 0) };

	if (entry->indexed) {
		code.name = g_string_chunk_insert_const(self->names, name);
		g_hash_table_add(self->by_index, g_memdup2(&code, sizeof(code)));
	}
}
