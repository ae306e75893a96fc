#include "display/commands/object.h"

#include <inttypes.h>
#include <string.h>

#include "display/model/suggest.h"
#include "display/table/code/code.h"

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
	MxTable *table = mx_table_new(MX_LAYOUT_LIST);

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

static bool choose(MxCall *call, MxCodeChoice **choice, GError **error)
{
	const char *number_text = call->arguments[1];
	guint count = (*choice)->functions->len;
	guint64 number;

	if (!number_text || (*choice)->file)
		return true;
	if (!g_ascii_string_to_unsigned(number_text, 10, 1, count, &number, NULL))
		return mx_call_fail(call, number_text, error,
				    "expected -1, or a number from 1 to %u", count);

	g_autoptr(MxCodeChoice) all = *choice;

	*choice = mx_code_choice_new();
	mx_code_choice_add(*choice, g_array_index(all->functions, uint32_t, number - 1));
	return true;
}

static MxCodeChoice *find_choice(MxCall *call, GError **error)
{
	MxAnalysis *analysis = call->analysis;
	const char *name = call->arguments[0];
	g_autoptr(GArray) functions = all_functions(call);
	g_autoptr(MxCodeChoice) choice = mx_code_choice_new();
	MxSuggestions suggestions = { .word = name };

	for (guint i = 0; i < functions->len; i++) {
		uint32_t function = g_array_index(functions, uint32_t, i);

		if (g_str_equal(name, "all") || mx_analysis_is_called(analysis, function, name))
			mx_code_choice_add(choice, function);
		mx_suggestions_offer(&suggestions, mx_function_name(analysis->profile->catalog,
								    function, MX_NAME_SHORT));
	}
	choice->file = choice->functions->len ? NULL : name;
	for (guint i = 0; choice->file && i < functions->len; i++) {
		MxPlace place =
			mx_declaration_place(analysis, g_array_index(functions, uint32_t, i));

		if (mx_code_choice_has_place(choice, &place))
			mx_code_choice_add(choice, place.function);
	}
	if (choice->functions->len)
		return choose(call, &choice, error) ? g_steal_pointer(&choice) : NULL;
	mx_call_fail(call, name, error, "the object has no function or source file called '%s'",
		     name);
	mx_suggestions_append(&suggestions, error);
	return NULL;
}

static MxTable *report_source(MxCall *call, GError **error)
{
	g_autoptr(MxCodeChoice) choice = find_choice(call, error);

	return choice ? mx_annotate_source(call->analysis, choice, error) : NULL;
}

static MxTable *report_disasm(MxCall *call, GError **error)
{
	g_autoptr(MxCodeChoice) choice = find_choice(call, error);

	return choice ? mx_annotate_instructions(call->analysis, choice, error) : NULL;
}

const MxCommand mx_src_functions = { .name = "functions",
				     .flags = MX_COMMAND_STANDALONE,
				     .report = report_functions };
const MxCommand mx_src_source = { .name = "source",
				  .flags = MX_COMMAND_STANDALONE,
				  .report = report_source };
const MxCommand mx_src_disasm = { .name = "disasm",
				  .flags = MX_COMMAND_STANDALONE,
				  .report = report_disasm };
