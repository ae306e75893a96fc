/* A series as text: its values, "-" for a gap, or "absent" if there is no such series. */
#pragma once

#include <math.h>

#include "common/format/platform.h"

typedef struct {
	int index;
	GString *text;
} MxRowsText;

static inline bool mx_add_rows(const MxPlatformBlock *block, void *context)
{
	const MxRowsText *rows = context;
	double values[MX_MAX_PLATFORM_ROWS];

	mx_platform_values(block, rows->index, values);
	for (size_t i = 0; i < block->rows; i++)
		if (isnan(values[i]))
			g_string_append(rows->text, "- ");
		else
			g_string_append_printf(rows->text, "%.15g ", values[i]);
	return true;
}

static inline char *mx_rows_text(const MxPlatform *platform, MxQuantity quantity,
				 const char *instance)
{
	int index = mx_platform_find(platform, quantity, instance);
	MxRowsText rows = { index, g_string_new(index < 0 ? "absent" : "") };

	if (index >= 0)
		mx_platform_read(platform, INT64_MIN, INT64_MAX, mx_add_rows, &rows);
	return g_strchomp(g_string_free(rows.text, FALSE));
}

#define EXPECT_ROWS(platform, quantity, instance, expected)                                        \
	G_STMT_START                                                                               \
	{                                                                                          \
		g_autofree char *text_ = mx_rows_text(platform, MX_QUANTITY_##quantity, instance); \
		g_assert_cmpstr(text_, ==, expected);                                              \
	}                                                                                          \
	G_STMT_END
