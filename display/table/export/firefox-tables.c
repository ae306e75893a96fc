#include "display/table/export/firefox-tables.h"

#include "display/table/export/metadata.h"

#define RESOURCE_LIBRARY 1

/* Gives each distinct @text the next number. */
static json_int_t number_of(json_t *numbers, const char *text)
{
	if (!json_object_get(numbers, text))
		json_object_set_new(numbers, text,
				    json_integer((json_int_t)json_object_size(numbers)));
	return json_integer_value(json_object_get(numbers, text));
}

json_int_t mx_firefox_string(json_t *strings, const char *text)
{
	json_auto_t *printable = mx_json_text(text);

	return number_of(strings, json_string_value(printable));
}

json_t *mx_firefox_table_new(const char *columns)
{
	g_auto(GStrv) names = g_strsplit(columns, " ", -1);
	json_t *table = json_pack("{s:i}", "length", 0);

	for (char **name = names; *name; name++)
		json_object_set_new(table, *name, json_array());
	return table;
}

json_int_t mx_firefox_add_row(json_t *table, json_t *row)
{
	json_t *length = json_object_get(table, "length"), *value;
	json_int_t index = json_integer_value(length);
	const char *column;

	json_object_foreach(row, column, value)
	{
		if (!json_object_get(table, column))
			json_object_set_new(table, column, json_array());
		json_array_append(json_object_get(table, column), value);
	}
	json_decref(row);
	json_integer_set(length, index + 1);
	return index;
}

typedef struct {
	json_t *strings;
	json_t *frames, *functions, *resources, *sources;
	json_t *resource_rows, *source_rows; /* by name */
} Tables;

static json_t *find_resource(const Tables *self, const MxObject *object)
{
	json_auto_t *name = mx_json_text(object->name);
	size_t known = json_object_size(self->resource_rows);
	json_int_t row = number_of(self->resource_rows, json_string_value(name));

	if ((size_t)row == known)
		mx_firefox_add_row(self->resources,
				   json_pack("{s:I, s:i, s:n, s:n}", "name",
					     mx_firefox_string(self->strings, object->name), "type",
					     RESOURCE_LIBRARY, "lib", "host"));
	return json_integer(row);
}

static json_t *find_source(const Tables *self, const char *path)
{
	json_auto_t *name = mx_json_text(path);
	size_t known = json_object_size(self->source_rows);
	json_int_t row = number_of(self->source_rows, json_string_value(name));

	if ((size_t)row == known)
		mx_firefox_add_row(self->sources,
				   json_pack("{s:I, s:n}", "filename",
					     mx_firefox_string(self->strings, path), "uuid"));
	return json_integer(row);
}

/* Each function has one frame, in the same row. */
static void add_function(const Tables *self, const MxAnalysis *analysis, uint32_t function)
{
	const MxCatalog *catalog = analysis->profile->catalog;
	g_autofree char *name = mx_analysis_function_name(analysis, function);
	const char *source = mx_function_source_file(catalog, function);
	uint32_t object = mx_function(catalog, function)->object;
	json_t *resource = object == MX_OBJECT_NONE
				   ? json_integer(-1)
				   : find_resource(self, mx_object(catalog, object));
	json_int_t row = mx_firefox_add_row(
		self->functions,
		json_pack("{s:I, s:o, s:o?, s:b, s:b, s:n, s:n}", "name",
			  mx_firefox_string(self->strings, name), "resource", resource, "source",
			  *source ? find_source(self, source) : NULL, "isJS", false,
			  "relevantForJS", false, "lineNumber", "columnNumber"));

	mx_firefox_add_row(self->frames,
			   json_pack("{s:I, s:i, s:i, s:i, s:i, s:n, s:n, s:n, s:n}", "func", row,
				     "category", (int)mx_function_category(catalog, function),
				     "subcategory", 0, "address", -1, "inlineDepth", 0,
				     "nativeSymbol", "innerWindowID", "line", "column"));
}

static void put_stacks(const MxTree *stacks, FILE *file)
{
	fprintf(file, "{\"length\":%u,\"frame\":[", stacks->count - 1);
	for (uint32_t i = 1; i < stacks->count; i++)
		mx_json_put_element(file, i - 1, stacks->nodes[i].item);
	fputs("],\"prefix\":[", file);
	for (uint32_t i = 1; i < stacks->count; i++) {
		if (stacks->nodes[i].parent)
			mx_json_put_element(file, i - 1, stacks->nodes[i].parent - 1);
		else
			fputs(i > 1 ? ",null" : "null", file);
	}
	fputs("]}", file);
}

void mx_firefox_put_shared(const MxAnalysis *analysis, const MxTracks *tracks, json_t *strings,
			   FILE *file)
{
	json_auto_t *resource_rows = json_object();
	json_auto_t *source_rows = json_object();
	Tables self = {
		.strings = strings,
		.frames = mx_firefox_table_new(""),
		.functions = mx_firefox_table_new(""),
		.resources = mx_firefox_table_new("name type lib host"),
		.sources = mx_firefox_table_new("filename uuid"),
		.resource_rows = resource_rows,
		.source_rows = source_rows,
	};
	json_t *texts = json_array(), *index;
	const char *text;

	for (guint i = 0; i < tracks->functions->len && mx_may_continue(analysis->interrupt, NULL);
	     i++)
		add_function(&self, analysis, g_array_index(tracks->functions, uint32_t, i));
	json_object_foreach(strings, text, index) json_array_append_new(texts, json_string(text));
	mx_json_open(file, json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "frameTable", self.frames,
				     "funcTable", self.functions, "resourceTable", self.resources,
				     "sources", self.sources, "nativeSymbols",
				     mx_firefox_table_new("libIndex address name functionSize"),
				     "stringArray", texts));
	fputs(",\"stackTable\":", file);
	put_stacks(tracks->stacks, file);
	fputc('}', file);
}
