/*
 * The viewer. A served page asks for `api/NAME?PARAMETERS`, relative to its own
 * address and with that address's query repeated, and expects status 200 and mx_web_answer()'s
 * JSON. While an experiment is unfinished it asks for `about` every two seconds, and draws anew
 * when another MxWeb answers.
 */
#pragma once

#include "display/shell/shell.h"

typedef struct MxWeb MxWeb;

/**
 * Takes @shell, which has experiments open. Its settings are where the page starts, and its
 * selection is all that the page gets to see. @words are the commands of `mx display` that gave
 * them, and @paths the experiments as a user would name them. Both are copied. @words may be NULL.
 */
MxWeb *mx_web_new(MxShell *shell, const char *const *words, const char *const *paths);

MxAnalysis *mx_web_analysis(const MxWeb *web);

/**
 * The JSON that answers the request @name with @parameters (text by name; unknown ones are
 * ignored). A failure is {"error": TEXT}, with "fault" if it lies at that character of the filter.
 * Each MxWeb numbers functions and stacks in its own way, so a request whose `edition` is that of
 * another gets {"outdated": true}.
 */
GBytes *mx_web_answer(MxWeb *web, const char *name, GHashTable *parameters);

void mx_web_free(MxWeb *web);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxWeb, mx_web_free)

/** All that a page without a server may ask, for page/embedded.js. Free with free(). */
char *mx_web_embed(MxWeb *web, GError **error);

/** The set of the paths of the sources whose text has been embedded. */
GHashTable *mx_web_sources(const MxWeb *web);

/** An HTML page whose content security policy allows only @script and @style. */
GBytes *mx_web_document(const char *script, const char *style, const char *answers);

/** The viewer that holds the @answers of mx_web_embed(), or with NULL asks a server. */
GBytes *mx_web_page(const char *answers);
