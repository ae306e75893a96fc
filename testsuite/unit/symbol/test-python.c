#include "display/symbol/python.h"

static void test_long_names(void)
{
	static const char *const cases[][4] = {
		{ "main", "/a/x.py", "1", "main (x.py)" },
		{ "main", "/a/x.py", "1", "main (x.py)" },
		{ "other", "/b/x.py", "1", "other (x.py)" },
		{ "run", "/a/pkg/util.py", "3", "run (a/pkg/util.py)" },
		{ "run", "/b/pkg/util.py", "3", "run (b/pkg/util.py:3)" },
		{ "run", "/b/pkg/util.py", "9", "run (b/pkg/util.py:9)" },
		{ "run", "/b/lib/util.py", "3", "run (lib/util.py)" },
		{ "run", "util.py", "3", "run (util.py)" },
		{ "<module>", "<frozen os>", "1", "<module> (<frozen os>)" },
		{ "odd", "", "1", "odd ()" },
		{ "odd", "/", "1", "odd (/)" },
		{ "odd", "/x/", "1", "odd (x/)" },
	};
	MxMethodRecord records[G_N_ELEMENTS(cases)];
	g_autoptr(GPtrArray) methods = g_ptr_array_new();

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		records[i] = (MxMethodRecord){ .name = cases[i][0],
					       .file = cases[i][1],
					       .signature = cases[i][2] };
		g_ptr_array_add(methods, &records[i]);
	}

	g_autoptr(GPtrArray) names = mx_python_long_names(methods);

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		g_assert_cmpstr(names->pdata[i], ==, cases[i][3]);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/python/long-names", test_long_names);
	return g_test_run();
}
