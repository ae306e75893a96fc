#include "display/symbol/module.h"

#include "common/elf/dwarf.h"
#include "common/elf/minidebug.h"
#include "display/symbol/debuginfo.h"
#include "display/symbol/extents.h"
#include "display/symbol/go.h"
#include "display/symbol/inlines.h"
#include "display/symbol/lines.h"
#include "display/symbol/locate.h"

struct MxModule {
	MxObjectRecord object;
	const char *experiment;
	GStringChunk *strings;
	MxNames *names;
	GError *problem;

	/* Filled on first use. */
	MxImage *image;
	MxImage *debug;
	MxGoTable go_table;
	MxFunctions *functions;
	MxGoLines *go;
	bool dwarf_was_sought;
	MxDebugInfo *debug_info;
	MxUnitMap *units;
	MxInlines *inlines;
};

MxModule *mx_module_new(const MxObjectRecord *object, const char *experiment)
{
	MxModule *module = g_new0(MxModule, 1);

	module->strings = g_string_chunk_new(256);
	module->object = *object;
	module->object.path = g_string_chunk_insert(module->strings, object->path);
	module->object.build_id = g_string_chunk_insert(module->strings, object->build_id);
	module->object.archive = g_string_chunk_insert(module->strings, object->archive);
	module->experiment = g_string_chunk_insert(module->strings, experiment);
	module->names = mx_names_new(object->path);
	return module;
}

void mx_module_free(MxModule *module)
{
	if (!module)
		return;
	mx_inlines_free(module->inlines);
	mx_unit_map_free(module->units);
	mx_debug_info_free(module->debug_info);
	mx_go_lines_free(module->go);
	mx_functions_free(module->functions);
	mx_image_free(module->debug);
	mx_image_free(module->image);
	g_clear_error(&module->problem);
	mx_names_free(module->names);
	g_string_chunk_free(module->strings);
	g_free(module);
}

static MxImage *open_debug_file(const MxModule *module)
{
	GElf_Shdr header;

	if (mx_debug_section(module->image, MX_DEBUG_INFO, "").size)
		return NULL;

	MxImage *debug = mx_locate_debug_file(&module->object, module->experiment, module->image);

	return debug || mx_image_section(module->image, ".symtab", &header)
		       ? debug
		       : mx_mini_debug_file(module->image);
}

static bool open_files(MxModule *module)
{
	if (module->image || module->problem)
		return module->image;
	module->image = mx_locate_object(&module->object, module->experiment, &module->problem);
	if (!module->image)
		return false;
	module->debug = open_debug_file(module);
	module->go_table = mx_go_table_find(module->image);
	module->functions =
		mx_functions_new(module->image, module->debug, &module->go_table, module->names);
	module->go = mx_go_lines_new(&module->go_table, module->functions, module->names);
	return true;
}

static bool find_address(MxModule *module, uint64_t offset, uint64_t *address)
{
	return open_files(module) && mx_image_address_of(module->image, offset, address);
}

const MxSymbol *mx_module_function(MxModule *module, uint64_t offset)
{
	uint64_t address;

	if (find_address(module, offset, &address))
		return mx_functions_find(module->functions, address);
	return mx_names_unplaced(module->names, offset);
}

const MxSymbol *mx_module_function_at(MxModule *module, uint64_t address)
{
	MxCursor bytes;

	return open_files(module) && mx_image_bytes_at(module->image, address, &bytes)
		       ? mx_functions_find(module->functions, address)
		       : NULL;
}

const MxSymbol *mx_module_import(MxModule *module, uint64_t slot)
{
	return open_files(module) ? mx_functions_import(module->functions, slot) : NULL;
}

const MxObjectRecord *mx_module_object(const MxModule *module)
{
	return &module->object;
}

const MxSymbol *mx_module_whole(MxModule *module)
{
	g_autofree char *file = g_path_get_basename(module->object.path);
	g_autofree char *name = g_strconcat("<", file, ">", NULL);

	return mx_names_inlined(module->names, name, name);
}

void mx_module_functions(MxModule *module, GPtrArray *symbols)
{
	if (open_files(module))
		mx_extents_list_functions(module->image, module->functions, symbols);
}

void mx_module_extents(MxModule *module, const MxSymbol *symbol, GArray *extents)
{
	if (symbol->size && open_files(module))
		mx_extents_find(module->image, module->functions, symbol, extents);
}

static bool open_dwarf(MxModule *module)
{
	if (module->dwarf_was_sought || !open_files(module))
		return module->inlines;
	module->dwarf_was_sought = true;
	module->debug_info = mx_debug_info_open(module->debug ?: module->image, &module->object,
						module->experiment);
	if (!module->debug_info)
		return false;
	mx_names_use_dwarf(module->names, mx_debug_info_dwarf(module->debug_info));
	module->units = mx_unit_map_new(module->debug_info);
	module->inlines = mx_inlines_new(module->units, module->functions, module->names);
	return true;
}

Dwarf *mx_module_dwarf(MxModule *module)
{
	if (!open_dwarf(module))
		return NULL;
	mx_debug_info_need_lines(module->debug_info);
	return mx_debug_info_dwarf(module->debug_info);
}

bool mx_module_has_lines(MxModule *module)
{
	return open_files(module) && (module->go || mx_module_dwarf(module));
}

void mx_module_inlined(MxModule *module, uint64_t offset, GPtrArray *symbols)
{
	uint64_t address;

	if (find_address(module, offset, &address) &&
	    !mx_go_lines_inlined(module->go, address, symbols) && open_dwarf(module))
		mx_inlines_at(module->inlines, address, symbols, NULL);
}

void mx_module_lines(MxModule *module, uint64_t offset, GArray *lines)
{
	g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(Dwarf_Die));
	MxLine line = { "", 0 };
	uint64_t address;
	bool is_found = find_address(module, offset, &address);

	if (is_found && mx_go_lines_at(module->go, address, lines))
		return;
	if (is_found && mx_module_dwarf(module)) {
		mx_inlines_at(module->inlines, address, NULL, calls);
		for (guint i = 0; i < calls->len; i++) {
			line = mx_line_of_call(module->debug_info,
					       &g_array_index(calls, Dwarf_Die, i),
					       module->strings);
			g_array_append_val(lines, line);
		}
		line = mx_line_at(module->units, address, module->strings);
	}
	g_array_append_val(lines, line);
}

const char *mx_module_source_file(MxModule *module, const MxSymbol *symbol)
{
	return mx_module_declaration(module, symbol).file;
}

MxLine mx_module_declaration(MxModule *module, const MxSymbol *symbol)
{
	Dwarf_Die die;
	MxLine line;

	if (mx_go_lines_declaration(module->go, symbol, &line))
		return line;
	if (!mx_module_dwarf(module) || !mx_inlines_describe(module->inlines, symbol, &die))
		return (MxLine){ "", 0 };
	return mx_line_of_declaration(module->debug_info, &die, module->strings);
}

void mx_module_lines_with_code(MxModule *module, uint64_t offset, const char *file, GArray *lines)
{
	uint64_t address;

	if (find_address(module, offset, &address) &&
	    !mx_go_lines_with_code(module->go, address, file, lines) && mx_module_dwarf(module))
		mx_lines_with_code(module->units, address, file, lines);
}

const char *mx_module_problem(const MxModule *module)
{
	/* A .NET assembly is no ELF file, and has no names to miss. */
	return module->problem && !g_str_has_suffix(module->object.path, ".dll")
		       ? module->problem->message
		       : NULL;
}
