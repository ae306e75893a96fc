#include "common/format/schema.h"

#include "common/base/error.h"

static const char *const type_names[MX_FIELD_TYPES] = {
	[MX_FIELD_UINT] = "uint",
	[MX_FIELD_SINT] = "sint",
	[MX_FIELD_DELTA] = "delta",
	[MX_FIELD_STRING] = "string",
};

json_t *mx_schema_to_json(void)
{
	json_t *records = json_array();

	for (int kind = 0; kind < MX_RECORD_KINDS; kind++) {
		json_t *fields = json_array();

		for (const MxField *field = mx_record_types[kind].fields; field->name; field++)
			json_array_append_new(fields, json_pack("{ss ss}", "name", field->name,
								"type", type_names[field->type]));
		json_array_append_new(
			records,
			json_pack("{ss so}", "name", mx_record_types[kind].name, "fields", fields));
	}
	return records;
}

static bool member_is(const json_t *object, const char *key, const char *value)
{
	return !g_strcmp0(json_string_value(json_object_get(object, key)), value);
}

/* The index of the entry called @name, or the size of @array. */
static size_t find_named(const json_t *array, const char *name)
{
	size_t i = 0;

	while (i < json_array_size(array) && !member_is(json_array_get(array, i), "name", name))
		i++;
	return i;
}

static bool match_fields(MxSchemaKind *stored, const json_t *fields, GError **error)
{
	const MxRecordType *known = &mx_record_types[stored->kind];

	for (const MxField *field = known->fields; field->name; field++) {
		size_t column = find_named(fields, field->name);
		MxFieldType type = 0;

		if (field->optional && column == stored->column_count)
			continue;

		while (type < MX_FIELD_TYPES &&
		       !member_is(json_array_get(fields, column), "type", type_names[type]))
			type++;
		if (type == MX_FIELD_TYPES ||
		    (type == MX_FIELD_STRING) != (field->type == MX_FIELD_STRING))
			return mx_fail(
				error, MX_ERROR_CORRUPT,
				"the field '%s' of '%s' records is missing or has a wrong type",
				field->name, known->name);
		stored->columns[column] = (MxSchemaColumn){ field, type };
	}
	return true;
}

MxSchema *mx_schema_from_json(const json_t *records, GError **error)
{
	size_t count = json_array_size(records);
	g_autoptr(MxSchema) schema = g_malloc0(sizeof(MxSchema) + count * sizeof(MxSchemaKind));

	schema->kind_count = count;
	for (size_t i = 0; i < count; i++) {
		size_t columns =
			json_array_size(json_object_get(json_array_get(records, i), "fields"));

		schema->kinds[i] =
			(MxSchemaKind){ MX_RECORD_KINDS, columns, g_new0(MxSchemaColumn, columns) };
	}
	for (int kind = 0; kind < MX_RECORD_KINDS; kind++) {
		size_t number = find_named(records, mx_record_types[kind].name);

		if (number >= count && mx_record_types[kind].optional)
			continue;
		if (number >= count) {
			mx_fail(error, MX_ERROR_CORRUPT, "'%s' records are not described",
				mx_record_types[kind].name);
			return NULL;
		}
		schema->kinds[number].kind = kind;
		if (!match_fields(&schema->kinds[number],
				  json_object_get(json_array_get(records, number), "fields"),
				  error))
			return NULL;
	}
	return g_steal_pointer(&schema);
}

void mx_schema_free(MxSchema *schema)
{
	if (!schema)
		return;
	for (size_t i = 0; i < schema->kind_count; i++)
		g_free(schema->kinds[i].columns);
	g_free(schema);
}
