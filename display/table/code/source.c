/* The report `source`. */
#include "common/base/array.h"
#include "display/analysis/code/body.h"
#include "display/analysis/code/measure.h"
#include "display/analysis/code/outline.h"
#include "display/analysis/warmup/commentary.h"
#include "display/analysis/work.h"
#include "display/query/sides.h"
#include "display/query/versions.h"
#include "display/table/code/annotated.h"
#include "display/table/code/code.h"

typedef struct {
	MxAnalysis *analysis;
	MxPlaces *places;
	const MxCodeChoice *choice;
	GArray *declarations; /* MxPlace, of the choice's functions */
	const MxLineMeasure *compiled;
	const MxLineMeasure *origins; /* for Cython's sources, if there are any */
	MxAnnotated *table;
	GHashTable *files; /* that have been listed */
} SourceListing;

/* Something to show at a line. The order of kinds is that of their rows. */
typedef struct {
	uint32_t line;
	enum {
		START_OF_FUNCTION,
		SAMPLED,
		HAS_CODE
	} kind;
	uint32_t item; /* the function, or the class of the line */
	bool is_chosen;
} Mark;

static MxPlace place_at(const SourceListing *self, const MxLineMeasure *measure, guint index)
{
	return mx_place(self->places, g_array_index(measure->places, uint32_t, index));
}

static void add_mark(GArray *marks, Mark mark)
{
	g_array_append_val(marks, mark);
}

static int compare_marks(const void *a, const void *b)
{
	const Mark *first = a, *second = b;

	if (first->line != second->line)
		return first->line < second->line ? -1 : 1;
	return (int)first->kind - (int)second->kind;
}

/* Class 0 has no weights, as the total is in no class. */
static void mark_code(SourceListing *self, MxPlace place, GArray *marks)
{
	const MxCodeBody *body = mx_body_of_function(self->analysis, place.function);
	g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(uint32_t));

	if (body && body->extents->len)
		mx_module_lines_with_code(
			mx_object(self->analysis->profile->catalog, body->owner)->module,
			g_array_index(body->extents, MxExtent, 0).offset, place.file, lines);
	for (guint i = 0; i < lines->len; i++)
		add_mark(marks, (Mark){ g_array_index(lines, uint32_t, i), .kind = HAS_CODE });
}

static void note_first_line(GTree *firsts, MxPlace place)
{
	void *function = GUINT_TO_POINTER(place.function);
	uint32_t known = GPOINTER_TO_UINT(g_tree_lookup(firsts, function));

	if (!known || place.line < known)
		g_tree_insert(firsts, function, GUINT_TO_POINTER(place.line));
}

static int compare_functions(const void *a, const void *b)
{
	return (a > b) - (a < b);
}

static bool is_near(const SourceListing *self, uint64_t line, uint64_t first, uint64_t last)
{
	return line + self->choice->margin >= first && line <= last + self->choice->margin;
}

/* The marks of the file of @start. Widens [*@first, *@last] to the choice's lines. */
static GArray *find_marks(SourceListing *self, const MxLineMeasure *measure, MxPlace start,
			  const MxSource *source, uint32_t *first, uint32_t *last)
{
	GArray *marks = g_array_new(FALSE, FALSE, sizeof(Mark));
	g_autoptr(GTree) firsts = g_tree_new(compare_functions);
	const GArray *functions = self->choice->functions;

	for (guint i = 0; i < functions->len + measure->places->len; i++) {
		bool is_sampled = i >= functions->len;
		MxPlace place = is_sampled ? place_at(self, measure, i - functions->len)
					   : g_array_index(self->declarations, MxPlace, i);

		if (place.file != start.file)
			continue;
		note_first_line(firsts, place);
		if (is_sampled)
			add_mark(marks,
				 (Mark){ place.line, SAMPLED, mx_line_class(self->places, place),
					 mx_code_choice_has_place(self->choice, &place) });
		if (mx_code_choice_has_place(self->choice, &place)) {
			*first = MIN(*first, place.line);
			*last = MAX(*last, place.line);
		}
	}
	for (GTreeNode *at = g_tree_node_first(firsts); at; at = g_tree_node_next(at)) {
		MxPlace place = { GPOINTER_TO_UINT(g_tree_node_key(at)),
				  GPOINTER_TO_UINT(g_tree_node_value(at)), start.file };
		bool is_chosen = mx_code_choice_has_place(self->choice, &place);

		/* Seeking a declaration in the text is slow. */
		if (self->choice->margin && !is_chosen && !is_near(self, place.line, *first, *last))
			continue;
		place.line = mx_first_line(self->analysis, place, source);
		if (self->choice->margin && is_chosen)
			*first = MIN(*first, place.line);
		add_mark(marks, (Mark){ place.line, START_OF_FUNCTION, .item = place.function });
	}
	if (source)
		mark_code(self, start, marks);
	g_array_sort(marks, compare_marks);
	return marks;
}

static void add_comments(SourceListing *self, MxPlace place)
{
	const GArray *comments = self->table->comments;
	const MxComment *all = comments ? (const MxComment *)comments->data : NULL;
	size_t count = comments ? comments->len : 0;

	for (size_t i = MX_BISECT(j, count, all[j].place.line < place.line);
	     i < count && all[i].place.line == place.line; i++)
		if (all[i].place.file == place.file)
			mx_annotated_add(self->table,
					 &(MxCodeRow){ MX_ROW_NOTE, .text = all[i].text },
					 MX_TEXT_INDENT "^ %s", all[i].text);
}

/* Adds the rows of @place's line, and returns the first mark that is after it. */
static const Mark *add_line(SourceListing *self, const MxLineMeasure *measure,
			    const MxSource *source, MxPlace place, const Mark *mark,
			    const Mark *end)
{
	MxCodeRow row = { .place = place };

	for (; mark < end && mark->line <= place.line; mark++) {
		if (mark->line < place.line)
			continue;
		row.is_chosen |= mark->is_chosen;
		if (mark->kind == START_OF_FUNCTION) {
			g_autofree char *name =
				mx_analysis_function_name(self->analysis, mark->item);

			mx_annotated_add_remark(self->table, MX_ROW_FUNCTION, name);
		} else if (!row.flat) {
			row.flat = measure->flat;
			row.item = mark->item;
		}
	}
	mx_annotated_add_source(self->table, row, source, false);
	add_comments(self, place);
	return mark;
}

/* Where the file has no text, only lines with marks are shown. */
static void add_file(SourceListing *self, const MxLineMeasure *measure, MxPlace start, bool whole)
{
	if (!start.line || !g_hash_table_add(self->files, (void *)start.file))
		return;

	const MxSource *source = mx_annotated_find_source(self->table, start);
	uint32_t margin = whole && !self->choice->margin ? UINT32_MAX : self->choice->margin;
	uint32_t first = UINT32_MAX, last = 0;
	g_autoptr(GArray) marks = find_marks(self, measure, start, source, &first, &last);
	const Mark *mark = (const Mark *)marks->data, *end = mark + marks->len;
	uint32_t count = source ? source->line_count : 0;

	first = first > margin ? first - margin : 1;
	last += MIN(margin, UINT32_MAX - last);
	mx_annotated_start_part(self->table, start.function, start.file, source);
	for (start.line = first; start.line <= MIN(last, count); start.line++)
		mark = add_line(self, measure, source, start, mark, end);
	while (mark < end && mark->line <= last) {
		start.line = mark->line;
		mark = mark->line < first || mark->kind == HAS_CODE
			       ? mark + 1
			       : add_line(self, measure, source, start, mark, end);
	}
}

static void add_sampled_files(SourceListing *self, const MxLineMeasure *measure)
{
	for (guint i = 0; i < measure->places->len; i++) {
		MxPlace place = place_at(self, measure, i);

		if (mx_code_choice_has_place(self->choice, &place))
			add_file(self, measure, place,
				 self->choice->file || !g_hash_table_size(self->files));
	}
}

/* With these, the rows of a function add up to its time. */
static void add_lineless(SourceListing *self)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < self->compiled->places->len; i++) {
		uint32_t index = g_array_index(self->compiled->places, uint32_t, i);
		MxPlace place = mx_place(self->places, index);

		if (place.line || !mx_code_choice_has(self->choice, place.function) ||
		    !g_hash_table_add(seen, GUINT_TO_POINTER(index)))
			continue;

		g_autofree char *name = mx_place_name(self->places, index);

		mx_annotated_add(self->table,
				 &(MxCodeRow){ MX_ROW_SOURCE, self->compiled->flat, index,
					       .text = name, .is_chosen = true },
				 "%6s. %s", "?", name);
	}
}

static void add_files(SourceListing *self)
{
	if (self->origins->places)
		add_sampled_files(self, self->origins);

	bool has_origins = g_hash_table_size(self->files);

	for (guint i = 0; i < self->declarations->len; i++) {
		MxPlace place = g_array_index(self->declarations, MxPlace, i);

		if (mx_code_choice_has_place(self->choice, &place))
			add_file(self, self->compiled, place, self->choice->file || !has_origins);
	}
	add_sampled_files(self, self->compiled);
	add_lineless(self);
}

bool mx_list_source(MxAnnotated *table, const MxCodeChoice *choice, const MxLineMeasure *compiled,
		    const MxLineMeasure *origins, GHashTable *shown, GError **error)
{
	MxAnalysis *analysis = table->analysis;
	MxCatalog *catalog = analysis->profile->catalog;
	g_autoptr(GArray) declarations = g_array_new(FALSE, FALSE, sizeof(MxPlace));
	g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
	SourceListing self = {
		analysis, mx_places(analysis), choice, declarations, compiled, origins, table, files
	};
	uint32_t first = g_array_index(choice->functions, uint32_t, 0);
	GHashTableIter each;

	for (guint i = 0; i < choice->functions->len; i++) {
		MxPlace place = mx_declaration_place(analysis,
						     g_array_index(choice->functions, uint32_t, i));

		/* Under compare, Cython's sources are all that is measured. */
		if (analysis->mode == MX_VIEW_USER && mx_sides_are_groups(analysis))
			place = mx_place(
				self.places,
				mx_place_origin(self.places, mx_place_intern(self.places, place)));
		g_array_append_val(declarations, place);
	}
	add_files(&self);
	g_hash_table_iter_init(&each, files);
	for (void *file; g_hash_table_iter_next(&each, &file, NULL);)
		g_hash_table_add(shown, file);
	return g_hash_table_size(files) ||
	       mx_fail(error, MX_ERROR_USAGE, "no source lines are known for %s%s",
		       mx_function_name(catalog, first, MX_NAME_LONG),
		       mx_function(catalog, first)->symbol
			       ? ": compile it with -g, or install its debug package"
			       : "");
}

MxTable *mx_annotate_source(MxAnalysis *analysis, const MxCodeChoice *choice, GError **error)
{
	g_auto(MxLineMeasure) compiled = { 0 }, origins = { 0 };
	g_autoptr(MxAnnotated) table = mx_annotated_new(analysis);
	g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
	g_autoptr(GArray) comments = NULL;

	if (mx_side_count(analysis) == 1 && mx_require_jvm(analysis->profile, NULL) &&
	    !(table->comments = comments = mx_jit_commentary(analysis, error)))
		return NULL;
	if (!mx_measure_lines(analysis, false, &compiled, &origins, error) ||
	    !mx_list_source(table, choice, &compiled, &origins, shown, error))
		return NULL;
	mx_warn_of_other_versions(analysis, shown);
	return mx_annotated_table(table, compiled.tally, MX_ROW_SOURCE);
}
