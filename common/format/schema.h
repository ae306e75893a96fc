/* The record kinds and fields that an experiment declares, matched by name to the known ones. */
#pragma once

#include <glib.h>
#include <jansson.h>

#include "common/format/records.h"

typedef struct {
	const MxField *field; /* NULL if unknown */
	MxFieldType type;     /* as stored, which a later writer may choose differently */
} MxSchemaColumn;

typedef struct {
	MxRecordKind kind; /* MX_RECORD_KINDS if unknown */
	size_t column_count;
	MxSchemaColumn *columns;
} MxSchemaKind;

typedef struct {
	int64_t shift; /* readers add it to every time; not negative */
	size_t kind_count;
	MxSchemaKind kinds[]; /* by the number that blocks carry */
} MxSchema;

static inline int64_t mx_schema_shift(const MxSchema *schema, int64_t time)
{
	return MIN(time, INT64_MAX - schema->shift) + schema->shift;
}

/** Describes the records that this version writes. */
json_t *mx_schema_to_json(void);

/** Fails if @records lacks a kind or field that readers need. Free with mx_schema_free(). */
MxSchema *mx_schema_from_json(const json_t *records, GError **error);

void mx_schema_free(MxSchema *schema);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxSchema, mx_schema_free)
