/* An array of JSON values in which each occurs once, and which can be cut back. */
#pragma once

#include <glib.h>
#include <jansson.h>

typedef struct {
	json_t *values;
	GPtrArray *texts;    /* of each value */
	GHashTable *indexes; /* by text */
} MxJsonSet;

MxJsonSet mx_json_set_new(void);

/** The index of @value, which it takes. */
guint mx_json_set_add(MxJsonSet *set, json_t *value);

/** Appends the JSON of the values from @first on to @text. */
void mx_json_set_print(const MxJsonSet *set, guint first, GString *text);

/** Keeps the first @count values. */
void mx_json_set_truncate(MxJsonSet *set, guint count);

void mx_json_set_clear(MxJsonSet *set);
