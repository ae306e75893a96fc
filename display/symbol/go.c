#include "display/symbol/go.h"

#define MAX_INLINED_DEPTH 256

struct MxGoLines {
	const MxGoTable *table;
	MxFunctions *functions;
	MxNames *names;
	GHashTable *symbols;      /* of inlined calls, by where their name is */
	GHashTable *declarations; /* from a symbol without an address to its MxLine */
};

MxGoLines *mx_go_lines_new(const MxGoTable *table, MxFunctions *functions, MxNames *names)
{
	if (!table->count)
		return NULL;

	MxGoLines go = { table, functions, names, g_hash_table_new(NULL, NULL),
			 g_hash_table_new_full(NULL, NULL, NULL, g_free) };

	return g_memdup2(&go, sizeof(go));
}

void mx_go_lines_free(MxGoLines *go)
{
	if (!go)
		return;
	g_hash_table_unref(go->symbols);
	g_hash_table_unref(go->declarations);
	g_free(go);
}

static bool find_function(const MxGoLines *go, uint64_t address, MxGoFunction *function)
{
	return go && mx_go_function_at(go->table, address, function);
}

static MxLine line_at(const MxGoTable *table, const MxGoFunction *function, uint64_t address)
{
	const char *file =
		mx_go_file(table, function, mx_go_value(table, function, MX_GO_FILE, address));
	int32_t line = mx_go_value(table, function, MX_GO_LINE, address);

	return (MxLine){ file, *file && line > 0 ? line : 0 };
}

static const MxSymbol *symbol_of(MxGoLines *go, const MxGoCall *call, const char *file)
{
	const MxSymtabEntry *copy =
		mx_symtab_go_function(mx_functions_symtab(go->functions), call->name);

	if (copy)
		return mx_functions_find(go->functions, copy->address);

	const MxSymbol *symbol = mx_names_inlined(go->names, call->name, call->name);
	MxLine line = { file, call->start_line <= INT32_MAX ? call->start_line : 0 };

	g_hash_table_insert(go->declarations, (void *)symbol, g_memdup2(&line, sizeof(line)));
	return symbol;
}

bool mx_go_lines_inlined(MxGoLines *go, uint64_t address, GPtrArray *symbols)
{
	guint first = symbols->len;
	MxGoFunction function;
	MxGoCall call;

	if (!find_function(go, address, &function))
		return false;
	for (int depth = 0;
	     depth < MAX_INLINED_DEPTH && mx_go_call_at(go->table, &function, address, &call);
	     depth++, address = call.site) {
		const MxSymbol *symbol = g_hash_table_lookup(go->symbols, call.name);

		if (!symbol) {
			symbol = symbol_of(go, &call, line_at(go->table, &function, address).file);
			g_hash_table_insert(go->symbols, (void *)call.name, (void *)symbol);
		}
		g_ptr_array_insert(symbols, (int)first, (void *)symbol);
	}
	return true;
}

bool mx_go_lines_at(MxGoLines *go, uint64_t address, GArray *lines)
{
	guint first = lines->len;
	MxGoFunction function;
	MxGoCall call;

	if (!find_function(go, address, &function))
		return false;
	for (int depth = 0;; depth++, address = call.site) {
		MxLine line = line_at(go->table, &function, address);

		g_array_insert_val(lines, first, line);
		if (depth == MAX_INLINED_DEPTH ||
		    !mx_go_call_at(go->table, &function, address, &call))
			return true;
	}
}

bool mx_go_lines_declaration(MxGoLines *go, const MxSymbol *symbol, MxLine *line)
{
	const MxLine *known = go ? g_hash_table_lookup(go->declarations, symbol) : NULL;
	uint64_t address = symbol->address;
	MxGoFunction function;
	MxGoCall call;

	if (known) {
		*line = *known;
		return true;
	}
	if (!find_function(go, address, &function))
		return false;
	/* A function without a prologue may begin with the code of another. */
	for (int depth = 0;
	     depth < MAX_INLINED_DEPTH && mx_go_call_at(go->table, &function, address, &call);
	     depth++)
		address = call.site;
	*line = line_at(go->table, &function, address);
	if (function.start_line && function.start_line <= INT32_MAX)
		line->line = function.start_line;
	return true;
}

static void add_lines_with_code(const MxGoTable *table, const MxGoFunction *function,
				const char *file, GArray *lines)
{
	MxGoRun files = mx_go_runs(table, function, MX_GO_FILE);
	bool is_in_file = false;

	for (MxGoRun run = mx_go_runs(table, function, MX_GO_LINE); mx_go_run_next(&run);) {
		while (files.end <= run.start && mx_go_run_next(&files))
			is_in_file = !strcmp(mx_go_file(table, function, files.value), file);
		if (is_in_file && run.value > 0)
			g_array_append_vals(lines, &run.value, 1);
	}
}

bool mx_go_lines_with_code(MxGoLines *go, uint64_t address, const char *file, GArray *lines)
{
	MxGoFunction here, other;

	if (!find_function(go, address, &here))
		return false;
	for (uint32_t i = 0; i < go->table->count; i++)
		if (mx_go_function(go->table, i, &other) && other.unit == here.unit)
			add_lines_with_code(go->table, &other, file, lines);
	return true;
}
