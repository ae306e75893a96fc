#include "display/analysis/code/body.h"

#include <inttypes.h>

#include "common/base/array.h"
#include "common/base/file.h"
#include "common/format/layout.h"
#include "display/analysis/code/instruction.h"
#include "display/model/frames.h"

typedef struct {
	GHashTable *native;    /* MxCodeBody by function */
	GHashTable *generated; /* MxCodeBody by code */
	GHashTable *archives;  /* GBytes by process: its file of code, which may be empty */
} Bodies;

static void free_body(void *data)
{
	MxCodeBody *body = data;

	g_array_unref(body->extents);
	g_array_unref(body->starts);
	g_free(body);
}

static void *new_bodies(G_GNUC_UNUSED MxAnalysis *analysis)
{
	Bodies *bodies = g_new(Bodies, 1);

	bodies->native = g_hash_table_new_full(NULL, NULL, NULL, free_body);
	bodies->generated = g_hash_table_new_full(NULL, NULL, NULL, free_body);
	bodies->archives = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref);
	return bodies;
}

static void free_bodies(void *state)
{
	Bodies *bodies = state;

	g_hash_table_unref(bodies->native);
	g_hash_table_unref(bodies->generated);
	g_hash_table_unref(bodies->archives);
	g_free(bodies);
}

static Bodies *bodies_of(MxAnalysis *analysis)
{
	static const MxAttachment attachment = { .create = new_bodies, .free = free_bodies };

	return mx_analysis_attached(analysis, &attachment);
}

static MxCodeBody *add_body(GHashTable *bodies, uint32_t key, MxCodeBody model)
{
	MxCodeBody *body = g_memdup2(&model, sizeof(model));

	body->extents = g_array_new(FALSE, FALSE, sizeof(MxExtent));
	body->starts = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	g_hash_table_insert(bodies, GUINT_TO_POINTER(key), body);
	return body;
}

static int compare_offsets(const void *a, const void *b)
{
	uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;

	return MX_COMPARE(first, second);
}

static const MxCodeBody *divide(MxCodeBody *body)
{
	for (guint i = 0; i < body->extents->len; i++) {
		const MxExtent *extent = &g_array_index(body->extents, MxExtent, i);

		mx_instructions_divide(extent->bytes, extent->offset, body->starts);
	}
	if (body->extents->len > 1)
		g_array_sort(body->starts, compare_offsets);
	return body;
}

const MxCodeBody *mx_body_of_function(MxAnalysis *analysis, uint32_t function)
{
	const MxCatalog *catalog = analysis->profile->catalog;
	const MxFunction *found = mx_function(catalog, function);
	GHashTable *bodies = bodies_of(analysis)->native;
	MxCodeBody *body = g_hash_table_lookup(bodies, GUINT_TO_POINTER(function));

	if (body || !found->symbol)
		return body;
	body = add_body(bodies, function,
			(MxCodeBody){ MX_FRAME_NATIVE, found->object, .function = function });
	mx_module_extents(mx_object(catalog, found->object)->module, found->symbol, body->extents);
	return divide(body);
}

static GBytes *read_archive(const MxProcess *process)
{
	g_autofree char *path = g_strdup_printf("%s/" MX_PATH_ARCHIVE "/" MX_PREFIX_CODE "%u",
						process->experiment->directory, process->number);

	return mx_map_regular(path, NULL) ?: g_bytes_new(NULL, 0);
}

static void add_copy(MxAnalysis *analysis, const MxCode *code, GArray *extents)
{
	GHashTable *archives = bodies_of(analysis)->archives;
	MxProcess *process = analysis->profile->processes->pdata[code->process];

	if (!g_hash_table_contains(archives, process))
		g_hash_table_insert(archives, process, read_archive(process));

	size_t size;
	const void *bytes = g_bytes_get_data(g_hash_table_lookup(archives, process), &size);
	MxCursor archive = mx_cursor(bytes ?: "", size), before;
	MxExtent extent = { .address = code->start };

	if (mx_cursor_take(&archive, code->copy, &before) &&
	    mx_cursor_take(&archive, code->size, &extent.bytes))
		g_array_append_val(extents, extent);
}

const MxCodeBody *mx_body_of_frame(MxAnalysis *analysis, const MxFrame *frame)
{
	MxProfile *profile = analysis->profile;

	if (frame->type == MX_FRAME_NATIVE)
		return mx_body_of_function(analysis, mx_frame_physical_function(profile, frame));
	if (frame->type != MX_FRAME_GENERATED)
		return NULL;

	GHashTable *bodies = bodies_of(analysis)->generated;
	MxCodeBody *body = g_hash_table_lookup(bodies, GUINT_TO_POINTER(frame->owner));
	const MxCode *code = mx_code(profile->recorded, frame->owner);

	if (body)
		return body;
	body = add_body(bodies, frame->owner,
			(MxCodeBody){ frame->type, frame->owner,
				      .function = mx_frame_physical_function(profile, frame) });
	if (frame->owner && code->copy >= 0)
		add_copy(analysis, code, body->extents);
	return divide(body);
}

const MxExtent *mx_body_extent(const MxCodeBody *body, uint64_t offset)
{
	for (guint i = 0; i < body->extents->len; i++) {
		const MxExtent *extent = &g_array_index(body->extents, MxExtent, i);

		if (offset - extent->offset < mx_cursor_left(&extent->bytes))
			return extent;
	}
	return NULL;
}

uint64_t mx_body_instruction(const MxCodeBody *body, uint64_t offset)
{
	const uint64_t *starts = (const uint64_t *)body->starts->data;

	if (!mx_body_extent(body, offset))
		return offset;

	guint count = MX_BISECT(i, body->starts->len, starts[i] <= offset);

	return starts[count ? count - 1 : 0];
}

char *mx_piece_name(const char *name, const MxExtent *extent)
{
	return extent->piece ? g_strdup_printf("%s [%s]", name, extent->piece) : g_strdup(name);
}

char *mx_body_version(const MxProfile *profile, const MxCodeBody *body)
{
	if (body->type != MX_FRAME_GENERATED)
		return NULL;

	const MxCode *code = mx_code(profile->recorded, body->owner);

	if (code->type == MX_CODE_WRAPPER)
		return g_strdup("native wrapper");
	if (code->type != MX_CODE_COMPILED)
		return NULL;
	return g_strdup_printf("tier %d, %scompilation %" PRId64, code->tier,
			       code->osr ? "OSR, " : "", code->compile_id);
}
