#include "display/table/export/flames.h"

#include <stdio.h>

#include "display/table/export/metadata.h"

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* A caller is never narrower than its callee, and comes before it, so none is cut off from it. */
static int by_width(const void *a, const void *b)
{
	const MxFlame *x = a, *y = b;

	return ORDER(y->width, x->width) ?: ORDER(x->depth, y->depth);
}

static int by_caller_and_name(const void *a, const void *b)
{
	const MxFlame *x = a, *y = b;

	return ORDER(x->depth, y->depth) ?: ORDER(x->parent, y->parent) ?: strcmp(x->name, y->name);
}

static int by_start(const void *a, const void *b)
{
	const MxFlame *x = a, *y = b;

	return ORDER(x->start, y->start) ?: ORDER(x->depth, y->depth);
}

static void keep_widest(MxFlames *self, const MxTally *stacks, const int64_t *widths)
{
	GArray *flames = self->flames;
	int64_t least = 1;
	size_t count = 0;

	for (uint32_t i = 0; i < stacks->count; i++) {
		MxTallyNode node = stacks->nodes[i];
		MxFlame flame = { i, node.parent, node.depth, .width = widths[i] };

		count += !i || flame.width;
		if (!i || flame.width >= least)
			g_array_append_val(flames, flame);
		if (flames->len == 2 * MX_MAX_FLAMES ||
		    (i + 1 == stacks->count && flames->len > MX_MAX_FLAMES)) {
			g_array_sort(flames, by_width);
			g_array_set_size(flames, MX_MAX_FLAMES);
			least = g_array_index(flames, MxFlame, MX_MAX_FLAMES - 1).width;
		}
	}
	self->omitted = count - flames->len;
}

static void place(GArray *flames, uint32_t node_count)
{
	g_autofree int64_t *free_from = g_new0(int64_t, node_count);

	g_array_sort(flames, by_caller_and_name);
	for (guint i = 1; i < flames->len; i++) {
		MxFlame *flame = &g_array_index(flames, MxFlame, i);

		flame->start = free_from[flame->node] = free_from[flame->parent];
		free_from[flame->parent] += flame->width;
	}
	g_array_sort(flames, by_start);
}

MxFlames *mx_flames_new(const MxAnalysis *analysis, const MxTally *stacks, unsigned before,
			unsigned after)
{
	g_autofree int64_t *widths = g_new0(int64_t, stacks->count);
	MxFlames *self = g_new0(MxFlames, 1);

	for (uint32_t i = stacks->count; i-- > 1;) {
		widths[i] += MAX(mx_tally_own(stacks, i)[before], mx_tally_own(stacks, i)[after]);
		widths[stacks->nodes[i].parent] += widths[i];
	}
	self->flames = g_array_new(FALSE, FALSE, sizeof(MxFlame));
	self->names = g_string_chunk_new(BUFSIZ);
	keep_widest(self, stacks, widths);
	for (guint i = 0; i < self->flames->len; i++) {
		MxFlame *flame = &g_array_index(self->flames, MxFlame, i);
		g_autofree char *name =
			mx_export_function_name(analysis, stacks->nodes[flame->node].item);

		flame->name = g_string_chunk_insert_const(self->names, name);
	}
	place(self->flames, stacks->count);
	return self;
}

void mx_flames_free(MxFlames *flames)
{
	g_array_unref(flames->flames);
	g_string_chunk_free(flames->names);
	g_free(flames);
}
