/*
 * The viewer, as a server sees it. The page asks for `api/NAME?PARAMETERS`, relative to its own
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

/** The HTML of the page that asks a server. It states its own content security policy. */
GBytes *mx_web_page(void);
