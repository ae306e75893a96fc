#include "display/model/system.h"

#include <string.h>

static const char *const library_directories[] = {
	"/lib/",       "/lib32/",     "/lib64/",       "/usr/lib/",
	"/usr/lib32/", "/usr/lib64/", "/usr/libexec/", NULL,
};

static const char *const header_directories[] = {
	"/usr/include/", "/usr/lib/", "/usr/lib64/", "/rustc/", NULL,
};

static const char *const jdk_packages[] = { "java/", "javax/", "jdk/", "sun/", "com/sun/", NULL };

static bool starts_with_any(const char *text, const char *const *prefixes)
{
	for (; *prefixes; prefixes++)
		if (g_str_has_prefix(text, *prefixes))
			return true;
	return false;
}

static bool is_in_python_library(const char *path)
{
	return strstr(path, "/lib/python3") || strstr(path, "/lib64/python3") ||
	       strstr(path, "/site-packages/") || strstr(path, "/dist-packages/");
}

/* A program that has Python linked into it is the user's. */
static bool is_runtime(const MxObject *object)
{
	return object->runtime == MX_RUNTIME_CPYTHON ? strstr(object->name, "python") != NULL
						     : object->runtime != MX_RUNTIME_NONE;
}

/* Adds the directories in which @runtime was installed, such as those of a JDK under /opt. */
static void add_home(const MxObject *runtime, GPtrArray *directories)
{
	const char *end = g_strrstr(runtime->path, "/lib/") ?: g_strrstr(runtime->path, "/bin/");

	if (!end)
		return;

	int length = (int)(end - runtime->path);

	g_ptr_array_add(directories, g_strdup_printf("%.*s/lib/", length, runtime->path));
	if (runtime->runtime == MX_RUNTIME_HOTSPOT)
		g_ptr_array_add(directories, g_strdup_printf("%.*s/bin/", length, runtime->path));
	else
		g_ptr_array_add(directories,
				g_strdup_printf("%.*s/bin/python", length, runtime->path));
}

bool *mx_system_objects(const MxCatalog *catalog)
{
	g_autoptr(GPtrArray) homes = g_ptr_array_new_null_terminated(1, g_free, TRUE);
	bool *found = g_new(bool, catalog->objects->len);

	for (guint i = 0; i < catalog->objects->len; i++)
		if (is_runtime(mx_object(catalog, i)))
			add_home(mx_object(catalog, i), homes);
	for (guint i = 0; i < catalog->objects->len; i++) {
		const MxObject *object = mx_object(catalog, i);

		found[i] = i == MX_OBJECT_KERNEL || is_runtime(object) ||
			   g_str_equal(object->path, "[vdso]") ||
			   starts_with_any(object->path, library_directories) ||
			   starts_with_any(object->path, (const char *const *)homes->pdata) ||
			   is_in_python_library(object->path);
	}
	return found;
}

static bool is_system_method(const MxMethodRecord *method)
{
	if (method->runtime == MX_RUNTIME_CPYTHON)
		return is_in_python_library(method->file) ||
		       g_str_has_prefix(method->file, "<frozen ");
	return starts_with_any(method->holder, jdk_packages);
}

/* Compilers name their headers as in /usr/bin/../lib/gcc/x86_64-linux-gnu/12/../../include. */
static bool is_from_system_header(const MxCatalog *catalog, uint32_t function)
{
	g_autofree char *path =
		g_canonicalize_filename(mx_function_source_file(catalog, function), "/");

	return starts_with_any(path, header_directories);
}

bool mx_is_system_function(const MxProfile *profile, const MxFrame *frame, uint32_t function)
{
	const MxFunction *found = mx_function(profile->catalog, function);

	if (found->method)
		return is_system_method(found->method);
	if (found->symbol)
		return g_str_has_suffix(found->symbol->mangled, "@plt") ||
		       is_from_system_header(profile->catalog, function);
	if (frame->type != MX_FRAME_GENERATED)
		return false;

	MxCodeType type = mx_code(profile->recorded, frame->owner)->type;

	return type == MX_CODE_STUB || type == MX_CODE_INTERPRETER;
}
