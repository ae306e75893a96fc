/*
 * A name is a kind, scopes that each start with their length, a number, and the function's name:
 * __pyx_pw_3pkg_3mod_3Box_5fill. A def takes consecutive numbers in its scope for its body (pf),
 * its wrapper (pw) and, if it is a generator, the code that resumes it (gb). 0 is left out.
 */
#include "display/symbol/cython.h"

#include <stdbool.h>
#include <string.h>

#define MAX_NAME_BYTES 4096
#define MAX_SCOPES 32
#define LAMBDA "__pyx_lambda_funcdef_"
#define MODULE_BODY "__pyx_pymod_exec_"

typedef enum {
	KIND_WRAPPER,
	KIND_DEF,
	KIND_GENERATOR,
	KIND_CDEF,
	KIND_LAMBDA,
	KINDS,
} CythonKind;

static const char *const prefixes[KINDS] = {
	"__pyx_pw_", "__pyx_pf_", "__pyx_gb_", "__pyx_f_", LAMBDA,
};

struct MxCythonNames {
	char *module;
	GHashTable *known; /* Part by key() */
};

/* One reading of a name. */
typedef struct {
	CythonKind kind;
	char *scope; /* "pkg.mod.Box." */
	guint64 number;
	char *name;
} Part;

static void free_part(void *data)
{
	g_autofree Part *part = data;

	g_free(part->scope);
	g_free(part->name);
}

MxCythonNames *mx_cython_names_new(const char *file)
{
	MxCythonNames *names = g_new(MxCythonNames, 1);

	names->module = g_strdup_printf(".%.*s.", (int)strcspn(file, "."), file);
	names->known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_part);
	return names;
}

void mx_cython_names_free(MxCythonNames *names)
{
	if (!names)
		return;
	g_hash_table_unref(names->known);
	g_free(names->module);
	g_free(names);
}

static void add_reading(GPtrArray *readings, CythonKind kind, const char *scope, const char *rest)
{
	char *name;
	guint64 number = g_ascii_strtoull(rest, &name, 10);
	bool is_numbered = name != rest;

	if (g_str_has_prefix(name, LAMBDA))
		name += strlen(LAMBDA);
	/* fft_2d and mul_4x4 are likelier than functions d and x4 in scopes of those names. */
	if (!*name || (readings->len && is_numbered && strchr("dx", *name) &&
		       !name[1 + strspn(name + 1, G_CSET_DIGITS)]))
		return;
	if (kind == KIND_WRAPPER || kind == KIND_GENERATOR ? !is_numbered
							   : kind != KIND_DEF && is_numbered)
		return;

	Part part = { kind, g_strdup(scope), number, g_strndup(name, strcspn(name, ".")) };

	g_ptr_array_insert(readings, 0, g_memdup2(&part, sizeof(part)));
}

/* A number can't be told from a scope's length, so there may be several, the deepest first. */
static GPtrArray *read_name(const char *name)
{
	GPtrArray *readings = g_ptr_array_new_with_free_func(free_part);
	CythonKind kind = 0;

	if (g_str_has_prefix(name, "__pyx_fuse_"))
		name = strstr(name + 1, "__pyx_") ?: name;
	while (kind < KINDS && !g_str_has_prefix(name, prefixes[kind]))
		kind++;
	if (kind == KINDS || strlen(name) > MAX_NAME_BYTES)
		return readings;

	g_autoptr(GString) scope = g_string_new(NULL);
	const char *at = name + strlen(prefixes[kind]);

	if (kind == KIND_LAMBDA)
		add_reading(readings, kind, "", at);
	for (unsigned depth = 0; depth < MAX_SCOPES && g_ascii_isdigit(*at); depth++) {
		char *word;
		guint64 length = g_ascii_strtoull(at, &word, 10);

		if (length >= strlen(word) || word[length] != '_')
			break;
		g_string_append_printf(scope, "%.*s.", (int)length, word);
		at = word + length + 1;
		add_reading(readings, kind, scope->str, at);
	}
	return readings;
}

static char *key(CythonKind kind, const char *scope, guint64 number, const char *name)
{
	return g_strdup_printf("%d %s %" G_GUINT64_FORMAT " %s", kind, scope, number, name);
}

static void remember(MxCythonNames *names, char *under, const Part *part)
{
	Part copy = { part->kind, g_strdup(part->scope), part->number, g_strdup(part->name) };

	g_hash_table_insert(names->known, under, g_memdup2(&copy, sizeof(copy)));
}

void mx_cython_names_add(MxCythonNames *names, const char *name)
{
	g_autoptr(GPtrArray) readings = read_name(name);

	if (!readings->len)
		return;

	const Part *part = readings->pdata[0];

	remember(names,
		 key(part->kind, part->scope, part->number,
		     part->kind == KIND_CDEF ? part->name : ""),
		 part);
	if (part->kind == KIND_WRAPPER && g_str_has_prefix(part->name, "lambda"))
		remember(names, key(KIND_LAMBDA, "", 0, part->name), part);
}

static const Part *find(const MxCythonNames *names, CythonKind kind, const char *scope,
			guint64 number, const char *name)
{
	g_autofree char *wanted = key(kind, scope, number, name);

	return g_hash_table_lookup(names->known, wanted);
}

/* A wrapper's address is taken, so it has a symbol even where the body is inlined. */
static const Part *choose(const MxCythonNames *names, const GPtrArray *readings)
{
	for (guint i = 0; i < readings->len; i++) {
		const Part *part = readings->pdata[i];
		const Part *wrapper = find(names, KIND_WRAPPER, part->scope, part->number + 1, "");

		if (part->kind != KIND_DEF || (wrapper && g_str_equal(wrapper->name, part->name)))
			return part;
	}
	return readings->pdata[0];
}

static char *spell(const MxCythonNames *names, const Part *part, const char *suffix)
{
	bool is_wrapper = part->kind == KIND_WRAPPER;
	const char *name = part->name;

	if (part->kind == KIND_DEF) {
		is_wrapper = find(names, KIND_CDEF, part->scope, 0, name) ||
			     find(names, KIND_GENERATOR, part->scope, part->number + 2, "");
	} else if (part->kind == KIND_GENERATOR) {
		const Part *wrapper = find(names, KIND_WRAPPER, part->scope, part->number - 1, "");

		/* Python never calls a generator expression, so that has no wrapper. */
		name = wrapper ? wrapper->name : "genexpr";
	} else if (part->kind == KIND_LAMBDA) {
		part = find(names, KIND_LAMBDA, "", 0, name) ?: part;
	}
	return g_strconcat(part->scope, name, suffix, is_wrapper ? " (wrapper)" : "", NULL);
}

char *mx_cython_name(const MxCythonNames *names, const char *name, const char **own)
{
	g_autoptr(GPtrArray) readings = read_name(name);
	char *spelled = NULL;

	if (g_str_has_prefix(name, MODULE_BODY))
		spelled = g_strconcat(name + strlen(MODULE_BODY), ".<module>", NULL);
	else if (readings->len)
		spelled = spell(names, choose(names, readings), strchrnul(name, '.'));
	if (!spelled)
		return NULL;

	const char *module = strstr(spelled, names->module);

	if (module)
		*own = module + strlen(names->module);
	else
		*own = spelled +
		       g_str_has_prefix(spelled, names->module + 1) * strlen(names->module + 1);
	return spelled;
}
