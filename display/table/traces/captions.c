#include "display/table/traces/captions.h"

#include <inttypes.h>

#include "display/table/format.h"

void mx_captions_add(GString *captions, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);

	g_autofree char *line = g_strdup_vprintf(format, arguments);

	va_end(arguments);
	mx_append_printable(captions, line);
	g_string_append_c(captions, '\n');
}

void mx_captions_attach(MxTable *table, const GString *captions)
{
	/* The last newline leaves an empty line below the row. */
	g_array_index(table->rows, MxRowStyle, table->rows->len - 1).captions_above =
		g_string_chunk_insert(table->strings, captions->str);
}

char *mx_captions_seconds(int64_t ns)
{
	int64_t micros = ns / 1000 + (ns % 1000 >= 500);

	return g_strdup_printf("%" PRId64 ".%06" PRId64, micros / 1000000, micros % 1000000);
}
