#include "display/symbol/dwp.h"

#include <dwarf.h>

#define GNU_VERSION 2

/* The sections that mx reads, and the columns of the index that divide them. */
static const struct {
	MxDebugSection section;
	uint32_t column; /* 0 if all units share it */
} parts[] = {
	{ MX_DEBUG_INFO, DW_SECT_INFO },
	{ MX_DEBUG_ABBREV, DW_SECT_ABBREV },
	{ MX_DEBUG_STR_OFFSETS, DW_SECT_STR_OFFSETS },
	{ MX_DEBUG_RNGLISTS, DW_SECT_RNGLISTS },
	{ MX_DEBUG_STR, 0 },
};

struct MxDwp {
	MxImage *image;
	GBytes *index;
	GBytes *sections[G_N_ELEMENTS(parts)];
};

/* A unit's row in the index. Each cursor has a 32-bit number for each column. */
typedef struct {
	uint32_t version;
	MxCursor columns, offsets, sizes;
} Row;

MxDwp *mx_dwp_new(MxImage *image)
{
	MxDwp *dwp = g_new(MxDwp, 1);

	dwp->image = image;
	dwp->index = mx_section_read(mx_section_find(image, ".debug_cu_index"));
	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
		dwp->sections[i] =
			mx_section_read(mx_debug_section(image, parts[i].section, ".dwo"));
	return dwp;
}

void mx_dwp_free(MxDwp *dwp)
{
	if (!dwp)
		return;
	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
		g_bytes_unref(dwp->sections[i]);
	g_bytes_unref(dwp->index);
	mx_image_free(dwp->image);
	g_free(dwp);
}

/* Rows count from 1. Few units are ever asked for, so the table's hashing is not worth using. */
static uint32_t row_number(MxCursor ids, MxCursor numbers, uint64_t wanted)
{
	uint64_t id;
	uint32_t number;

	while (mx_cursor_copy(&ids, &id, sizeof(id)) &&
	       mx_cursor_copy(&numbers, &number, sizeof(number)))
		if (id == wanted && number)
			return number;
	return 0;
}

static bool take_row(MxCursor *table, uint64_t rows, uint64_t width, uint32_t number, MxCursor *row)
{
	MxCursor all;

	return number && number <= rows && mx_cursor_take(table, rows * width, &all) &&
	       mx_cursor_take(&all, (number - 1) * width, row) && mx_cursor_take(&all, width, row);
}

static bool find_row(GBytes *index, uint64_t id, Row *row)
{
	MxCursor bytes = mx_cursor(g_bytes_get_data(index, NULL), g_bytes_get_size(index));
	struct {
		uint32_t version, columns, rows, slots;
	} header;
	MxCursor ids, numbers;

	if (!mx_cursor_copy(&bytes, &header, sizeof(header)) || header.columns > UINT8_MAX)
		return false;

	uint64_t width = header.columns * sizeof(uint32_t);

	if (!mx_cursor_take(&bytes, header.slots * sizeof(uint64_t), &ids) ||
	    !mx_cursor_take(&bytes, header.slots * sizeof(uint32_t), &numbers) ||
	    !mx_cursor_take(&bytes, width, &row->columns))
		return false;

	uint32_t number = row_number(ids, numbers, id);

	row->version = header.version;
	return take_row(&bytes, header.rows, width, number, &row->offsets) &&
	       take_row(&bytes, header.rows, width, number, &row->sizes);
}

static GBytes *share_of(GBytes *section, Row row, uint32_t wanted)
{
	uint32_t column, offset, size;

	/* Before DWARF 5, that number stood for macros. */
	if (row.version == GNU_VERSION && wanted == DW_SECT_RNGLISTS)
		return NULL;
	while (mx_cursor_copy(&row.columns, &column, sizeof(column)) &&
	       mx_cursor_copy(&row.offsets, &offset, sizeof(offset)) &&
	       mx_cursor_copy(&row.sizes, &size, sizeof(size)))
		if (column == wanted && (uint64_t)offset + size <= g_bytes_get_size(section))
			return g_bytes_new_from_bytes(section, offset, size);
	return NULL;
}

bool mx_dwp_find(const MxDwp *dwp, uint64_t id, MxDwarf *unit)
{
	Row row = { 0 };

	if (dwp->index && !find_row(dwp->index, id, &row))
		return false;
	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
		if (dwp->sections[i])
			unit->sections[parts[i].section] =
				dwp->index && parts[i].column
					? share_of(dwp->sections[i], row, parts[i].column)
					: g_bytes_ref(dwp->sections[i]);
	return true;
}
