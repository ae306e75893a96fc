/* What a report returns and a renderer prints. Its text is raw: renderers escape it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "display/analysis/number.h"

typedef enum {
	MX_COLUMN_TEXT,
	MX_COLUMN_LINES, /* any number of texts */
	MX_COLUMN_INTEGER,
	MX_COLUMN_SECONDS, /* its cells are nanoseconds */
	MX_COLUMN_FLAG,    /* its cells are 0 or 1 */
	MX_COLUMN_REAL,    /* NAN is no value */
} MxColumnType;

/** How far after a compared column, and without headings, these follow it. */
typedef enum {
	MX_PART_VALUE,
	MX_PART_DELTA, /* of the column's type */
	MX_PART_RATIO, /* real */
	MX_PART_MARK,  /* a flag: the difference is significant */
} MxColumnPart;

typedef struct {
	const char *key;     /* for programs */
	const char *heading; /* for people; NULL leaves the column out of text */
	MxColumnType type;
	bool percent;      /* a number is also shown as a share of @total */
	bool only_percent; /* text shows nothing else */
	int64_t total;

	const char *side;   /* of a comparison, for people; or NULL */
	bool compared;      /* with the baseline */
	MxColumnPart shown; /* to people */

	MxDimension dimension; /* of a real; then people are shown "n/a" for no value */
} MxColumn;

/** MX_NO_NUMBER, NAN and a NULL text are no value. */
typedef union {
	int64_t number;
	double real;
	const char *text;
	char **lines;
} MxCell;

/** How text sets a row off. Other formats have columns for the same. */
typedef struct {
	bool starts_block;
	bool starred;
	bool hot;
	bool without_values; /* in every format, the cells before the name count for nothing */
	uint32_t level;      /* in a tree, from 1; else 0 */
	bool has_sibling_below;
	uint8_t dimension; /* MxDimension, for the columns that leave it to the row */
	const char *captions_above, *captions_below; /* lines, or NULL. They are not copied. */
} MxRowStyle;

typedef enum {
	MX_LAYOUT_METRICS,  /* numbers, and last the name */
	MX_LAYOUT_LIST,     /* underlined headings */
	MX_LAYOUT_RECORDS,  /* a line for each cell; one with the heading "" stands alone */
	MX_LAYOUT_LINES,    /* a line for each row, and nothing around them */
	MX_LAYOUT_CAPTIONS, /* text shows only the captions above each row */
} MxLayout;

typedef struct MxTable MxTable;

struct MxTable {
	const char *report; /* the name for programs, which whoever prints it sets; not copied */
	const char *title;  /* or NULL */
	const char *legend; /* for people, below the rows; or NULL. It is not copied. */
	MxLayout layout;
	bool has_gutter;     /* in which text marks hot rows */
	GPtrArray *preamble; /* lines for people, below the title */
	GPtrArray *sides;    /* the names of those that its columns compare */
	GArray *columns;     /* MxColumn */
	GArray *rows;        /* MxRowStyle */
	GArray *cells;       /* MxCell, row after row */
	GStringChunk *strings;
	GPtrArray *vectors;
	MxTable *next; /* a further section of the same report, or NULL */
};

/* A table copies the strings that it is given. */
MxTable *mx_table_new(MxLayout layout);

/** Adds a section, which belongs to @table. Programs know it as @name, which is not copied. */
MxTable *mx_table_add_section(MxTable *table, const char *name, MxLayout layout);

void mx_table_set_title(MxTable *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
void mx_table_add_preamble(MxTable *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
void mx_table_add_columns(MxTable *table, const MxColumn *columns, size_t count);

/** Starts a row, to which a cell must then be added for each column. @style may be NULL. */
void mx_table_add_row(MxTable *table, const MxRowStyle *style);
void mx_table_add_number(MxTable *table, int64_t number);
void mx_table_add_real(MxTable *table, double real);
void mx_table_add_text(MxTable *table, const char *text);
void mx_table_add_printf(MxTable *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
void mx_table_add_lines(MxTable *table, const GPtrArray *lines);

static inline const MxColumn *mx_table_column(const MxTable *table, size_t column)
{
	return &g_array_index(table->columns, MxColumn, column);
}

static inline MxCell mx_table_cell(const MxTable *table, size_t row, size_t column)
{
	return g_array_index(table->cells, MxCell, row * table->columns->len + column);
}

static inline const MxRowStyle *mx_table_style(const MxTable *table, size_t row)
{
	return &g_array_index(table->rows, MxRowStyle, row);
}

static inline bool mx_column_is_number(const MxColumn *column)
{
	return column->type == MX_COLUMN_INTEGER || column->type == MX_COLUMN_SECONDS ||
	       column->type == MX_COLUMN_REAL;
}

/** Whether @limit, which is 0 for none, allows another row. */
static inline bool mx_table_has_room(const MxTable *table, uint32_t limit)
{
	return !limit || table->rows->len < limit;
}

/** The column with the key "name", or the first. */
size_t mx_table_name_column(const MxTable *table);

/** Whether the cell is one of those that its row is without. */
bool mx_table_is_blank(const MxTable *table, size_t row, size_t column);

/** Whether the cell differs significantly from the baseline's. */
bool mx_table_is_marked(const MxTable *table, size_t row, size_t column);

bool mx_table_has_marks(const MxTable *table, size_t column);

/** A legend for such cells, or NULL if there are none. */
const char *mx_table_explain_marks(const MxTable *table);

void mx_table_free(MxTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxTable, mx_table_free)
