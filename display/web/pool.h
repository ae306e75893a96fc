/* An array of JSON values in which each occurs once, and which can be cut back. */
#pragma once

#include <glib.h>
#include <jansson.h>

typedef struct {
	json_t *values;
	GPtrArray *texts;    /* of each value */
	GHashTable *indexes; /* by text */
} MxPool;

MxPool mx_pool_start(void);

/** The index of @value, which it takes. */
guint mx_pool_add(MxPool *pool, json_t *value);

/** Appends the JSON of the values from @first on to @text. */
void mx_pool_spell(const MxPool *pool, guint first, GString *text);

/** Keeps the first @count values. */
void mx_pool_cut(MxPool *pool, guint count);

void mx_pool_clear(MxPool *pool);
