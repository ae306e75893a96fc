#include "display/model/frames.h"

#include "display/symbol/python.h"

/*
 * What a Python function is called depends on its namesakes in the experiment. Those of others
 * don't count, so that it lines up with itself after its file has been edited or moved.
 */
static void name_python(MxProfile *profile, MxMethod *wanted)
{
	MxMethod *first = wanted, *all = (MxMethod *)profile->recorded->methods->data;
	const MxMethod *end = all + profile->recorded->methods->len;
	g_autoptr(GPtrArray) methods = g_ptr_array_new();

	G_STATIC_ASSERT(offsetof(MxMethod, record) == 0);
	while (first > all && first[-1].experiment == wanted->experiment)
		first--;
	for (MxMethod *each = first; each < end && each->experiment == wanted->experiment; each++)
		if (each->record.runtime == MX_RUNTIME_CPYTHON)
			g_ptr_array_add(methods, each);

	g_autoptr(GPtrArray) names = mx_python_long_names(methods);

	for (guint i = 0; i < methods->len; i++) {
		MxMethod *method = methods->pdata[i];

		method->function =
			mx_function_of_python(profile->catalog, &method->record, names->pdata[i]);
	}
}

uint32_t mx_method_function(MxProfile *profile, uint32_t index)
{
	MxMethod *method = &g_array_index(profile->recorded->methods, MxMethod, index);

	if (!index)
		return MX_FUNCTION_UNKNOWN;
	if (!method->function && method->record.runtime == MX_RUNTIME_CPYTHON)
		name_python(profile, method);
	if (!method->function)
		method->function = mx_function_of_method(profile->catalog, &method->record);
	return method->function;
}

static uint32_t code_function(MxProfile *profile, const MxCode *code)
{
	if (code->type == MX_CODE_COMPILED || code->type == MX_CODE_WRAPPER)
		return mx_method_function(profile, code->method);

	const char *name = code->type == MX_CODE_INTERPRETER ? "Interpreter" : code->name;

	return *name ? mx_function_of_name(profile->catalog, MX_OBJECT_GENERATED, name)
		     : MX_FUNCTION_UNKNOWN;
}

static uint32_t kernel_function(MxProfile *profile, uint32_t symbol)
{
	const char *name =
		g_array_index(profile->recorded->kernel_symbols, MxKernelSymbolRecord, symbol).name;

	return mx_function_of_name(profile->catalog, MX_OBJECT_KERNEL, *name ? name : "[kernel]");
}

uint32_t mx_frame_physical_function(MxProfile *profile, const MxFrame *frame)
{
	MxCatalog *catalog = profile->catalog;

	switch (frame->type) {
	case MX_FRAME_NATIVE:
		return mx_function_of_symbol(
			catalog, frame->owner,
			mx_module_function(mx_object(catalog, frame->owner)->module,
					   frame->offset));
	case MX_FRAME_GENERATED:
		return code_function(profile, mx_code(profile->recorded, frame->owner));
	case MX_FRAME_KERNEL:
		return kernel_function(profile, frame->owner);
	case MX_FRAME_TRUNCATED:
		return MX_FUNCTION_TRUNCATED;
	case MX_FRAME_UNSAMPLED:
		return frame->offset == MX_UNSAMPLED_KERNEL ? MX_FUNCTION_KERNEL
							    : MX_FUNCTION_UNSAMPLED;
	case MX_FRAME_UNSEEN:
		return frame->offset == MX_UNSEEN_KERNEL ? MX_FUNCTION_KERNEL : MX_FUNCTION_UNSEEN;
	case MX_FRAME_FROZEN:
		return MX_FUNCTION_FROZEN;
	default:
		return MX_FUNCTION_UNKNOWN;
	}
}

static void add_scopes(MxProfile *profile, uint32_t innermost, GArray *functions)
{
	const MxRecorded *recorded = profile->recorded;
	guint end = functions->len;

	for (uint32_t scope = innermost; scope; scope = mx_scope(recorded, scope)->parent)
		end++;
	g_array_set_size(functions, end);
	for (uint32_t scope = innermost; scope; scope = mx_scope(recorded, scope)->parent)
		g_array_index(functions, uint32_t, --end) =
			mx_method_function(profile, mx_scope(recorded, scope)->method);
}

static void add_inlined(MxCatalog *catalog, const MxFrame *frame, GArray *functions)
{
	g_autoptr(GPtrArray) symbols = g_ptr_array_new();

	mx_module_inlined(mx_object(catalog, frame->owner)->module, frame->offset, symbols);
	for (guint i = 0; i < symbols->len; i++) {
		uint32_t function = mx_function_of_symbol(catalog, frame->owner, symbols->pdata[i]);

		g_array_append_val(functions, function);
	}
}

void mx_frame_source_functions(MxProfile *profile, const MxFrame *frame, GArray *functions)
{
	if (frame->scope) {
		add_scopes(profile, frame->scope, functions);
		return;
	}
	uint32_t physical = mx_frame_physical_function(profile, frame);

	g_array_append_val(functions, physical);
	if (frame->type == MX_FRAME_NATIVE)
		add_inlined(profile->catalog, frame, functions);
}
