#include "display/symbol/cython.h"

static const struct {
	const char *name, *whole, *own;
} cases[] = {
	{ "__pyx_f_1p_3mod_3Box_fill", "p.mod.Box.fill", "Box.fill" },
	{ "__pyx_f_3mod_fill._omp_fn.0", "mod.fill._omp_fn.0", "fill._omp_fn.0" },
	{ "__pyx_fuse_1_0__pyx_f_3mod_add", "mod.add", "add" },
	/* Both bodies could be read as a scope of four letters and a function. */
	{ "__pyx_pw_3mod_5calc_sum", "mod.calc_sum (wrapper)", "calc_sum (wrapper)" },
	{ "__pyx_pf_3mod_4calc_sum", "mod.calc_sum", "calc_sum" },
	{ "__pyx_pw_3mod_4Grid_1sum", "mod.Grid.sum (wrapper)", "Grid.sum (wrapper)" },
	{ "__pyx_pf_3mod_4Grid_sum", "mod.Grid.sum", "Grid.sum" },
	{ "__pyx_pw_3mod_3fft_2d", "mod.fft_2d (wrapper)", "fft_2d (wrapper)" },
	{ "__pyx_pf_3mod_6walk", "mod.walk (wrapper)", "walk (wrapper)" },
	{ "__pyx_pw_3mod_7walk", "mod.walk (wrapper)", "walk (wrapper)" },
	{ "__pyx_gb_3mod_8generator1", "mod.walk", "walk" },
	{ "__pyx_gb_3mod_4walk_2generator2", "mod.walk.genexpr", "walk.genexpr" },
	/* As Cython 3 spells a lambda. */
	{ "__pyx_pw_3mod_4walk_3__pyx_lambda_funcdef_lambda1", "mod.walk.lambda1 (wrapper)",
	  "walk.lambda1 (wrapper)" },
	{ "__pyx_lambda_funcdef_lambda1", "mod.walk.lambda1", "walk.lambda1" },
	{ "__pyx_tp_new_3mod_Box", NULL, NULL },
	{ "__pyx_f_", NULL, NULL },
	{ "__pyx_f_3mod_", NULL, NULL },
	{ "__pyx_pf_99999999999999999999999mod_f", NULL, NULL },
};

static void test_names(void)
{
	g_autoptr(MxCythonNames) names = mx_cython_names_new("mod.cpython-311-x86_64-linux-gnu.so");

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		mx_cython_names_add(names, cases[i].name);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		const char *own = NULL;
		g_autofree char *whole = mx_cython_name(names, cases[i].name, &own);

		g_assert_cmpstr(whole, ==, cases[i].whole);
		g_assert_cmpstr(own, ==, cases[i].own);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/cython/names", test_names);
	return g_test_run();
}
