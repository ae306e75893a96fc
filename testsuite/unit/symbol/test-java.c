#include <glib.h>

#include "display/symbol/java.h"

static void check(char *(*spell)(const MxMethodRecord *), const char *holder, const char *signature,
		  const char *expected)
{
	g_autofree char *name =
		spell(&(MxMethodRecord){ .holder = holder, .name = "m", .signature = signature });

	g_assert_cmpstr(name, ==, expected);
}

static void test_forms(void)
{
	const char *holder = "java/util/Map$Entry", *signature = "(Ljava/lang/Object;[I)V";

	check(mx_java_short_name, holder, signature, "java.util.Map$Entry.m");
	check(mx_java_long_name, holder, signature,
	      "java.util.Map$Entry.m(java.lang.Object, int[])");
	check(mx_java_mangled_name, holder, signature,
	      "java.util.Map$Entry.m(Ljava/lang/Object;[I)V");
}

static void test_parameters(void)
{
	check(mx_java_long_name, "A", "()V", "A.m()");
	check(mx_java_long_name, "A", "(BCDFIJSZ)J",
	      "A.m(byte, char, double, float, int, long, short, boolean)");
	check(mx_java_long_name, "A", "([[[La/B;[[D)[I", "A.m(a.B[][][], double[][])");
	check(mx_java_long_name, "A", "(La)b;I)V", "A.m(a)b, int)");
}

static void test_malformed(void)
{
	const char *signatures[] = { "", "(", "(I", "([", "([)V", "(La/B", "(Q)V", "(V)V", "I)V" };

	for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++) {
		g_autofree char *expected = g_strconcat("A.m", signatures[i], NULL);

		check(mx_java_long_name, "A", signatures[i], expected);
	}
	check(mx_java_long_name, "", "()V", "m()");
}

static void test_hidden_classes(void)
{
	const char *lambdas[] = {
		"p/Foo$$Lambda$14+0x0000000800c03000",
		"p/Foo$$Lambda+0x00007f3b4c001a00",
		"p/Foo$$Lambda$7/0x0000000800060840",
		"p/Foo$$Lambda$1/1234567",
		"p/Foo$$Lambda$3",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(lambdas); i++)
		check(mx_java_short_name, lambdas[i], "", "p.Foo$$Lambda.m");
	check(mx_java_short_name, "java/lang/invoke/LambdaForm$MH+0x0000000800c00400", "",
	      "java.lang.invoke.LambdaForm$MH.m");
	check(mx_java_short_name, "p/Foo$1", "", "p.Foo$1.m");
	check(mx_java_short_name, "p/Foo$1$$Lambda$2+0x1f", "", "p.Foo$1$$Lambda.m");
	check(mx_java_short_name, "p/v2/Ace", "", "p.v2.Ace.m");
}

static void test_modified_utf8(void)
{
	check(mx_java_short_name, "Класс", "", "Класс.m");
	check(mx_java_short_name, "a\xed\xa0\xbd\xed\xb8\x80z", "", "a\U0001F600z.m");
	check(mx_java_short_name, "a\xed\xa0\xbdz\xed\xb8\x80", "", "a\uFFFDz\uFFFD.m");
	check(mx_java_short_name, "a\xc0\x80z", "", "a\\0z.m");
	check(mx_java_mangled_name, "A", "\xed\xa0", "A.m\xed\xa0");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/java/forms", test_forms);
	g_test_add_func("/java/parameters", test_parameters);
	g_test_add_func("/java/malformed", test_malformed);
	g_test_add_func("/java/hidden-classes", test_hidden_classes);
	g_test_add_func("/java/modified-utf8", test_modified_utf8);
	return g_test_run();
}
