/* Answers one kind of request of the page: when it is made, or ahead of time for a single file. */
#pragma once

#include <jansson.h>

#include "display/web/web.h"

/**
 * Recorded stacks in preorder. The page knows each by its index here, and has its weight. So an
 * answer in terms of these holds for any selection that has no others, even in a file.
 */
typedef struct {
	GArray *stacks;    /* uint32_t */
	uint32_t *indexes; /* by recorded stack */
} MxStackList;

/** While it is answered, @analysis has the selection, view mode and only_my_code of the page. */
typedef struct {
	MxWeb *web;
	MxShell *shell;
	MxAnalysis *analysis;
	GHashTable *parameters;
	unsigned event; /* the page's metric, which is also the one that @analysis sorts by */
	bool for_file;  /* the answer goes into a single file */
	/**
	 * For a file, all that the page may select. A server has them only if the provider numbers
	 * stacks: those of the selection, or all if the page asks with `stacks=all`.
	 */
	const MxStackList *stacks;
} MxRequest;

typedef struct MxEmbedder MxEmbedder;

typedef struct {
	const char *name;
	json_t *(*answer)(const MxRequest *request, GError **error);
	/** Calls mx_embed() for each answer that a single file should hold. May be NULL. */
	bool (*embed)(MxEmbedder *embedder, const MxRequest *request, GError **error);
	bool numbers_stacks;
} MxProvider;

/** The parameter @name, or NULL. */
const char *mx_request_text(const MxRequest *request, const char *name);

/** Fails unless the parameter @name is a number from 0 to @most. */
bool mx_request_number(const MxRequest *request, const char *name, int64_t most, int64_t *number,
		       GError **error);

/**
 * Puts in the file the answer, or the failure, of the request @name with @parameters, which are
 * names and values in turn and end in NULL. They may include `mode`, `mine` and `metric`. The page
 * gets it by asking with exactly these. Returns the bytes by which the file has grown.
 */
size_t mx_embed(MxEmbedder *embedder, const char *name, const char *const *parameters);
