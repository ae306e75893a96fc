/* The input is a name, as a compiler or a runtime would spell it. */
#include "collect/walk/jit/names.h"
#include "common/base/text.h"
#include "display/symbol/cython.h"
#include "display/symbol/java.h"
#include "display/symbol/linkname.h"
#include "testsuite/fuzz/target.h"

static void run(G_GNUC_UNUSED void *state, MxCursor input)
{
	g_autofree char *name = mx_fuzz_text(input);
	g_autofree char *printable = mx_text_printable(name);
	g_autoptr(MxCythonNames) module =
		mx_cython_names_new("matrix.cpython-311-x86_64-linux-gnu.so");
	MxMethodRecord method = { .holder = name, .name = name, .signature = name, .file = name };
	const char *own;

	g_assert_true(g_utf8_validate(printable, -1, NULL) && !strpbrk(printable, "\n\r\033"));
	g_assert_cmpuint(mx_link_name_parse(name).length, <=, strlen(name));
	mx_cython_names_add(module, name);
	g_free(mx_cython_name(module, name, &own));
	g_free(mx_java_short_name(&method));
	g_free(mx_java_long_name(&method));
	g_free(mx_java_mangled_name(&method));
	g_free(mx_jit_function_name(name));
}

const MxFuzzTarget mx_fuzz_names = { "names", NULL, run };
