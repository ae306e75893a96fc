/*
 * A view maps each recorded stack to one shown stack, a path of functions that is never empty,
 * so all views have the same total. Only what is asked for is mapped and named.
 */
#pragma once

#include "display/model/bits.h"
#include "display/model/interrupt.h"
#include "display/model/roles.h"
#include "display/model/tree.h"

/** The most distinct shown stacks and beginnings of them. */
#define MX_MAX_SHOWN_STACKS (1 << 26)

/** Ends in NULL. */
extern const char *const mx_view_mode_names[MX_VIEW_MODES + 1];

typedef struct MxView MxView;

/** @profile and @roles must outlive the view. */
MxView *mx_view_new(MxProfile *profile, const MxStackRole *roles, MxViewMode mode);

typedef enum {
	MX_VISIBILITY_SHOW,
	MX_VISIBILITY_HIDE, /* its load object stands in for it */
	MX_VISIBILITY_API,  /* only if its caller is in another load object */
	MX_VISIBILITY_FOLD, /* into its caller */
	MX_VISIBILITIES,
} MxVisibility;

/** How to show @function where it runs in @frame. */
typedef MxVisibility (*MxVisibilityFunc)(const MxFrame *frame, uint32_t function, void *context);

/** Forgets all shown stacks, and starts a new version. With NULL, all functions are shown. */
void mx_view_set_visibility(MxView *view, MxVisibilityFunc visibility, void *context);

/** The nodes of one version mean nothing in another. */
unsigned mx_view_version(const MxView *view);

/**
 * Replaces each of the @count functions in @items with something finer, such as its line. They are
 * those shown for @frame, outermost first, or stand in for frames if that is NULL.
 */
typedef void (*MxRefineFunc)(const MxFrame *frame, uint32_t *items, uint32_t count, void *context);

/**
 * The stacks that @model shows, with what @refine makes of their functions. The view is kept in
 * *@kept, which starts as NULL and is the caller's to free, and is made anew for each version.
 */
MxView *mx_view_refine(MxView **kept, const MxView *model, MxRefineFunc refine, void *context);

/** The shown stacks so far. Its items are functions, unless it is refined. */
const MxTree *mx_view_tree(const MxView *view);

/** The distinct functions (uint32_t) in those stacks, of a view that is not refined. */
GArray *mx_view_functions(const MxView *view);

/** The node of the tree that shows the stack of a sample, or 0 if the tree has grown too large. */
uint32_t mx_view_map(MxView *view, uint32_t stack, GError **error);

/** Puts its node in the place of each of @count stacks, which are @stride numbers apart. */
bool mx_view_map_each(MxView *view, uint32_t *stacks, size_t stride, size_t count,
		      const MxInterrupt *interrupt, GError **error);

/** Maps all of @stacks, much sooner than one by one. May add callers to them. */
bool mx_view_map_all(MxView *view, MxBits *stacks, const MxInterrupt *interrupt, GError **error);

/** Whether the stacks of all samples are mapped, as is noted until the next version. */
bool mx_view_is_full(const MxView *view);
void mx_view_set_full(MxView *view);

void mx_view_free(MxView *view);
