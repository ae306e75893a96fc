#include "display/commands/object.h"

#include <inttypes.h>
#include <string.h>

#include "display/commands/subject.h"
#include "display/model/suggest.h"

/* The object is the profile's last. */
static uint32_t the_object(const MxCall *call)
{
	return call->analysis->profile->catalog->objects->len - 1;
}

static GArray *all_functions(const MxCall *call)
{
	MxCatalog *catalog = call->analysis->profile->catalog;
	g_autoptr(GPtrArray) symbols = g_ptr_array_new();
	GArray *functions = g_array_new(FALSE, FALSE, sizeof(uint32_t));

	mx_module_functions(mx_object(catalog, the_object(call))->module, symbols);
	for (guint i = 0; i < symbols->len; i++) {
		uint32_t function =
			mx_function_of_symbol(catalog, the_object(call), symbols->pdata[i]);

		g_array_append_val(functions, function);
	}
	return functions;
}

static int compare_names(const void *a, const void *b, void *context)
{
	const MxAnalysis *analysis = context;
	MxCatalog *catalog = analysis->profile->catalog;

	return strcmp(mx_function_name(catalog, *(const uint32_t *)a, analysis->name_form),
		      mx_function_name(catalog, *(const uint32_t *)b, analysis->name_form));
}

static MxTable *report_functions(MxCall *call, G_GNUC_UNUSED GError **error)
{
	static const MxColumn columns[] = {
		{ .key = "address", .heading = "Address" },
		{ .key = "size", .heading = "Size", .type = MX_COLUMN_INTEGER },
		{ .key = "name", .heading = "Name" },
	};
	MxCatalog *catalog = call->analysis->profile->catalog;
	g_autoptr(GArray) functions = all_functions(call);
	MxTable *table = mx_table_new(call->command->name, MX_LAYOUT_LIST);

	mx_table_set_title(table, "Functions sorted in lexicographic order");
	mx_table_add_preamble(table, "%s", "");
	mx_table_add_preamble(table, "Load Object: <%s>",
			      mx_object(catalog, the_object(call))->name);
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	g_array_sort_with_data(functions, compare_names, call->analysis);
	for (guint i = 0; i < functions->len; i++) {
		uint32_t function = g_array_index(functions, uint32_t, i);
		const MxSymbol *symbol = mx_function(catalog, function)->symbol;

		mx_table_add_row(table, NULL);
		mx_table_add_printf(table, "0x%016" PRIx64, symbol->address);
		mx_table_add_number(table, MIN(symbol->size, INT64_MAX));
		mx_table_add_text(table,
				  mx_function_name(catalog, function, call->analysis->name_form));
	}
	return table;
}

static bool choose(MxCall *call, MxSubject **subject, GError **error)
{
	const char *choice = call->arguments[1];
	guint count = (*subject)->functions->len;
	guint64 number;

	if (!choice || (*subject)->file)
		return true;
	if (!g_ascii_string_to_unsigned(choice, 10, 1, count, &number, NULL))
		return mx_call_fail(call, choice, error, "expected -1, or a number from 1 to %u",
				    count);

	g_autoptr(MxSubject) all = *subject;

	*subject = mx_subject_new();
	mx_subject_add(*subject, g_array_index(all->functions, uint32_t, number - 1));
	return true;
}

static MxSubject *find_subject(MxCall *call, GError **error)
{
	MxAnalysis *analysis = call->analysis;
	const char *name = call->arguments[0];
	g_autoptr(GArray) functions = all_functions(call);
	g_autoptr(MxSubject) subject = mx_subject_new();
	MxSuggestions suggestions = { .word = name };

	for (guint i = 0; i < functions->len; i++) {
		uint32_t function = g_array_index(functions, uint32_t, i);

		if (g_str_equal(name, "all") || mx_analysis_is_called(analysis, function, name))
			mx_subject_add(subject, function);
		mx_suggestions_offer(&suggestions, mx_function_name(analysis->profile->catalog,
								    function, MX_NAME_SHORT));
	}
	subject->file = subject->functions->len ? NULL : name;
	for (guint i = 0; subject->file && i < functions->len; i++) {
		MxPlace place =
			mx_declaration_place(analysis, g_array_index(functions, uint32_t, i));

		if (mx_subject_has_place(subject, &place))
			mx_subject_add(subject, place.function);
	}
	if (subject->functions->len)
		return choose(call, &subject, error) ? g_steal_pointer(&subject) : NULL;
	mx_call_fail(call, name, error, "the object has no function or source file called '%s'",
		     name);
	mx_suggestions_append(&suggestions, error);
	return NULL;
}

static MxTable *report_code(MxCall *call, GError **error)
{
	g_autoptr(MxSubject) subject = find_subject(call, error);

	if (!subject)
		return NULL;
	return g_str_equal(call->command->name, "source")
		       ? mx_annotate_source(call, subject, error)
		       : mx_annotate_instructions(call, subject, error);
}

static const MxCommand commands[] = {
	{ .name = "functions", .flags = MX_COMMAND_STANDALONE, .report = report_functions },
	{ .name = "source", .flags = MX_COMMAND_STANDALONE, .report = report_code },
	{ .name = "disasm", .flags = MX_COMMAND_STANDALONE, .report = report_code },
};

const MxCommand *mx_object_command(const MxCommand *command)
{
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
		if (g_str_equal(commands[i].name, command->name))
			return &commands[i];
	return NULL;
}
