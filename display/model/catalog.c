#include "display/model/catalog.h"

#include <inttypes.h>

#include "common/base/array.h"
#include "display/symbol/java.h"
#include "display/symbol/python.h"

static const char *const pseudo_objects[] = {
	[MX_OBJECT_NONE] = "<Unknown>",
	[MX_OBJECT_KERNEL] = "[kernel]",
	[MX_OBJECT_JAVA] = "[Java code]",
	[MX_OBJECT_GENERATED] = "[Dynamic code]",
};

static const char *const pseudo_functions[] = {
	[MX_FUNCTION_TOTAL] = "<Total>",
	[MX_FUNCTION_UNKNOWN] = "<Unknown>",
	[MX_FUNCTION_TRUNCATED] = "<Truncated-stack>",
	[MX_FUNCTION_UNSAMPLED] = "<Unsampled>",
	[MX_FUNCTION_FROZEN] = "<Frozen-frames>",
	[MX_FUNCTION_JVM_SYSTEM] = "<JVM-System>",
	[MX_FUNCTION_KERNEL] = "<Kernel>",
	[MX_FUNCTION_UNSEEN] = "<Native-frames>",
};

static void clear_object(void *object)
{
	g_clear_pointer(&((MxObject *)object)->module, mx_module_free);
}

static void clear_function(void *function)
{
	g_free(((MxFunction *)function)->method);
}

MxCatalog *mx_catalog_new(void)
{
	MxCatalog *catalog = g_new0(MxCatalog, 1);

	catalog->objects = mx_array_new(sizeof(MxObject), clear_object);
	catalog->functions = mx_array_new(sizeof(MxFunction), clear_function);
	catalog->strings = g_string_chunk_new(1 << 16);
	catalog->objects_by_identity = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	catalog->by_symbol = g_hash_table_new(NULL, NULL);
	catalog->by_name = g_hash_table_new(g_str_hash, g_str_equal);
	for (size_t i = 0; i < G_N_ELEMENTS(pseudo_objects); i++)
		g_array_append_vals(catalog->objects,
				    &(MxObject){ .name = pseudo_objects[i], .path = "" }, 1);
	for (size_t i = 0; i < G_N_ELEMENTS(pseudo_functions); i++)
		mx_function_of_name(catalog,
				    i == MX_FUNCTION_KERNEL ? MX_OBJECT_KERNEL : MX_OBJECT_NONE,
				    pseudo_functions[i]);
	return catalog;
}

void mx_catalog_free(MxCatalog *catalog)
{
	g_hash_table_unref(catalog->by_name);
	g_hash_table_unref(catalog->by_symbol);
	g_hash_table_unref(catalog->objects_by_identity);
	g_string_chunk_free(catalog->strings);
	g_array_unref(catalog->functions);
	g_array_unref(catalog->objects);
	g_free(catalog);
}

static char *object_identity(const MxObjectRecord *record)
{
	if (*record->build_id)
		return g_strdup_printf("%s %s", record->build_id, record->path);
	return g_strdup_printf("%" PRIu64 ":%" PRId64 ":%s %s", record->size, record->mtime,
			       record->archive, record->path);
}

uint32_t mx_object_intern(MxCatalog *catalog, const MxObjectRecord *record, const char *experiment)
{
	g_autofree char *identity = object_identity(record);
	uint32_t index =
		GPOINTER_TO_UINT(g_hash_table_lookup(catalog->objects_by_identity, identity));

	if (!index) {
		g_autofree char *name = g_path_get_basename(record->path);
		MxObject object = {
			.name = g_string_chunk_insert(catalog->strings, name),
			.path = g_string_chunk_insert(catalog->strings, record->path),
			.experiment = experiment,
			.module = mx_module_new(record, experiment),
		};

		index = catalog->objects->len;
		g_array_append_val(catalog->objects, object);
		g_hash_table_insert(catalog->objects_by_identity, g_steal_pointer(&identity),
				    GUINT_TO_POINTER(index));
	}
	if (record->runtime && record->runtime < MX_RUNTIMES)
		g_array_index(catalog->objects, MxObject, index).runtime = record->runtime;
	return index;
}

void mx_catalog_add_python(MxCatalog *catalog)
{
	if (catalog->python_object)
		return;
	catalog->python_object = catalog->objects->len;
	g_array_append_vals(catalog->objects, &(MxObject){ .name = "[Python code]", .path = "" },
			    1);
}

static uint32_t add_function(MxCatalog *catalog, GHashTable *index, const void *key,
			     const MxFunction *function)
{
	g_hash_table_insert(index, (void *)key, GUINT_TO_POINTER(catalog->functions->len));
	g_array_append_vals(catalog->functions, function, 1);
	return catalog->functions->len - 1;
}

uint32_t mx_function_of_symbol(MxCatalog *catalog, uint32_t object, const MxSymbol *symbol)
{
	MxFunction function = {
		.names = { symbol->long_name, symbol->short_name, symbol->mangled },
		.object = object,
		.symbol = symbol,
	};

	return GPOINTER_TO_UINT(g_hash_table_lookup(catalog->by_symbol, symbol))
		       ?: add_function(catalog, catalog->by_symbol, symbol, &function);
}

static uint32_t intern_named(MxCatalog *catalog, uint32_t object, const char *name,
			     const MxMethodRecord *method)
{
	/* Only pseudo objects have such functions, so one character tells them apart. */
	g_autofree char *key = g_strconcat(
		(char[]){ (char)('0' + MIN(object, MX_OBJECT_GENERATED + 1)), 0 }, name, NULL);
	uint32_t known = GPOINTER_TO_UINT(g_hash_table_lookup(catalog->by_name, key));

	if (known)
		return known;

	const char *kept = g_string_chunk_insert(catalog->strings, key);
	MxFunction function = {
		.names = { [MX_NAME_LONG] = kept + 1 },
		.object = object,
		.method = method ? g_memdup2(method, sizeof(*method)) : NULL,
	};

	return add_function(catalog, catalog->by_name, kept, &function);
}

uint32_t mx_function_of_method(MxCatalog *catalog, const MxMethodRecord *method)
{
	g_autofree char *name = mx_java_long_name(method);

	return intern_named(catalog, MX_OBJECT_JAVA, name, method);
}

uint32_t mx_function_of_python(MxCatalog *catalog, const MxMethodRecord *method,
			       const char *long_name)
{
	return intern_named(catalog, catalog->python_object, long_name, method);
}

uint32_t mx_function_of_name(MxCatalog *catalog, uint32_t object, const char *name)
{
	return intern_named(catalog, object, name, NULL);
}

static char *spell(const MxMethodRecord *method, MxNameForm form)
{
	if (method->runtime == MX_RUNTIME_CPYTHON)
		return form == MX_NAME_SHORT ? g_strdup(method->name) : mx_python_full_name(method);
	return form == MX_NAME_SHORT ? mx_java_short_name(method) : mx_java_mangled_name(method);
}

const char *mx_function_name(MxCatalog *catalog, uint32_t function, MxNameForm form)
{
	MxFunction *found = &g_array_index(catalog->functions, MxFunction, function);

	if (!found->names[form] && found->method) {
		g_autofree char *name = spell(found->method, form);

		found->names[form] = g_string_chunk_insert(catalog->strings, name);
	}
	return found->names[form] ?: found->names[MX_NAME_LONG];
}

const char *mx_function_source_file(const MxCatalog *catalog, uint32_t function)
{
	const MxFunction *found = mx_function(catalog, function);

	if (found->symbol)
		return mx_module_source_file(mx_object(catalog, found->object)->module,
					     found->symbol);
	return found->method ? found->method->file : "";
}
