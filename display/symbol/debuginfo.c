#include "display/symbol/debuginfo.h"

#include <dwarf.h>

#include "common/base/fence.h"
#include "display/symbol/die.h"
#include "display/symbol/inflate.h"
#include "display/symbol/locate.h"

typedef struct {
	MxInflated *sections;
	Dwarf *dwarf;
} File;

struct MxDebugInfo {
	File main;
	File shared;
	MxImage *shared_image;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxDebugInfo, mx_debug_info_free)

static bool open_file(File *file, const MxImage *image)
{
	file->sections = mx_inflated_new(image);

	Elf *elf = mx_inflated_elf(file->sections);

	file->dwarf = elf ? dwarf_begin_elf(elf, DWARF_C_READ, NULL) : NULL;
	return file->dwarf;
}

static void close_file(File *file)
{
	dwarf_end(file->dwarf);
	mx_inflated_free(file->sections);
}

MxDebugInfo *mx_debug_info_open(const MxImage *image, const MxObjectRecord *object,
				const char *experiment)
{
	g_autoptr(MxDebugInfo) info = g_new0(MxDebugInfo, 1);
	GElf_Shdr link;

	/* Without the shared file, names are missing, and libdw would open the link unchecked. */
	if (mx_image_section(image, ".gnu_debugaltlink", &link)) {
		info->shared_image = mx_locate_shared_of(image, object, experiment);
		if (!info->shared_image || !open_file(&info->shared, info->shared_image))
			return NULL;
	}
	if (!open_file(&info->main, image))
		return NULL;
	if (info->shared.dwarf)
		dwarf_setalt(info->main.dwarf, info->shared.dwarf);
	return g_steal_pointer(&info);
}

void mx_debug_info_free(MxDebugInfo *info)
{
	if (!info)
		return;
	close_file(&info->main);
	close_file(&info->shared);
	mx_image_free(info->shared_image);
	g_free(info);
}

Dwarf *mx_debug_info_dwarf(const MxDebugInfo *info)
{
	return info->main.dwarf;
}

void mx_debug_info_need_lines(MxDebugInfo *info)
{
	mx_inflated_need_lines(info->main.sections);
	if (info->shared.sections)
		mx_inflated_need_lines(info->shared.sections);
}

Dwarf_Die mx_debug_info_full_unit(Dwarf_Die *unit)
{
	const char *name =
		mx_die_string(unit, DW_AT_dwo_name) ?: mx_die_string(unit, DW_AT_GNU_dwo_name);
	g_autofree char *path = name ? mx_die_path_in_unit(unit, name) : NULL;
	Dwarf_Die split = { 0 };

	/* libdw checks that the file is of this build, but would wait on a FIFO. */
	if (path && mx_fence_allows(path, NULL) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
		dwarf_cu_info(unit->cu, NULL, NULL, NULL, &split, NULL, NULL, NULL);
	return split.addr ? split : *unit;
}
