#include "display/table/export/json.h"

#include "common/base/text.h"
#include "display/table/format.h"

#define STYLE (JSON_ENCODE_ANY | JSON_COMPACT | JSON_ENSURE_ASCII)

json_t *mx_json_text(const char *text)
{
	g_autofree char *printable = mx_text_printable(text);

	return json_string(printable);
}

void mx_json_put(FILE *file, json_t *value)
{
	json_dumpf(value, file, STYLE);
	json_decref(value);
}

void mx_json_open(FILE *file, json_t *object)
{
	fputc('{', file);
	json_dumpf(object, file, STYLE | JSON_EMBED);
	json_decref(object);
}

void mx_json_put_element(FILE *file, size_t index, int64_t number)
{
	if (index)
		fputc_unlocked(',', file);
	fputs_unlocked(mx_format_exact(MX_COLUMN_INTEGER, number).text, file);
}
