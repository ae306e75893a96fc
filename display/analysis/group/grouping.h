/* Sorts samples into named groups by one key, or by a chain of them. */
#pragma once

#include "display/analysis/select/tokens.h"
#include "display/query/query.h"

#define MX_MAX_GROUPS (1 << 22)
#define MX_MAX_FIELDS_OF_GROUP 4

typedef struct MxGrouping MxGrouping;

/** Something by which samples can be grouped. */
typedef struct {
	const char *name; /* "thread" */
	const char *help;
	const char *token; /* the filters' name for its value; or else it has @value */

	/** May be NULL. */
	bool (*prepare)(MxGrouping *grouping, GError **error);
	int64_t (*value)(MxGrouping *grouping, const MxThread *thread, const MxSample *sample,
			 GError **failure);
	/** Free with g_free(). */
	char *(*label)(const MxGrouping *grouping, int64_t value);
	/** What the values of one group have in common. If this is NULL, that is their label. */
	size_t (*identity)(const MxGrouping *grouping, int64_t value);
	bool alphabetical; /* groups are in the order of their names, and not of their values */

	/** Numbers by which a program knows a group without parsing its name. They end in NULL. */
	const char *fields[MX_MAX_FIELDS_OF_GROUP + 1];
	/** If this is NULL, the one field is the value. */
	void (*identify)(const MxProfile *profile, int64_t value, int64_t *fields);
} MxGroupKey;

typedef struct {
	char *name;
	int64_t value;                          /* its lowest */
	int64_t fields[MX_MAX_FIELDS_OF_GROUP]; /* MX_NO_NUMBER where its values disagree */
	uint32_t item;
} MxGroup;

/** The groups of one key that have occurred. It is for one report, as settings may change. */
struct MxGrouping {
	MxAnalysis *analysis;
	const MxGroupKey *key;
	const MxSampleToken *token; /* the key's, or NULL */
	char *name;
	GPtrArray *groups; /* MxGroup, by item */

	/* What some keys prepare. The grouping frees it. */
	const char **sets; /* by thread or load object: the name of its set, or NULL */
	MxCondition *expression;

	GHashTable *by_value, *by_identity;
	int64_t last_value;
	const MxGroup *last_group;
};

MxGrouping *mx_grouping_new(MxAnalysis *analysis, const MxGroupKey *key, GError **error);

/** The group of @sample, or NULL with *@failure set. */
const MxGroup *mx_grouping_find(MxGrouping *grouping, const MxThread *thread,
				const MxSample *sample, GError **failure);

static inline const MxGroup *mx_grouping_group(const MxGrouping *grouping, uint32_t item)
{
	return grouping->groups->pdata[item];
}

/**
 * Measures the selection by @count groupings. The items at depth N are those of the Nth grouping,
 * whose groups are then numbered in their natural order.
 */
MxTally *mx_groupings_query(MxGrouping *const *groupings, size_t count, GError **error);

/** The samples of @group, which @grouping, of a key of threads, must outlive. */
MxCondition *mx_grouping_condition(MxGrouping *grouping, const MxGroup *group);

void mx_grouping_free(MxGrouping *grouping);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxGrouping, mx_grouping_free)
