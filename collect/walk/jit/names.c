#include "collect/walk/jit/names.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* `KIND:`, a mark for the tier, the function, a space and `FILE:LINE:COLUMN`. */
static char *tidy_v8(const char *name)
{
	static const char *const kinds[] = { "JS:",   "LazyCompile:", "Function:",
					     "Eval:", "Script:",      "InterpretedFunction:" };
	static const char *const wasm_tiers[] = { "-liftoff", "-turbofan" };
	size_t kind = 0;

	while (kind < G_N_ELEMENTS(kinds) && !g_str_has_prefix(name, kinds[kind]))
		kind++;
	if (kind == G_N_ELEMENTS(kinds))
		return NULL;
	name += strlen(kinds[kind]);
	name += strspn(name, "~^+*'");
	for (size_t i = 0; i < G_N_ELEMENTS(wasm_tiers); i++)
		if (g_str_has_suffix(name, wasm_tiers[i]))
			return g_strndup(name, strlen(name) - strlen(wasm_tiers[i]));
	return g_strconcat(*name == ' ' ? "(anonymous)" : "", name, NULL);
}

/* `RESULT [ASSEMBLY] TYPE::METHOD(PARAMETERS)`, and perhaps `[TIER]`. */
static char *tidy_dotnet(const char *name)
{
	const char *method = strstr(name, "::");
	const char *assembly = method ? g_strrstr_len(name, method - name, " [") : NULL;
	const char *end = method ? strrchr(method, ')') : NULL;
	const char *type = NULL;

	/* A generic type's arguments are in brackets too, but have no space after them. */
	if (assembly)
		type = g_strstr_len(assembly, method - assembly, "] ");
	if (!type || !end || (end[1] && end[1] != '['))
		return NULL;
	type += strlen("] ");
	return g_strndup(type, end + 1 - type);
}

/* Some versions number their stubs, as `stub<12> KIND<OWNER>`. */
static char *tidy_dotnet_stub(const char *name)
{
	const char *rest = g_str_has_prefix(name, "stub<") ? strstr(name, "> ") : NULL;

	return rest ? g_strconcat("stub", rest + 1, NULL) : NULL;
}

char *mx_jit_function_name(const char *name)
{
	return tidy_v8(name) ?: tidy_dotnet(name) ?: tidy_dotnet_stub(name) ?: g_strdup(name);
}
