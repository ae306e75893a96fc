#include "display/model/recorded.h"

#include <string.h>

static const MxFrame first_frames[] = { { .type = MX_FRAME_UNKNOWN },
					{ .type = MX_FRAME_TRUNCATED } };

static const MxStack first_stacks[] = {
	[MX_STACK_EMPTY] = { MX_STACK_EMPTY, 0 },
	[MX_STACK_TRUNCATED] = { MX_STACK_EMPTY, 1 },
	[MX_STACK_LOST] = { MX_STACK_TRUNCATED, 0 },
	[MX_STACK_UNKNOWN] = { MX_STACK_EMPTY, 0 },
};

static GArray *array_of(const void *elements, size_t size, size_t count)
{
	return g_array_append_vals(g_array_new(FALSE, FALSE, size), elements, count);
}

MxRecorded *mx_recorded_new(void)
{
	MxRecorded *recorded = g_new(MxRecorded, 1);

	recorded->stacks = array_of(first_stacks, sizeof(MxStack), G_N_ELEMENTS(first_stacks));
	recorded->frames = array_of(first_frames, sizeof(MxFrame), G_N_ELEMENTS(first_frames));
	recorded->scopes = array_of(&(MxScope){ 0 }, sizeof(MxScope), 1);
	recorded->methods = array_of(&(MxMethod){ 0 }, sizeof(MxMethod), 1);
	recorded->codes =
		array_of(&(MxCode){ .name = "", .tier = -1, .copy = -1 }, sizeof(MxCode), 1);
	recorded->kernel_symbols = array_of(&(MxKernelSymbolRecord){ .name = "", .module = "" },
					    sizeof(MxKernelSymbolRecord), 1);
	recorded->labels = g_ptr_array_new();
	recorded->label_indexes = g_hash_table_new(g_str_hash, g_str_equal);
	mx_recorded_add_label(recorded, "");
	return recorded;
}

uint32_t mx_recorded_add_label(MxRecorded *recorded, const char *text)
{
	void *index = GUINT_TO_POINTER(recorded->labels->len);

	if (!g_hash_table_contains(recorded->label_indexes, text)) {
		g_hash_table_insert(recorded->label_indexes, (char *)text, index);
		g_ptr_array_add(recorded->labels, (char *)text);
	}
	return GPOINTER_TO_UINT(g_hash_table_lookup(recorded->label_indexes, text));
}

void mx_recorded_free(MxRecorded *recorded)
{
	g_array_unref(recorded->stacks);
	g_array_unref(recorded->frames);
	g_array_unref(recorded->scopes);
	g_array_unref(recorded->methods);
	g_array_unref(recorded->codes);
	g_array_unref(recorded->kernel_symbols);
	g_ptr_array_unref(recorded->labels);
	g_hash_table_unref(recorded->label_indexes);
	g_free(recorded);
}

char *mx_method_file(const MxMethodRecord *method)
{
	const char *slash = strrchr(method->holder, '/');

	if (method->runtime == MX_RUNTIME_CPYTHON || !slash || !*method->file)
		return g_strdup(method->file);

	g_autofree char *package = g_strndup(method->holder, slash - method->holder);

	return g_strconcat(package, "/", method->file, NULL);
}
