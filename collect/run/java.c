#include "collect/run/java.h"

#include "common/base/error.h"

bool mx_java_add_options(GPtrArray *options, const char *text, GError **error)
{
	g_autofree char **words = NULL;

	if (!g_shell_parse_argv(text, NULL, &words, error))
		return false;
	for (char **word = words; *word; word++)
		g_ptr_array_add(options, *word);
	return true;
}

static char *find_java(const char *given)
{
	const char *java = given ?: getenv("JAVA_HOME");

	if (java && g_file_test(java, G_FILE_TEST_IS_DIR))
		return g_build_filename(java, "bin", "java", NULL);
	return g_strdup(given ?: "java");
}

char **mx_java_command(char **command, const char *java, const GPtrArray *options, GError **error)
{
	g_autofree char *name = g_path_get_basename(command[0]);
	g_autofree char *directory = g_path_get_dirname(command[0]);
	bool is_jar = g_str_has_suffix(name, ".jar"), is_class = g_str_has_suffix(name, ".class");
	bool is_java = !strcmp(name, "java");

	if (!is_jar && !is_class && !is_java && (java || options->len)) {
		mx_fail(error, MX_ERROR_USAGE,
			"-J and -j JAVA need java, a .jar or a .class as the program, not %s",
			name);
		return NULL;
	}
	g_autofree char *program =
		is_jar || is_class || java ? find_java(java) : g_strdup(command[0]);
	g_autoptr(GStrvBuilder) words = g_strv_builder_new();

	g_strv_builder_add(words, program);
	for (guint i = 0; i < options->len; i++)
		g_strv_builder_add(words, options->pdata[i]);
	if (is_jar)
		g_strv_builder_add_many(words, "-jar", command[0], NULL);
	if (is_class) {
		*strrchr(name, '.') = '\0';
		g_strv_builder_add_many(words, "-cp", directory, name, NULL);
	}
	g_strv_builder_addv(words, (const char **)command + 1);
	return g_strv_builder_end(words);
}

/* Before JDK 9 the classes are in rt.jar. */
bool mx_java_check_logging(char **command, const char *java, GError **error)
{
	g_autofree char *name = g_path_get_basename(command[0]);
	g_autofree char *found = g_find_program_in_path(command[0]);
	g_autofree char *path = found ? realpath(found, NULL) : NULL;
	g_autofree char *bin = g_path_get_dirname(path ?: "");
	g_autofree char *in_jre = g_build_filename(bin, "../lib/rt.jar", NULL);
	g_autofree char *in_jdk = g_build_filename(bin, "../jre/lib/rt.jar", NULL);

	if (!java && !g_str_equal(name, "java"))
		return mx_fail(error, MX_ERROR_USAGE,
			       "-j inlining needs java, a .jar or a .class as the program, not %s",
			       name);
	return !path ||
	       !(g_file_test(in_jre, G_FILE_TEST_EXISTS) ||
		 g_file_test(in_jdk, G_FILE_TEST_EXISTS)) ||
	       mx_fail(error, MX_ERROR_UNSUPPORTED,
		       "-j inlining needs JDK 9 or later; without it, mx infers the reasons");
}
