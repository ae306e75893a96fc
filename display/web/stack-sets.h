/*
 * Sets of a request's stacks, which the page can weigh for any selection. Those stacks are in
 * preorder, so the ones that pass through a line of source are a few ranges.
 */
#pragma once

#include "display/web/request.h"

/** Numbered sets, which are empty at first. */
typedef GPtrArray MxStackSets;

MxStackSets *mx_stack_sets_new(void);

/** Starts or ends a range of @set at the stack @index, which is not before its last change. */
void mx_stack_sets_toggle(MxStackSets *sets, uint32_t set, uint32_t index);

/** The lengths of the runs of stacks that are out of and in @set, in turn. */
json_t *mx_stack_set_json(const MxStackSets *sets, uint32_t set);

/** The set, or 0 for none, of the recorded @stack or of a view's @item. */
typedef uint32_t (*MxSetFunc)(uint32_t item, void *context);

/** Puts each stack in one set. */
MxStackSets *mx_stack_sets_divide(const MxRequest *request, MxSetFunc set_of, void *context);

/** Adds each stack to the @exclusive set of its last item, and to the @inclusive sets of all. */
bool mx_stack_sets_of_view(const MxRequest *request, MxView *view, MxSetFunc set_of, void *context,
			   MxStackSets *exclusive, MxStackSets *inclusive, GError **error);
