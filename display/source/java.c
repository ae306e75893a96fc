#include "display/source/java.h"

#include <string.h>

/* As in build/classes/java/main, and in jre/lib/amd64/server/libjvm.so. */
#define MAX_LEVELS_UP 5
#define MAX_ROOTS 100000

typedef struct {
	GPtrArray *list;
	GHashTable *known;
} Roots;

static void add_root(Roots *roots, const char *directory, const char *name)
{
	g_autofree char *path = g_build_filename(directory, name, NULL);

	if (roots->list->len < MAX_ROOTS && !g_hash_table_contains(roots->known, path)) {
		g_hash_table_add(roots->known, path);
		g_ptr_array_add(roots->list, g_steal_pointer(&path));
	}
}

static void add_above(Roots *roots, const char *path, const char *const *names)
{
	g_autofree char *directory = g_strdup(path);

	for (unsigned level = 0; level <= MAX_LEVELS_UP; level++) {
		char *parent = g_path_get_dirname(directory);

		for (const char *const *name = names; *name; name++)
			add_root(roots, directory, *name);
		g_free(directory);
		directory = parent;
	}
}

static void add_class_root(Roots *roots, const char *path)
{
	static const char *const layouts[] = {
		"src/main/java", "src/test/java", "src/main/kotlin", "src/main/scala", "src", NULL,
	};

	if (g_str_has_suffix(path, ".jar")) {
		g_autofree char *sources = g_strdup_printf(
			"%.*s-sources.jar", (int)(strlen(path) - strlen(".jar")), path);

		add_root(roots, sources, NULL);
	}
	add_root(roots, path, NULL);
	add_above(roots, path, layouts);
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

static void add_jars(Roots *roots, const char *directory)
{
	g_autoptr(GDir) entries = g_dir_open(directory, 0, NULL);
	g_autoptr(GPtrArray) jars = g_ptr_array_new_with_free_func(g_free);

	for (const char *name; entries && (name = g_dir_read_name(entries));)
		if (g_str_has_suffix(name, ".jar"))
			g_ptr_array_add(jars, g_build_filename(directory, name, NULL));
	g_ptr_array_sort(jars, compare_names);
	for (guint i = 0; i < jars->len; i++)
		add_class_root(roots, jars->pdata[i]);
}

static void add_class_path(Roots *roots, const char *list, const char *working, bool of_modules)
{
	g_auto(GStrv) entries = g_strsplit(list, ":", MAX_ROOTS);

	for (char **entry = entries; *entry; entry++) {
		g_autofree char *path = g_canonicalize_filename(*entry, working);
		g_autofree char *directory = g_path_get_dirname(path);

		if (g_str_has_suffix(path, "/*"))
			add_jars(roots, directory);
		else
			add_class_root(roots, g_str_has_suffix(path, ".java") ? directory : path);
		if (of_modules)
			add_jars(roots, path);
	}
}

static void add_command(Roots *roots, char *const *command, const char *working)
{
	static const char *const class_options[] = {
		"-cp", "-classpath", "--class-path", "-jar", "-Djava.class.path", NULL,
	};
	static const char *const module_options[] = { "-p", "--module-path", NULL };

	for (char *const *word = command; word && *word; word++) {
		const char *equals = strchrnul(*word, '=');
		g_autofree char *option = g_strndup(*word, equals - *word);
		const char *value = *equals ? equals + 1 : word[1];
		bool of_modules = g_strv_contains(module_options, option);

		if (value && (of_modules || g_strv_contains(class_options, option)))
			add_class_path(roots, value, working, of_modules);
		else if (g_str_has_suffix(*word, ".java"))
			add_class_path(roots, *word, working, false);
	}
	add_class_root(roots, working);
}

GPtrArray *mx_java_source_roots(const MxProfile *profile, const MxOwn *own)
{
	g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
	Roots roots = { g_ptr_array_new_with_free_func(g_free), known };

	for (guint i = 0; i < profile->processes->len; i++) {
		const MxProcess *process = profile->processes->pdata[i];
		const char *working = process->experiment->manifest->directory;

		if (process->is_jvm && mx_own_has(own, process->experiment->directory))
			add_command(&roots, process->info.command,
				    g_path_is_absolute(working) ? working : "/");
	}
	for (guint i = 0; i < profile->catalog->objects->len; i++) {
		const MxObject *object = mx_object(profile->catalog, i);

		if (object->runtime == MX_RUNTIME_HOTSPOT && mx_own_has(own, object->experiment))
			add_above(&roots, object->path, (const char *const[]){ "src.zip", NULL });
	}
	return roots.list;
}

bool mx_java_declares_package(char *const *lines, uint32_t count, const char *file)
{
	g_autofree char *package = g_strdelimit(g_path_get_dirname(file), "/", '.');

	for (uint32_t i = 0; i < count; i++) {
		const char *at = lines[i] + strspn(lines[i], " \t");

		if (!g_str_has_prefix(at, "package") || !g_ascii_isspace(at[strlen("package")]))
			continue;
		at += strlen("package");
		at += strspn(at, " \t");
		if (g_str_has_prefix(at, package) && strchr("; \t", at[strlen(package)]))
			return true;
	}
	return false;
}
