/* Collects the rows of `source` and `disasm`: lines of text, some with metrics. */
#pragma once

#include "display/query/place.h"
#include "display/source/source.h"
#include "display/table/listing.h"

/** As wide as the number before a source line. */
#define MX_TEXT_INDENT "        "

typedef enum {
	MX_ROW_NOTE,
	MX_ROW_FUNCTION,
	MX_ROW_SOURCE,
	MX_ROW_INSTRUCTION,
} MxCodeRowKind;

typedef struct {
	MxCodeRowKind kind;
	/** NULL for a row without metrics. Otherwise it must last as long as the builder. */
	const MxFlat *flat;
	uint32_t item;       /* a class of @flat */
	MxPlace place;       /* its file may be NULL */
	const char *address; /* or NULL */
	const char *text;    /* without numbers and annotations */
	const char *remark;  /* the other file of a line, or what is inlined at an instruction */
	bool is_chosen;      /* it is code of what was asked for, and not only near it */
	const char *shown;   /* to people; the builder sets it */
} MxCodeRow;

/** Stands in for mx_source_find(). */
typedef const MxSource *(*MxSourceFunc)(MxPlace place, void *context);

typedef struct {
	MxAnalysis *analysis;
	MxSourceFunc find; /* or NULL */
	void *context;
	const GArray *comments;                /* MxComment, by line; or NULL */
	GArray *rows;                          /* MxCodeRow */
	const char *first_file, *first_object; /* for people; NULL if there is no part */

	GStringChunk *strings;
	GHashTable *missing;       /* files */
	const char *file, *object; /* of the last part */
} MxAnnotated;

MxAnnotated *mx_annotated_new(MxAnalysis *analysis);

/** The source that @place is in; or NULL, with a warning that says why. */
const MxSource *mx_annotated_find_source(MxAnnotated *self, MxPlace place);

/** Names the file and the load object of what follows. @source is NULL if @file was not found. */
void mx_annotated_start_part(MxAnnotated *self, uint32_t function, const char *file,
			     const MxSource *source);

/** Adds @row, which people see as @format says. */
void mx_annotated_add(MxAnnotated *self, const MxCodeRow *row, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/** Adds a row that shows @text below the text of source lines. */
void mx_annotated_add_remark(MxAnnotated *self, MxCodeRowKind kind, const char *text);

/** Adds the line of @row's place from @source, which may be NULL, labelled with its file or not. */
void mx_annotated_add_source(MxAnnotated *self, MxCodeRow row, const MxSource *source,
			     bool with_file);

/** A row is hot if it has this percentage of a listing's largest value of some metric. */
typedef struct {
	unsigned source;
	unsigned disasm;
} MxThresholds;

/** The settings `sthresh` and `dthresh`, which belong to @analysis. */
MxThresholds *mx_thresholds(MxAnalysis *analysis);

/** Marks the rows that reach the threshold for @kind in some metric. Shares are of @tally's. */
MxTable *mx_annotated_table(const MxAnnotated *self, const MxTally *tally, MxCodeRowKind kind);

void mx_annotated_free(MxAnnotated *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxAnnotated, mx_annotated_free)
