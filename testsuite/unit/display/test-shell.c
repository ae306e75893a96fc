#include "display/commands/statement.h"
#include "display/shell/complete.h"
#include "display/shell/progress.h"

static void test_prefixes(void)
{
	const MxCommand lines = { .name = "lines" };
	const MxCommand links = { .name = "links" };
	const MxCommand limit = { .name = "limit" };
	const MxCommand *const commands[] = { &lines, &links, &limit, NULL };
	g_autoptr(GError) error = NULL;

	g_assert_true(mx_command_find(commands, "LIM", NULL) == &limit);
	g_assert_true(mx_command_find(commands, "line", NULL) == &lines);
	g_assert_null(mx_command_find(commands, "", NULL));
	g_assert_null(mx_command_find(commands, "li", &error));
	g_assert_cmpstr(error->message, ==, "'li' could mean lines, links, limit");
}

static void test_descriptors(void)
{
	g_assert_nonnull(mx_commands[0]->section);
	for (const MxCommand *const *each = mx_commands; *each; each++) {
		const MxCommand *command = *each;
		MxArity arity = mx_command_arity(command);

		g_assert_true(mx_command_find(mx_commands, command->name, NULL) == command);
		g_assert_true(!command->report != !command->run);
		g_assert_cmpuint(arity.required + arity.optional, <=, MX_MAX_ARGUMENTS);
		g_assert_nonnull(command->help);
	}
}

static void test_arity(void)
{
	static const struct {
		const char *usage;
		unsigned required, optional;
	} cases[] = {
		{ NULL, 0, 0 },
		{ "FUNCTION [N]", 1, 1 },
		{ "[-]METRIC|delta", 1, 0 },
		{ "DIRECTORY[:DIRECTORY]...", 1, 0 },
		{ "[PART|series [NAMES] [STEP]]", 0, 3 },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		MxArity arity = mx_command_arity(&(MxCommand){ .usage = cases[i].usage });

		g_assert_cmpuint(arity.required, ==, cases[i].required);
		g_assert_cmpuint(arity.optional, ==, cases[i].optional);
	}
}

static void test_arguments(void)
{
	static const char *const cases[][3] = {
		{ "\tLIMIT\t5  # five", "5", NULL },
		{ "filters FNAME(\"a #b\") IN STACK # why", "FNAME(\"a #b\") IN STACK", NULL },
		{ "filters \"FNAME(\\\"a\\.b\\\") IN STACK\"", "FNAME(\"a\\.b\") IN STACK", NULL },
		{ "fsingle A.b(int, int)", "A.b(int, int)", NULL },
		{ "fsingle A.b(int, int) 2", "A.b(int, int)", "2" },
		{ "fsingle 'a 1' 2", "a 1", "2" },
		{ "fsingle log2", "log2", NULL },
		{ "outfile it's here#1.txt", "it's here#1.txt", NULL },
		{ "foreach 1s 'fsingle \"a b\"'", "1s", "fsingle \"a b\"" },
		{ "foreach thread foreach second functions", "thread", "foreach second functions" },
		{ "printmode '#'", "#", NULL },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_auto(MxStatement) statement = { 0 };

		g_assert_true(mx_statement_parse(&statement, cases[i][0], NULL));
		g_assert_cmpstr(statement.arguments[0], ==, cases[i][1]);
		g_assert_cmpstr(statement.arguments[1], ==, cases[i][2]);
	}
}

static void test_faults(void)
{
	/* A line, and what is left of it from the fault on. */
	static const char *const cases[][2] = {
		{ "  nothing 1", "nothing 1" },
		{ "limit 1 2", "2" },
		{ "limit # none", " # none" },
		{ "sort 'name", "'name" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_auto(MxStatement) statement = { 0 };

		g_assert_false(mx_statement_parse(&statement, cases[i][0], NULL));
		g_assert_cmpstr(statement.text + statement.fault, ==, cases[i][1]);
	}
}

static void test_blame_after_escapes(void)
{
	g_auto(MxStatement) statement = { 0 };

	g_assert_true(mx_statement_parse(&statement, "filters \"\\\"a\\\" here\"", NULL));
	mx_statement_blame(&statement, strstr(statement.arguments[0], "here"));
	g_assert_cmpstr(statement.text + statement.fault, ==, "here\"");
}

static void test_completion(void)
{
	static const char *const cases[][2] = {
		{ "thread_", "thread_list thread_select" },
		{ "viewmode E", "expert" },
		{ "foreach th", "thread" },
		{ "foreach second 'callt", "calltree" },
		{ "help vi", "viewmode" },
		{ "filters 1&&(tst", "1&&(TSTAMP" },
		{ "limit f", "" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		const char *line = cases[i][0], *start = line + strlen(line);

		while (start > line && !strchr(" '", start[-1]))
			start--;

		g_autoptr(GPtrArray) matches = mx_complete(NULL, line, start - line);

		g_ptr_array_add(matches, NULL);

		g_autofree char *joined = g_strjoinv(" ", (char **)matches->pdata);

		g_assert_cmpstr(joined, ==, cases[i][1]);
	}
	g_assert_null(mx_complete(NULL, "export folded a", strlen("export folded ")));
}

static void test_progress(void)
{
	g_autofree char *shown = NULL;
	size_t size;
	MxProgress progress = { open_memstream(&shown, &size), 50, 2, INT64_MAX, false };
	MxExperiment experiment = { .number = 2, .path = "\033a.er", .samples_read = 5 };

	experiment.finished = true;
	experiment.end.samples = 10;
	mx_progress_show(&experiment, &progress);
	mx_progress_show(NULL, &progress);
	progress.due = 1;
	mx_progress_show(&experiment, &progress);
	mx_progress_show(NULL, &progress);
	fclose(progress.terminal);
	g_assert_cmpstr(shown, ==,
			"\r\033[KLoading [##################      ]  75% \\x1ba.er,\r\033[K");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/shell/prefixes", test_prefixes);
	g_test_add_func("/shell/descriptors", test_descriptors);
	g_test_add_func("/shell/arity", test_arity);
	g_test_add_func("/shell/arguments", test_arguments);
	g_test_add_func("/shell/faults", test_faults);
	g_test_add_func("/shell/blame-after-escapes", test_blame_after_escapes);
	g_test_add_func("/shell/completion", test_completion);
	g_test_add_func("/shell/progress", test_progress);
	return g_test_run();
}
