#include <glib.h>

#include "display/symbol/demangle.h"
#include "display/symbol/linkname.h"

static void test_suffixes(void)
{
	static const struct {
		const char *name, *function;
		bool is_piece;
	} cases[] = {
		{ "f", "f", false },
		{ "f@@GLIBC_2.2.5", "f", false },
		{ "f.cold", "f", true },
		{ "f.cold.3", "f", true },
		{ "f.part.0.isra.12.constprop.1.cold", "f", true },
		{ "f.lto_priv.0", "f", false },
		{ "f.lto_priv.0.cold", "f", true },
		{ "f.__uniq.1234.llvm.987654321", "f", false },
		{ "f.__uniq.1234.__part.7", "f", true },
		{ "f.eh", "f", true },
		{ "f.argprom.argelim", "f", true },
		{ "_Z1fv.resume", "_Z1fv", true },
		{ "list.destroy", "list.destroy", false },
		{ "main._omp_fn.0", "main._omp_fn.0", false },
		{ "strings.part", "strings.part", false },
		{ "_ZN8a..cold..b17h0123456789abcdefE", "_ZN8a..cold..b17h0123456789abcdefE",
		  false },
		{ ".cold", ".cold", false },
		{ "", "", false },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		MxLinkName parsed = mx_link_name_parse(cases[i].name);
		g_autofree char *function = g_strndup(cases[i].name, parsed.length);

		g_assert_cmpstr(function, ==, cases[i].function);
		g_assert_cmpint(parsed.is_piece, ==, cases[i].is_piece);
	}
}

static void test_uniqueness(void)
{
	g_assert_true(mx_link_name_is_unique("_ZN2ns1fEv"));
	g_assert_true(mx_link_name_is_unique("_ZN99999999999999999999999x"));
	g_assert_true(mx_link_name_is_unique("_RNvCs1234_5crate1f"));
	g_assert_false(mx_link_name_is_unique("f"));
	g_assert_false(mx_link_name_is_unique("_ZL1fv"));
	g_assert_false(mx_link_name_is_unique("_ZN2nsL1fEv"));
	g_assert_false(mx_link_name_is_unique("_ZN12_GLOBAL__N_11fEv"));
}

static void check_demangled(const char *name, const char *with, const char *without)
{
	g_autofree char *long_name = mx_demangle(name, true);
	g_autofree char *short_name = mx_demangle(name, false);

	g_assert_cmpstr(long_name, ==, with);
	g_assert_cmpstr(short_name, ==, without);
}

static void test_demangling(void)
{
	check_demangled("_ZNK2ns1A3getEPKci", "ns::A::get(char const*, int) const", "ns::A::get");
	check_demangled("_Z5twiceIdET_S0_", "twice<double>(double)", "twice<double>");
	check_demangled("_ZN4core3ptr13drop$LT$T$GT$17h9f8e7d6c5b4a3210E", "core::ptr::drop<T>",
			"core::ptr::drop<T>");
	check_demangled("_RNvNtCs1234_5crate6module3run", "crate::module::run",
			"crate::module::run");
	check_demangled("main", NULL, NULL);
	check_demangled("_Zoo", "operator||", "operator||");
	check_demangled("_ZN3ns", NULL, NULL);
}

static void test_long_name(void)
{
	g_autofree char *identifier = g_strnfill(3000, 'x');
	g_autofree char *name = g_strconcat("_Z3000", identifier, "v", NULL);
	g_autofree char *expected = g_strconcat(identifier, "()", NULL);

	check_demangled(name, expected, identifier);
}

/* Each parameter is a template of two copies of the one before it. */
static void append_doubling(GString *name)
{
	g_string_append(name, "1AIiiE");
	for (const char *digit = G_CSET_DIGITS "ABCDEFGHIJKLMNOPQRSTUVW"; *digit; digit++)
		g_string_append_printf(name, "S_IS%c_S%c_E", *digit, *digit);
}

static void test_hostile_names(void)
{
	g_autoptr(GString) doubling = g_string_new("_Z1f");

	append_doubling(doubling);
	g_assert_null(mx_demangle(doubling->str, true));
	for (size_t depth = 4000; depth <= 400000; depth *= 10) {
		g_autofree char *pointers = g_strnfill(depth, 'P');
		g_autofree char *cpp = g_strconcat("_Z1f", pointers, "i", NULL);
		g_autofree char *rust = g_strconcat("_RINvC1a1f", pointers, "hE", NULL);

		g_assert_null(mx_demangle(cpp, true));
		g_assert_null(mx_demangle(rust, true));
	}
	g_assert_null(mx_demangle("_RNvB_1a", true));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/link-name/suffixes", test_suffixes);
	g_test_add_func("/link-name/uniqueness", test_uniqueness);
	g_test_add_func("/demangle/languages", test_demangling);
	g_test_add_func("/demangle/long", test_long_name);
	g_test_add_func("/demangle/hostile", test_hostile_names);
	return g_test_run();
}
