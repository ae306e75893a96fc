/* Sorts samples into named groups by one aspect, or by a chain of them. */
#pragma once

#include "display/query/query.h"

#define MX_MAX_GROUPS (1 << 22)
#define MX_MAX_FIELDS_OF_GROUP 4

typedef struct MxLevel MxLevel;

/** Something by which samples can be grouped. */
typedef struct {
	const char *name; /* "thread" */
	const char *help;
	const MxKey *key; /* for the functions' own use */

	/** May be NULL. */
	bool (*prepare)(MxLevel *level, GError **error);
	int64_t (*value)(MxLevel *level, const MxThread *thread, const MxSample *sample,
			 GError **failure);
	/** Free with g_free(). */
	char *(*label)(const MxLevel *level, int64_t value);
	/** What the values of one group have in common. If this is NULL, that is their label. */
	size_t (*identity)(const MxLevel *level, int64_t value);
	bool alphabetical; /* groups are in the order of their names, and not of their values */

	/** Numbers that let a program identify a group without parsing its name. They end in NULL.
	 */
	const char *fields[MX_MAX_FIELDS_OF_GROUP + 1];
	void (*identify)(const MxProfile *profile, int64_t value, int64_t *fields);
} MxAspect;

typedef struct {
	char *name;
	int64_t value;                          /* its lowest */
	int64_t fields[MX_MAX_FIELDS_OF_GROUP]; /* MX_NO_NUMBER where its values disagree */
	uint32_t item;
} MxGroup;

/** The groups of one aspect that have occurred. It is for one report, as settings may change. */
struct MxLevel {
	MxAnalysis *analysis;
	const MxAspect *aspect;
	char *name;
	GPtrArray *groups; /* MxGroup, by item */

	/* What some aspects prepare. The level frees it. */
	const char **sets; /* by thread or load object: the name of its set, or NULL */
	MxCondition *expression;

	GHashTable *by_value, *by_identity;
	int64_t last_value;
	const MxGroup *last_group;
};

MxLevel *mx_level_new(MxAnalysis *analysis, const MxAspect *aspect, GError **error);

/** The group of @sample, or NULL with *@failure set. */
const MxGroup *mx_level_find(MxLevel *level, const MxThread *thread, const MxSample *sample,
			     GError **failure);

static inline const MxGroup *mx_level_group(const MxLevel *level, uint32_t item)
{
	return level->groups->pdata[item];
}

/**
 * Measures the selection by @count levels. The items at depth N are those of the Nth level, whose
 * groups are then numbered in their natural order.
 */
MxTally *mx_levels_query(MxLevel *const *levels, size_t count, GError **error);

/** The samples of @group, which @level, of an aspect of threads, must outlive. */
MxCondition *mx_level_condition(MxLevel *level, const MxGroup *group);

void mx_level_free(MxLevel *level);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxLevel, mx_level_free)
