/* Numbers the recorded stacks that selected samples have. */
#pragma once

#include "display/web/provider.h"

/**
 * Those of all sides. If @in_any_view, also those that another view mode or only_my_code would
 * select, and these settings may then have changed.
 */
MxStackList *mx_stack_list_select(MxWeb *web, bool in_any_view, GError **error);

void mx_stack_list_free(MxStackList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxStackList, mx_stack_list_free)
