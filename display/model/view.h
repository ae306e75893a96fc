/*
 * A view maps each recorded stack to one shown stack, a path of functions that is never empty,
 * so all views have the same total. Only what is asked for is mapped and named.
 */
#pragma once

#include "display/model/roles.h"
#include "display/model/tree.h"

/** The most distinct shown stacks and beginnings of them. */
#define MX_MAX_SHOWN_STACKS (1 << 26)

/** Ends in NULL. */
extern const char *const mx_view_mode_names[MX_VIEW_MODES + 1];

typedef struct MxView MxView;

/** @profile and @roles must outlive the view. */
MxView *mx_view_new(MxProfile *profile, const MxStackRole *roles, MxViewMode mode);

/** The shown stacks so far. Its items are functions. */
const MxTree *mx_view_tree(const MxView *view);

/** The distinct functions (uint32_t) in those stacks. */
GArray *mx_view_functions(const MxView *view);

/** The node of the tree that shows the stack of a sample, or 0 if the tree has grown too large. */
uint32_t mx_view_map(MxView *view, uint32_t stack, GError **error);

void mx_view_free(MxView *view);
