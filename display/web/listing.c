#include "display/web/listing.h"

#include "display/query/align.h"
#include "display/query/sources.h"
#include "display/query/versions.h"
#include "display/table/code/code.h"
#include "display/table/json.h"
#include "display/web/stack-sets.h"

/* A single file holds so many source lines around a function's own. */
#define FILE_MARGIN 25
/* Of code that a function is inlined in, so many rows are shown around its own instructions. */
#define INLINED_MARGIN 6
#define MAX_PROBLEMS 3

typedef struct {
	const MxFlat *flat;
	MxStackSets *exclusive, *inclusive;
} Sets;

struct MxListingBuilder {
	const MxRequest *request;
	MxListingStore *store;
	bool of_instructions;
	MxLineMeasure compiled, origins;
	MxPcMeasure pcs;
	Sets sets[2];
	const MxView *view;  /* whose items are being put in sets */
	json_t *problems;    /* of the listing that is being made: an object's keys */
	GHashTable *files;   /* that have been listed */
	GHashTable *sources; /* the MxSource of the latest listing */
	size_t effort;
};

static uint32_t set_of(uint32_t item, void *builder)
{
	const MxListingBuilder *self = builder;
	MxAnalysis *analysis = self->request->analysis;
	uint32_t aligned = mx_align_item(analysis, self->view, item);

	return self->of_instructions
		       ? aligned
		       : mx_line_class(mx_places(analysis), mx_place(mx_places(analysis), aligned));
}

static bool find_sets(MxListingBuilder *self, Sets *sets, MxView *view, const MxFlat *flat,
		      GError **error)
{
	*sets = (Sets){ flat, mx_stack_sets_new(), mx_stack_sets_new() };
	self->view = view;
	return !view || mx_stack_sets_of_view(self->request, view, set_of, self, sets->exclusive,
					      sets->inclusive, error);
}

static bool measure(MxListingBuilder *self, GError **error)
{
	MxAnalysis *analysis = self->request->analysis;

	if (self->of_instructions)
		return mx_measure_pcs(analysis, &self->pcs, error) &&
		       find_sets(self, &self->sets[0], self->pcs.view, self->pcs.flat, error);
	return mx_measure_lines(analysis, analysis->selection->len > 0, &self->compiled,
				&self->origins, error) &&
	       find_sets(self, &self->sets[0], self->compiled.view, self->compiled.flat, error) &&
	       find_sets(self, &self->sets[1], self->origins.view, self->origins.flat, error);
}

MxListingBuilder *mx_listing_builder_new(const MxRequest *request, bool of_instructions,
					 MxListingStore *store, GError **error)
{
	g_autoptr(MxListingBuilder) self = g_new(MxListingBuilder, 1);

	*self = (MxListingBuilder){ request, store, .of_instructions = of_instructions };
	self->files = g_hash_table_new(NULL, NULL);
	self->sources = g_hash_table_new(NULL, NULL);
	return measure(self, error) ? g_steal_pointer(&self) : NULL;
}

static const MxSource *find_source(MxPlace place, void *builder)
{
	MxListingBuilder *self = builder;
	g_autoptr(GError) error = NULL;
	const MxSource *source = mx_source_find(mx_sources(self->request->analysis), place.function,
						place.file, &error);
	const char *problem = source ? source->warning : error->message;

	if (source)
		g_hash_table_add(self->sources, (void *)source);
	if (problem && json_object_size(self->problems) < MAX_PROBLEMS) {
		json_auto_t *text = mx_json_text(problem);

		json_object_set_new(self->problems, json_string_value(text), json_true());
	}
	return source;
}

/* Its number in the store; or -1 if the row has no metrics. */
static json_int_t store_set(MxListingBuilder *self, const MxCodeRow *row, bool inclusive)
{
	const Sets *sets = &self->sets[row->flat != self->sets[0].flat];

	if (!row->flat)
		return -1;
	return mx_json_set_add(
		&self->store->sets,
		mx_stack_set_json(inclusive ? sets->inclusive : sets->exclusive, row->item));
}

static guint store_row(MxListingBuilder *self, const MxCodeRow *row)
{
	const char *text = row->kind == MX_ROW_NOTE ? row->shown : row->text;

	return mx_json_set_add(
		&self->store->rows,
		json_pack("[iisooIIi]", row->kind, row->place.line, row->address ?: "",
			  mx_json_text(text ?: ""), mx_json_text(row->remark ?: ""),
			  store_set(self, row, false), store_set(self, row, true), row->is_chosen));
}

static bool is_wanted(const MxListingBuilder *self, const GArray *rows, guint index)
{
	MxCodeRowKind kind = g_array_index(rows, MxCodeRow, index).kind;
	bool wanted = !self->of_instructions || kind == MX_ROW_NOTE || kind == MX_ROW_FUNCTION;

	for (guint i = index - MIN(index, INLINED_MARGIN);
	     !wanted && i < MIN(index + INLINED_MARGIN + 1, rows->len); i++)
		wanted = g_array_index(rows, MxCodeRow, i).is_chosen;
	return wanted;
}

/* Each is the step from the last one's number in the store, which is mostly 1. */
static json_t *store_rows(MxListingBuilder *self, const GArray *rows)
{
	static const MxCodeRow gap = { MX_ROW_NOTE, .shown = "..." };
	json_t *steps = json_array();
	json_int_t last = 0;
	bool in_gap = false;

	for (guint i = 0; i < rows->len; i++) {
		bool wanted = is_wanted(self, rows, i);

		if (wanted || !in_gap) {
			guint number =
				store_row(self, wanted ? &g_array_index(rows, MxCodeRow, i) : &gap);

			json_array_append_new(steps, json_integer(number - last));
			last = number;
		}
		in_gap = !wanted;
	}
	return steps;
}

json_t *mx_listing_build(MxListingBuilder *self, uint32_t function)
{
	MxAnalysis *analysis = self->request->analysis;
	const MxThresholds *thresholds = mx_thresholds(analysis);
	g_autoptr(MxCodeChoice) subject = mx_code_choice_new();
	g_autoptr(MxAnnotated) table = mx_annotated_new(analysis);
	g_autoptr(GError) error = NULL;
	json_auto_t *problems = json_object();

	mx_code_choice_add(subject, function);
	subject->margin = self->request->for_file ? FILE_MARGIN : 0;
	g_hash_table_remove_all(self->sources);
	self->problems = problems;
	table->find = find_source;
	table->context = self;
	if (self->of_instructions)
		mx_list_instructions(table, subject, &self->pcs);
	else if (!mx_list_source(table, subject, &self->compiled, &self->origins, self->files,
				 &error))
		return json_pack("{so}", "error", mx_json_text(error->message));
	self->effort += table->rows->len;
	return json_pack("{sososOsiso}", "file", mx_json_text(table->first_file ?: ""), "object",
			 mx_json_text(table->first_object ?: ""), "problems", problems, "threshold",
			 self->of_instructions ? thresholds->disasm : thresholds->source, "steps",
			 store_rows(self, table->rows));
}

void mx_listing_builder_add_sources(const MxListingBuilder *builder, GHashTable *paths)
{
	GHashTableIter each;
	void *source;

	for (g_hash_table_iter_init(&each, builder->sources);
	     g_hash_table_iter_next(&each, &source, NULL);)
		g_hash_table_add(paths, g_strdup(((const MxSource *)source)->path));
}

void mx_listing_builder_finish(const MxListingBuilder *builder)
{
	if (g_hash_table_size(builder->files))
		mx_warn_of_other_versions(builder->request->analysis, builder->files);
}

size_t mx_listing_builder_effort(const MxListingBuilder *builder)
{
	return builder->effort;
}

void mx_listing_builder_free(MxListingBuilder *builder)
{
	for (size_t i = 0; i < G_N_ELEMENTS(builder->sets); i++) {
		g_clear_pointer(&builder->sets[i].exclusive, g_ptr_array_unref);
		g_clear_pointer(&builder->sets[i].inclusive, g_ptr_array_unref);
	}
	mx_line_measure_clear(&builder->compiled);
	mx_line_measure_clear(&builder->origins);
	mx_pc_measure_clear(&builder->pcs);
	g_hash_table_unref(builder->files);
	g_hash_table_unref(builder->sources);
	g_free(builder);
}
