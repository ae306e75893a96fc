#include "display/symbol/debuginfo.h"

#include <dwarf.h>

#include "display/symbol/die.h"
#include "display/symbol/locate.h"
#include "display/symbol/split.h"

typedef struct {
	MxDwarf dwarf;
	MxSection deferred_lines; /* yet to be inflated into their section */
} File;

typedef struct {
	Dwarf_Die skeleton;
	MxDwp *file; /* NULL if it is from the package */
	MxDwarf joined;
} SplitUnit;

struct MxDebugInfo {
	const MxObjectRecord *object;
	const char *experiment;
	File main;
	File shared;
	MxImage *shared_image;
	bool package_was_sought;
	MxDwp *package;
	GHashTable *split_units; /* by their Dwarf */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxDebugInfo, mx_debug_info_free)

static void free_split_unit(SplitUnit *unit)
{
	mx_dwarf_clear(&unit->joined);
	mx_dwp_free(unit->file);
	g_free(unit);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SplitUnit, free_split_unit)

static GBytes *defer_lines(File *file, MxSection lines)
{
	void *room = g_try_malloc0(lines.size + 1);

	if (!room)
		return NULL;
	file->deferred_lines = lines;
	return g_bytes_new_take(room, lines.size);
}

static bool open_file(File *file, const MxImage *image)
{
	for (MxDebugSection which = 0; which < MX_DEBUG_SECTIONS; which++) {
		MxSection section = mx_debug_section(image, which, "");

		if (which == MX_DEBUG_LINE && section.compression)
			file->dwarf.sections[which] = defer_lines(file, section);
		else if (which != MX_DEBUG_FRAME)
			file->dwarf.sections[which] = mx_section_read(section);
	}
	return mx_dwarf_begin(&file->dwarf);
}

MxDebugInfo *mx_debug_info_open(const MxImage *image, const MxObjectRecord *object,
				const char *experiment)
{
	g_autoptr(MxDebugInfo) info = g_new0(MxDebugInfo, 1);
	GElf_Shdr link;

	info->object = object;
	info->experiment = experiment;
	info->split_units =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)free_split_unit);
	/* Without the shared file, names are missing. */
	if (mx_image_section(image, ".gnu_debugaltlink", &link)) {
		info->shared_image = mx_locate_shared_of(image, object, experiment);
		if (!info->shared_image || !open_file(&info->shared, info->shared_image))
			return NULL;
	}
	if (!open_file(&info->main, image))
		return NULL;
	if (info->shared_image)
		dwarf_setalt(info->main.dwarf.dwarf, info->shared.dwarf.dwarf);
	return g_steal_pointer(&info);
}

void mx_debug_info_free(MxDebugInfo *info)
{
	if (!info)
		return;
	g_hash_table_unref(info->split_units);
	mx_dwp_free(info->package);
	mx_dwarf_clear(&info->main.dwarf);
	mx_dwarf_clear(&info->shared.dwarf);
	mx_image_free(info->shared_image);
	g_free(info);
}

Dwarf *mx_debug_info_dwarf(const MxDebugInfo *info)
{
	return info->main.dwarf.dwarf;
}

static void inflate_lines(File *file)
{
	if (file->deferred_lines.size)
		mx_section_inflate(
			file->deferred_lines,
			(void *)g_bytes_get_data(file->dwarf.sections[MX_DEBUG_LINE], NULL));
	file->deferred_lines.size = 0;
}

void mx_debug_info_need_lines(MxDebugInfo *info)
{
	inflate_lines(&info->main);
	inflate_lines(&info->shared);
}

static const MxDwp *package_of(MxDebugInfo *info)
{
	MxImage *image =
		info->package_was_sought ? NULL : mx_locate_package(info->object, info->experiment);

	info->package_was_sought = true;
	if (image)
		info->package = mx_dwp_new(image);
	return info->package;
}

/* Takes @file, and uses the package if that is NULL. */
static bool join(MxDebugInfo *info, Dwarf_Die *skeleton, MxDwp *file, Dwarf_Die *root)
{
	g_autoptr(SplitUnit) unit = g_new0(SplitUnit, 1);

	unit->skeleton = *skeleton;
	unit->file = file;
	if (!mx_split_join(&info->main.dwarf, skeleton, file ?: info->package, &unit->joined, root))
		return false;

	Dwarf *key = unit->joined.dwarf;

	return g_hash_table_insert(info->split_units, key, g_steal_pointer(&unit));
}

Dwarf_Die mx_debug_info_full_unit(MxDebugInfo *info, Dwarf_Die *unit)
{
	const char *name =
		mx_die_string(unit, DW_AT_dwo_name) ?: mx_die_string(unit, DW_AT_GNU_dwo_name);
	Dwarf_Die root;

	if (!name)
		return *unit;
	if (package_of(info) && join(info, unit, NULL, &root))
		return root;

	g_autofree char *path = mx_die_path_in_unit(unit, name);
	MxImage *image = mx_locate_split_file(info->object, path);

	return image && join(info, unit, mx_dwp_new(image), &root) ? root : *unit;
}

bool mx_debug_info_line_unit(const MxDebugInfo *info, Dwarf_CU *unit, Dwarf_Die *root)
{
	const SplitUnit *split = g_hash_table_lookup(info->split_units, dwarf_cu_getdwarf(unit));

	if (split)
		*root = split->skeleton;
	return split || dwarf_cu_die(unit, root, NULL, NULL, NULL, NULL, NULL, NULL);
}
