/* Reads the stacks of a process, and the code that their frames are in. */
#include <string.h>

#include "common/base/pages.h"
#include "common/format/layout.h"
#include "display/load/loader.h"

/* How many stacks ahead the depth of a caller is fetched. */
#define LOOKAHEAD 32

typedef struct {
	MxLoader *loader;
	MxRecorded *recorded;
	MxProcess *process;
	MxJitNames *jit_names;
	MxIdMap *stack_ids, *method_ids, *label_ids;
	MxIdMap frame_ids, object_ids, scope_ids, code_ids;
	/* uint16_t, for the stacks and scopes of this process, which start at these indexes. */
	GArray *stack_depths, *scope_depths;
	uint32_t first_stack, first_scope;
} Definitions;

G_STATIC_ASSERT(MX_MAX_STACK_DEPTH <= UINT16_MAX && MX_MAX_INLINE_DEPTH <= UINT16_MAX);

static bool claim_id(Definitions *self, MxIdMap *ids, uint64_t id, uint32_t index)
{
	bool claimed = mx_id_map_add(ids, id, index);

	self->loader->nonsense += !claimed;
	return claimed;
}

static uint32_t resolve(Definitions *self, const MxIdMap *ids, uint64_t id)
{
	uint32_t index = mx_id_map_find(ids, id);

	self->loader->dangling += id && !index;
	return index;
}

/* Its owner and scope stay the process's own ids until they have been read too. */
static void add_frame(Definitions *self, const MxFrameRecord *record)
{
	MxFrame frame = {
		.offset = record->offset,
		.type = record->type <= MX_FRAME_UNSEEN ? record->type : MX_FRAME_UNKNOWN,
		.owner = MIN(record->owner, UINT32_MAX),
		.scope = MIN(record->scope, UINT32_MAX),
	};

	if (claim_id(self, &self->frame_ids, record->id, self->recorded->frames->len))
		g_array_append_val(self->recorded->frames, frame);
}

static void link_frame(Definitions *self, MxFrame *frame)
{
	bool generated = frame->type == MX_FRAME_GENERATED;

	frame->scope = generated ? resolve(self, &self->scope_ids, frame->scope) : 0;
	if (!generated && frame->type != MX_FRAME_NATIVE)
		return;
	frame->owner = resolve(self, generated ? &self->code_ids : &self->object_ids, frame->owner);
	if (!frame->owner && !frame->scope)
		frame->type = MX_FRAME_UNKNOWN;
}

static MxStack link_stack(Definitions *self, const MxStackRecord *record, uint16_t *depth)
{
	uint32_t frame = resolve(self, &self->frame_ids, record->frame);

	*depth = 1;
	if (record->back == record->id)
		return (MxStack){ MX_STACK_EMPTY, frame };

	uint32_t parent = resolve(self, self->stack_ids, record->id - record->back);
	uint16_t above =
		parent ? g_array_index(self->stack_depths, uint16_t, parent - self->first_stack)
		       : 1;

	if (above >= MX_MAX_STACK_DEPTH) {
		self->loader->nonsense++;
		parent = 0;
		above = 1;
	}
	*depth += above;
	return (MxStack){ parent ?: MX_STACK_TRUNCATED, frame };
}

/* Adds records for as long as they are as a recorder writes them, and returns how many were. */
static size_t add_plain_stacks(Definitions *self, const MxStackRecord *records, size_t count)
{
	const MxIdMap ids = *self->stack_ids, frames = self->frame_ids;
	MxStack *stacks = (MxStack *)self->recorded->stacks->data + ids.base;
	uint16_t *depths = (uint16_t *)self->stack_depths->data;
	uint64_t id = ids.dense + 1;

	if (!ids.dense || ids.others)
		return 0;
	for (const MxStackRecord *record = records; record < records + count; record++, id++) {
		const MxStackRecord *later = record + MIN(LOOKAHEAD, records + count - 1 - record);
		uint64_t parent = id - record->back;

		__builtin_prefetch(&depths[MIN(later->id - later->back - 1, id - 1)]);
		if (record->id != id || parent - 1 >= id - 1 || record->frame - 1 >= frames.dense ||
		    depths[parent - 1] >= MX_MAX_STACK_DEPTH)
			break;
		depths[id - 1] = depths[parent - 1] + 1;
		stacks[id] = (MxStack){ ids.base + parent, frames.base + record->frame };
	}
	self->stack_ids->dense = id - 1;
	return id - 1 - ids.dense;
}

/* These are most of an experiment's records, so room is made for a batch at once. */
static void add_stacks(Definitions *self, const MxStackRecord *records, size_t count)
{
	GArray *stacks = self->recorded->stacks;
	guint next = stacks->len;
	const char *old_stacks = stacks->data, *old_depths = self->stack_depths->data;

	g_array_set_size(stacks, next + count);
	g_array_set_size(self->stack_depths, next + count - self->first_stack);
	if (stacks->data != old_stacks)
		mx_pages_make_huge(stacks->data);
	if (self->stack_depths->data != old_depths)
		mx_pages_make_huge(self->stack_depths->data);
	for (size_t i = 0; i < count; i++) {
		size_t plain = add_plain_stacks(self, &records[i], count - i);

		next += plain;
		i += plain;
		if (i == count)
			break;
		g_array_index(stacks, MxStack, next) = link_stack(
			self, &records[i],
			&g_array_index(self->stack_depths, uint16_t, next - self->first_stack));
		next += claim_id(self, self->stack_ids, records[i].id, next);
	}
	g_array_set_size(stacks, next);
}

static void add_method(Definitions *self, const MxMethodRecord *record)
{
	if (!claim_id(self, self->method_ids, record->id, self->recorded->methods->len))
		return;

	MxMethod method = { .record = *record, .experiment = self->loader->experiment->number };

	method.record.holder = mx_loader_keep(self->loader, record->holder);
	method.record.name = mx_loader_keep(self->loader, record->name);
	method.record.signature = mx_loader_keep(self->loader, record->signature);
	method.record.file = mx_loader_keep(self->loader, record->file);
	self->process->is_python |= record->runtime == MX_RUNTIME_CPYTHON;
	g_array_append_val(self->recorded->methods, method);
}

static void add_scope(Definitions *self, const MxScopeRecord *record)
{
	MxScope scope = {
		.parent = record->back ? resolve(self, &self->scope_ids, record->id - record->back)
				       : 0,
		.method = resolve(self, self->method_ids, record->method),
		.position = CLAMP(record->position, -1, INT32_MAX),
		.line = MIN(record->line, UINT32_MAX),
	};
	uint16_t depth = 1;

	if (scope.parent)
		depth += g_array_index(self->scope_depths, uint16_t,
				       scope.parent - self->first_scope);
	if (depth > MX_MAX_INLINE_DEPTH) {
		self->loader->nonsense++;
		scope.parent = 0;
		depth = 1;
	}
	if (claim_id(self, &self->scope_ids, record->id, self->recorded->scopes->len)) {
		g_array_append_val(self->recorded->scopes, scope);
		g_array_append_val(self->scope_depths, depth);
	}
}

static void add_code(Definitions *self, const MxCodeRecord *record)
{
	MxCode code = {
		.name = mx_loader_keep(self->loader, record->name),
		.type = record->type <= MX_CODE_BYTECODE ? record->type : MX_CODE_STUB,
		.method = resolve(self, self->method_ids, record->method),
		.tier = (int8_t)MIN(record->tier, INT8_MAX),
		.start = record->start,
		.copy = -1,
		.osr = record->osr,
		.process = self->process->index,
		.compile_id = (int64_t)MIN(record->compile_id, INT64_MAX),
		.size = (int64_t)MIN(record->size, INT64_MAX),
		.begun = MX_NEVER,
		.installed = MX_NEVER,
		.invalidated = MX_NEVER,
		.freed = MX_NEVER,
	};
	int64_t duration = (int64_t)MIN(record->duration, INT64_MAX);

	if (!record->found && mx_loader_check_range(self->loader, record->time) &&
	    mx_loader_check_range(self->loader, duration)) {
		code.installed = record->time;
		code.begun = record->time - duration;
	}
	if (!claim_id(self, &self->code_ids, record->id, self->recorded->codes->len))
		return;
	self->process->is_python |= code.type == MX_CODE_BYTECODE;
	mx_jit_names_add_code(self->jit_names, self->recorded->codes->len, record);
	g_array_append_val(self->recorded->codes, code);
}

/* The code with @id to which something happened at @time, or NULL. */
static MxCode *find_code(Definitions *self, uint64_t id, int64_t time)
{
	uint32_t index = resolve(self, &self->code_ids, id);

	return index && mx_loader_check_range(self->loader, time)
		       ? &g_array_index(self->recorded->codes, MxCode, index)
		       : NULL;
}

static void invalidate_code(Definitions *self, const MxInvalidationRecord *record)
{
	MxCode *code = find_code(self, record->code, record->time);

	if (code && code->invalidated == MX_NEVER) {
		code->invalidated = record->time;
		code->deoptimized = record->cause == MX_INVALID_DEOPTIMIZED;
		code->trap = *record->reason ? mx_loader_keep(self->loader, record->reason) : NULL;
		code->action =
			*record->action ? mx_loader_keep(self->loader, record->action) : NULL;
		code->site = (MxScope){ .method = resolve(self, self->method_ids, record->method),
					.position = (int32_t)MIN(record->position, INT32_MAX),
					.line = MIN(record->line, UINT32_MAX) };
	}
}

static void add_option(Definitions *self, const MxOptionRecord *record)
{
	MxProcess *process = self->process;

	process->options = process->options ?: g_hash_table_new(g_str_hash, g_str_equal);
	g_hash_table_insert(process->options, (char *)mx_loader_keep(self->loader, record->name),
			    (char *)mx_loader_keep(self->loader, record->value));
}

static void end_code(Definitions *self, const MxCodeEndRecord *record)
{
	MxCode *code = find_code(self, record->code, record->time);

	if (code)
		code->freed = record->time;
}

static void note_copy(Definitions *self, const MxCodeCopyRecord *record)
{
	MxCode *code = find_code(self, record->code, 0);

	if (code)
		code->copy = (int64_t)MIN(record->offset, INT64_MAX);
}

static void add_object(Definitions *self, const MxObjectRecord *record)
{
	MxCatalog *catalog = self->loader->profile->catalog;
	guint known = catalog->objects->len;
	uint32_t object = mx_object_intern(catalog, record, self->loader->experiment->directory);

	self->process->is_jvm |= record->runtime == MX_RUNTIME_HOTSPOT;
	if (object == known)
		self->loader->text_bytes +=
			strlen(record->path) + strlen(record->build_id) + strlen(record->archive);
	claim_id(self, &self->object_ids, record->id, object);
}

static void add_label(Definitions *self, const MxLabelRecord *record)
{
	const char *text = mx_loader_keep(self->loader, record->text);

	claim_id(self, self->label_ids, record->id,
		 mx_recorded_add_label(self->recorded, text) + 1);
}

static bool receive(MxRecordKind kind, const void *records, size_t count, void *context,
		    GError **error)
{
	Definitions *self = context;

	if (kind == MX_RECORD_STACK) {
		add_stacks(self, records, count);
		return true;
	}
	for (size_t i = 0; i < count; i++) {
		const void *record = (const char *)records + i * mx_record_types[kind].size;

		if (kind == MX_RECORD_METHOD)
			add_method(self, record);
		else if (kind == MX_RECORD_SCOPE)
			add_scope(self, record);
		else if (kind == MX_RECORD_CODE)
			add_code(self, record);
		else if (kind == MX_RECORD_INVALIDATION)
			invalidate_code(self, record);
		else if (kind == MX_RECORD_OPTION)
			add_option(self, record);
		else if (kind == MX_RECORD_CODE_COPY)
			note_copy(self, record);
		else if (kind == MX_RECORD_CODE_END)
			end_code(self, record);
		else if (kind == MX_RECORD_OBJECT)
			add_object(self, record);
		else if (kind == MX_RECORD_FRAME)
			add_frame(self, record);
		else if (kind == MX_RECORD_LABEL)
			add_label(self, record);
	}
	return !self->object_ids.others ||
	       mx_loader_check_limit(g_hash_table_size(self->object_ids.others), MX_MAX_ITEMS,
				     "load objects", error);
}

bool mx_load_stacks(MxLoader *loader, MxProcess *process, const char *directory, MxProcessIds *ids,
		    GError **error)
{
	/* The reverse of the order of writing, so that a growing experiment has all it refers to.
	 */
	static const char *const streams[] = { MX_PATH_STACKS, MX_PATH_JITMAP, MX_PATH_LOADMAP };
	MxRecorded *recorded = loader->profile->recorded;
	g_autoptr(GArray) stack_depths = g_array_new(FALSE, FALSE, sizeof(uint16_t));
	g_autoptr(GArray) scope_depths = g_array_new(FALSE, FALSE, sizeof(uint16_t));
	Definitions self = {
		.loader = loader,
		.recorded = recorded,
		.process = process,
		.jit_names = mx_jit_names_new(recorded),
		.stack_ids = &ids->stacks,
		.method_ids = &ids->methods,
		.label_ids = &ids->labels,
		.stack_depths = stack_depths,
		.scope_depths = scope_depths,
		.first_stack = recorded->stacks->len,
		.first_scope = recorded->scopes->len,
	};
	guint first_frame = recorded->frames->len;
	bool loaded = true;

	for (size_t i = 0; loaded && i < G_N_ELEMENTS(streams); i++)
		loaded = mx_loader_read(loader, directory, streams[i], receive, &self, error);
	for (guint i = first_frame; i < recorded->frames->len; i++)
		link_frame(&self, &g_array_index(recorded->frames, MxFrame, i));
	if (process->is_python)
		mx_catalog_add_python(loader->profile->catalog);
	mx_id_map_clear(&self.frame_ids);
	mx_id_map_clear(&self.object_ids);
	mx_id_map_clear(&self.scope_ids);
	mx_id_map_clear(&self.code_ids);
	ids->jit_names = self.jit_names;
	return loaded && mx_jit_names_prepare(&ids->jit_names, error);
}
