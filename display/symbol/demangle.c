#include "display/symbol/demangle.h"

#include <glib.h>
#include <libiberty/demangle.h>
#include <setjmp.h>
#include <string.h>

#include "display/symbol/linkname.h"

/* The C++ demangler needs stack in proportion to its input. */
#define MAX_MANGLED_BYTES 4096
/* Back references let a short name stand for an exponentially long one. */
#define MAX_DEMANGLED_BYTES 65536

typedef int (*Demangler)(const char *name, int options, demangle_callbackref write, void *output);

typedef struct {
	GString *text;
	jmp_buf too_long;
} Output;

static void append(const char *text, size_t length, void *context)
{
	Output *output = context;

	/* libiberty has no other way to stop; these entry points keep their state on the stack. */
	if (output->text->len + length > MAX_DEMANGLED_BYTES)
		longjmp(output->too_long, 1);
	g_string_append_len(output->text, text, (gssize)length);
}

static bool run(Demangler demangler, const char *name, int options, GString *text)
{
	Output output = { .text = g_string_truncate(text, 0) };

	if (setjmp(output.too_long))
		return false;
	return demangler(name, options, append, &output) && text->len;
}

char *mx_demangle(const char *name, bool with_parameters)
{
	if (!mx_link_name_is_mangled(name) || strlen(name) > MAX_MANGLED_BYTES)
		return NULL;

	/* libiberty's own limit refuses names over 1 KiB, which templates often pass. */
	int options = DMGL_ANSI | DMGL_RET_DROP | DMGL_NO_RECURSE_LIMIT |
		      (with_parameters ? DMGL_PARAMS : 0);
	GString *text = g_string_new(NULL);
	/* Rust goes first, because its legacy names are also valid C++. */
	bool demangled = run(rust_demangle_callback, name, DMGL_NO_OPTS, text) ||
			 run(cplus_demangle_v3_callback, name, options, text);

	return g_string_free(text, !demangled);
}
