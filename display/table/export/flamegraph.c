#include <inttypes.h>
#include <math.h>

#include "common/base/array.h"
#include "common/base/text.h"
#include "common/base/units.h"
#include "display/analysis/noise.h"
#include "display/table/export/export.h"
#include "display/table/export/metadata.h"
#include "display/table/format.h"

/* In pixels. */
#define ROW 18
#define TOP 98

/* Browsers get slow with more. */
#define MAX_FLAMES 25000

typedef struct {
	uint32_t node; /* in the tally */
	uint32_t parent;
	uint32_t depth;
	const char *name; /* printable */
	int64_t start, width;
} Flame;

typedef struct {
	GArray *flames; /* Flame, in preorder with callees by name; the first is the total */
	size_t omitted; /* the narrowest, beyond MAX_FLAMES */
	GStringChunk *names;
} Flames;

/* A caller is never narrower than its callee, and comes before it, so none is cut off from it. */
static int by_width(const void *a, const void *b)
{
	const Flame *x = a, *y = b;

	return MX_COMPARE(y->width, x->width) ?: MX_COMPARE(x->depth, y->depth);
}

static int by_caller_and_name(const void *a, const void *b)
{
	const Flame *x = a, *y = b;

	return MX_COMPARE(x->depth, y->depth) ?: MX_COMPARE(x->parent, y->parent) ?: strcmp(x->name, y->name);
}

static int by_start(const void *a, const void *b)
{
	const Flame *x = a, *y = b;

	return MX_COMPARE(x->start, y->start) ?: MX_COMPARE(x->depth, y->depth);
}

static void keep_widest(Flames *self, const MxTally *stacks, const int64_t *widths)
{
	GArray *flames = self->flames;
	int64_t least = 1;
	size_t count = 0;

	for (uint32_t i = 0; i < stacks->count; i++) {
		MxTallyNode node = stacks->nodes[i];
		Flame flame = { i, node.parent, node.depth, .width = widths[i] };

		count += !i || flame.width;
		if (!i || flame.width >= least)
			g_array_append_val(flames, flame);
		if (flames->len == 2 * MAX_FLAMES ||
		    (i + 1 == stacks->count && flames->len > MAX_FLAMES)) {
			g_array_sort(flames, by_width);
			g_array_set_size(flames, MAX_FLAMES);
			least = g_array_index(flames, Flame, MAX_FLAMES - 1).width;
		}
	}
	self->omitted = count - flames->len;
}

static void place(GArray *flames, uint32_t node_count)
{
	g_autofree int64_t *free_from = g_new0(int64_t, node_count);

	g_array_sort(flames, by_caller_and_name);
	for (guint i = 1; i < flames->len; i++) {
		Flame *flame = &g_array_index(flames, Flame, i);

		flame->start = free_from[flame->node] = free_from[flame->parent];
		free_from[flame->parent] += flame->width;
	}
	g_array_sort(flames, by_start);
}

/* A stack is as wide as the larger of its weights for the events @before and @after. */
static Flames *flames_new(const MxAnalysis *analysis, const MxTally *stacks, unsigned before,
			  unsigned after)
{
	g_autofree int64_t *widths = g_new0(int64_t, stacks->count);
	Flames *self = g_new0(Flames, 1);

	for (uint32_t i = stacks->count; i-- > 1;) {
		widths[i] += MAX(mx_tally_own(stacks, i)[before], mx_tally_own(stacks, i)[after]);
		widths[stacks->nodes[i].parent] += widths[i];
	}
	self->flames = g_array_new(FALSE, FALSE, sizeof(Flame));
	self->names = g_string_chunk_new(BUFSIZ);
	keep_widest(self, stacks, widths);
	for (guint i = 0; i < self->flames->len; i++) {
		Flame *flame = &g_array_index(self->flames, Flame, i);
		g_autofree char *name =
			mx_export_function_name(analysis, stacks->nodes[flame->node].item);

		flame->name = g_string_chunk_insert_const(self->names, name);
	}
	place(self->flames, stacks->count);
	return self;
}

static void flames_free(Flames *flames)
{
	g_array_unref(flames->flames);
	g_string_chunk_free(flames->names);
	g_free(flames);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Flames, flames_free)

/* The least shares of the width that are drawn, and that get a label. */
#define MIN_BOX 0.0002
#define MIN_LABEL 0.015

#define MAX_LABEL_CHARACTERS 240

static const char style[] = {
#include "display/table/export/flamegraph.css.inc"
	0
};

static const char script[] = {
#include "display/table/export/flamegraph.js.inc"
	0
};

typedef struct {
	double hue, saturation, lightness;
} Colour;

static const Colour category_colours[MX_CATEGORIES] = {
	[MX_CATEGORY_OTHER] = { 240, 4, 82 },    [MX_CATEGORY_NATIVE] = { 20, 92, 72 },
	[MX_CATEGORY_MANAGED] = { 115, 48, 68 }, [MX_CATEGORY_GENERATED] = { 175, 48, 66 },
	[MX_CATEGORY_RUNTIME] = { 50, 82, 68 },  [MX_CATEGORY_KERNEL] = { 215, 70, 78 },
};

static const Colour more = { 4, 90, 66 }, less = { 212, 85, 64 }, same = { 240, 4, 86 };

typedef struct {
	MxAnalysis *analysis;
	FILE *file;
	const MxTally *stacks;
	unsigned before, after; /* weights of the tally; the same one unless sides are compared */
	int64_t width;          /* of the total */
} Picture;

/* XML can't hold U+FFFE and U+FFFF, even escaped. */
static void put_text(FILE *file, const char *before, const char *printable, const char *after)
{
	g_autofree char *escaped = g_markup_escape_text(printable, -1);
	g_autoptr(GString) text = g_string_new(escaped);

	g_string_replace(text, "\xef\xbf\xbe", "\\xef\\xbf\\xbe", 0);
	g_string_replace(text, "\xef\xbf\xbf", "\\xef\\xbf\\xbf", 0);
	fprintf(file, "%s%s%s", before, text->str, after);
}

static void put_fill(FILE *file, Colour colour)
{
	fprintf(file, " fill=\"hsl(%.0f,%.0f%%,%.0f%%)\"", colour.hue, colour.saturation,
		colour.lightness);
}

static void put_share(FILE *file, const char *attribute, double share)
{
	char digits[G_ASCII_DTOSTR_BUF_SIZE];

	fprintf(file, " %s=\"%s%%\"", attribute,
		g_ascii_formatd(digits, sizeof(digits), "%.3f", 100 * share));
}

static void append_weight(GString *text, const Picture *self, int64_t weight)
{
	if (!mx_event_is_time(mx_export_event_type(self->analysis)))
		g_string_append_printf(text, "%" PRId64, weight);
	else if (weight && weight < MX_MILLISECOND)
		g_string_append_printf(text, "%s s",
				       mx_format_exact(MX_COLUMN_SECONDS, weight).text);
	else
		g_string_append_printf(text, "%s s",
				       weight ? mx_format_rounded(MX_COLUMN_SECONDS, weight).text
					      : "0");
}

static bool differs(const Picture *self, uint32_t node)
{
	return mx_difference_is_significant(self->stacks, mx_tally_total(self->stacks, node), 1,
					    mx_export_event(self->analysis));
}

static void append_numbers(GString *text, const Picture *self, uint32_t node)
{
	const int64_t *totals = mx_tally_total(self->stacks, node);
	int64_t before = totals[self->before], after = totals[self->after];

	append_weight(text, self, before);
	if (self->before == self->after) {
		g_string_append_printf(text, ", %s %% of the total; itself ",
				       mx_format_percent(after, self->width).text);
		append_weight(text, self, mx_tally_own(self->stacks, node)[self->after]);
		return;
	}
	g_string_append(text, " before, ");
	append_weight(text, self, after);
	g_string_append(text, after < before ? " after: -" : " after: +");
	append_weight(text, self, ABS(after - before));
	if (before && after / before < 1000000)
		g_string_append_printf(text, " (%c%s %%)", after < before ? '-' : '+',
				       mx_format_percent(ABS(after - before), before).text);
	if (before != after && !differs(self, node))
		g_string_append(text, ", within sampling error");
}

static Colour choose_colour(const Picture *self, const Flame *flame)
{
	const int64_t *totals = mx_tally_total(self->stacks, flame->node);
	double before = (double)totals[self->before], after = (double)totals[self->after];

	if (self->before != self->after) {
		Colour colour = after > before ? more : less;

		if (before == after || !differs(self, flame->node))
			return same;
		colour.lightness += 24 * (1 - sqrt(fabs(after - before) / MAX(before, after)));
		return colour;
	}
	Colour colour = category_colours[mx_function_category(
		self->analysis->profile->catalog, self->stacks->nodes[flame->node].item)];
	/* Neighbours differ a little, and a function looks the same in every picture. */
	guint hash = g_str_hash(flame->name) * 2654435761U;

	colour.hue += (double)(hash >> 28) - 8;
	colour.lightness += (double)(hash >> 25 & 7) - 4;
	return colour;
}

static double share_of(const Picture *self, int64_t weight)
{
	return self->width ? (double)weight / (double)self->width : 0;
}

/* Most frames have room only for the start of a name, so a Java method's package is left out. */
static char *label_of(const Picture *self, const Flame *flame)
{
	const MxCatalog *catalog = self->analysis->profile->catalog;
	const char *name = flame->name;

	if (mx_function(catalog, self->stacks->nodes[flame->node].item)->object == MX_OBJECT_JAVA)
		for (size_t length;
		     g_ascii_islower(*name) && name[length = strcspn(name, ".( ")] == '.';)
			name += length + 1;
	return g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), MAX_LABEL_CHARACTERS));
}

/* Each frame is a picture of its own, which cuts off its label at any width of the window. */
static void put_flame(const Picture *self, const Flame *flame)
{
	double share = flame->depth ? share_of(self, flame->width) : 1;
	g_autofree char *label = label_of(self, flame);
	g_autoptr(GString) numbers = g_string_new(NULL);
	FILE *file = self->file;

	fputs("<svg", file);
	if (share < MIN_LABEL)
		fputs(share < MIN_BOX ? " class=\"thin\"" : " class=\"narrow\"", file);
	put_share(file, "x", share_of(self, flame->start));
	put_share(file, "width", share);
	fprintf(file, " y=\"%u\" height=\"%d\" data-s=\"%" PRId64 "\" data-w=\"%" PRId64 "\">",
		flame->depth * ROW, ROW, flame->start, flame->width);
	append_numbers(numbers, self, flame->node);
	put_text(file, "<title>", flame->name, "\n");
	fprintf(file, "%s</title><rect width=\"100%%\" height=\"%d\" rx=\"3\"", numbers->str, ROW);
	put_fill(file, choose_colour(self, flame));
	put_text(file, "/><text x=\"4\" y=\"13\">", label, "</text></svg>\n");
}

static void put_key(FILE *file, Colour colour, const char *meaning)
{
	fputs("<tspan", file);
	put_fill(file, colour);
	fprintf(file, ">&#x25a0;</tspan> %s&#x2003;", meaning);
}

static void put_legend(const Picture *self, const Flames *flames)
{
	bool is_shown[MX_CATEGORIES] = { 0 };

	fputs("<text class=\"note\" x=\"1%\" y=\"68\">", self->file);
	if (self->before != self->after) {
		put_key(self->file, more, "More");
		put_key(self->file, less, "Less");
		put_key(self->file, same, "Within sampling error");
		fputs("A stack is as wide as the larger of its two values.&#x2003;", self->file);
	}
	for (guint i = 1; i < flames->flames->len && self->before == self->after; i++) {
		uint32_t node = g_array_index(flames->flames, Flame, i).node;

		is_shown[mx_function_category(self->analysis->profile->catalog,
					      self->stacks->nodes[node].item)] = true;
	}
	for (int i = 0; i < MX_CATEGORIES; i++)
		if (is_shown[i])
			put_key(self->file, category_colours[i], mx_category_names[i]);
	if (flames->omitted)
		fprintf(self->file, "The %zu narrowest frames are left out.", flames->omitted);
	fputs("</text>\n", self->file);
}

static void put_heading(const Picture *self, unsigned height)
{
	g_autofree char *title = mx_export_title(self->analysis);
	g_autofree char *settings = mx_export_settings(self->analysis);
	g_autofree char *metric = mx_text_printable(mx_export_event_type(self->analysis)->title);
	FILE *file = self->file;

	fprintf(file,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"100%%\" height=\"%u\">\n"
		"<style><![CDATA[\n%s]]></style>\n",
		height, style);
	put_text(file, "<title>", title, "</title>\n");
	put_text(file, "<text id=\"title\" x=\"1%\" y=\"28\">", title, "</text>\n");
	put_text(file, "<text class=\"note\" x=\"1%\" y=\"49\">", metric, "; ");
	put_text(file, "", settings, "</text>\n");
	fputs("<text id=\"status\" x=\"1%\" y=\"89\"/>\n", file);
	fputs("<foreignObject id=\"controls\" x=\"59%\" y=\"10\" width=\"40%\" height=\"30\"/>\n",
	      file);
}

/* The root is at the top, so that one deep stack does not push the rest off the screen. */
static bool write_flamegraph(MxAnalysis *analysis, const MxOutput *output, GError **error)
{
	g_autoptr(MxTally) stacks = mx_query_stacks(analysis, error);
	unsigned event = mx_export_event(analysis), rows = 1;

	if (!stacks)
		return false;

	Picture self = { analysis, output->file, stacks, mx_tally_index(stacks, 0, event),
			 .after = mx_tally_index(stacks, stacks->sides.count - 1, event) };
	g_autoptr(Flames) flames = flames_new(analysis, stacks, self.before, self.after);
	const Flame *all = &g_array_index(flames->flames, Flame, 0);

	self.width = all->width;
	for (guint i = 0; i < flames->flames->len; i++)
		if (share_of(&self, all[i].width) >= MIN_BOX)
			rows = MAX(rows, all[i].depth + 1);
	put_heading(&self, TOP + (rows + 1) * ROW);
	put_legend(&self, flames);
	fprintf(self.file,
		"<svg id=\"graph\" x=\"1%%\" y=\"%d\" width=\"98%%\" data-row=\"%d\" "
		"data-min-box=\"%s\" data-min-label=\"%s\" data-omitted=\"%zu\">\n",
		TOP, ROW, G_STRINGIFY(MIN_BOX), G_STRINGIFY(MIN_LABEL), flames->omitted);
	for (guint i = 0; i < flames->flames->len && mx_output_is_open(output); i++)
		put_flame(&self, &all[i]);
	if (mx_output_is_open(output))
		fprintf(self.file, "</svg>\n<script><![CDATA[\n%s]]></script>\n</svg>\n", script);
	return true;
}

const MxExporter mx_exporter_flamegraph = { .max_sides = 2, .write = write_flamegraph };
