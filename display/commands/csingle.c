/* The callers and callees of a stack fragment, and the commands that edit it. */
#include "display/commands/command.h"
#include "display/commands/lookup.h"
#include "display/query/align.h"
#include "display/query/fragment.h"
#include "display/table/listing.h"

typedef enum {
	START,
	PREPEND,
	APPEND,
	REMOVE_FIRST,
	REMOVE_LAST,
} Edit;

typedef struct {
	GArray *functions; /* uint32_t, caller first */
	char *slice;       /* of the foreach under which it was started, or NULL */
} Fragment;

static void *new_fragment(G_GNUC_UNUSED MxAnalysis *analysis)
{
	Fragment *fragment = g_new0(Fragment, 1);

	fragment->functions = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	return fragment;
}

static void free_fragment(void *data)
{
	Fragment *fragment = data;

	g_array_unref(fragment->functions);
	g_free(fragment->slice);
	g_free(fragment);
}

static bool check_started(MxCall *call, const Fragment *fragment, GError **error)
{
	const char *slice = call->frontend->output.slice;

	if (!fragment->functions->len)
		return mx_call_fail(call, NULL, error,
				    "there is no stack fragment; 'csingle' starts one");
	return !slice || !g_strcmp0(slice, fragment->slice) ||
	       mx_call_fail(call, NULL, error,
			    "each slice would change the fragment again; repeat a script that "
			    "starts with 'csingle'");
}

static void apply_edit(MxCall *call, Fragment *fragment, Edit edit, uint32_t function)
{
	GArray *functions = fragment->functions;

	if (edit == START) {
		g_array_set_size(functions, 0);
		g_free(fragment->slice);
		fragment->slice = g_strdup(call->frontend->output.slice);
	}
	if (call->arguments[0])
		g_array_insert_val(functions, edit == PREPEND ? 0 : functions->len, function);
	else if (functions->len > 1)
		g_array_remove_index(functions, edit == REMOVE_FIRST ? 0 : functions->len - 1);
	else
		mx_analysis_warn(call->analysis, "the fragment keeps its only function");
}

static void add_row(MxListing *listing, const MxEntry *entry, const char *role,
		    const MxRowStyle *style)
{
	mx_listing_add(listing, entry, NULL, style);
	mx_table_add_text(listing->table, role);
}

static void add_neighbours(MxListing *listing, const MxFlat *flat, const char *role,
			   const char *caption)
{
	g_autoptr(GArray) entries = mx_listing_sorted_classes(listing, flat);

	for (guint i = 0; i < entries->len; i++)
		add_row(listing, &g_array_index(entries, MxEntry, i), role,
			&(MxRowStyle){ .captions_above = i ? NULL : caption });
}

static void add_fragment(MxListing *listing, const GArray *functions, const MxNeighbours *around)
{
	for (guint i = 0; i < functions->len; i++) {
		MxEntry entry = { g_array_index(functions, uint32_t, i), 0, around->own,
				  around->own };
		MxRowStyle style = { .without_values = i + 1 < functions->len };

		if (!i)
			style.captions_above = around->callers->classes->len
						       ? "Stack Fragment"
						       : "No Callers\nStack Fragment";
		if (!style.without_values && !around->callees->classes->len)
			style.captions_below = "No Callees";
		add_row(listing, &entry, style.without_values ? "fragment" : "self", &style);
	}
}

static MxTable *tabulate(MxCall *call, const MxTally *tally, const Fragment *fragment)
{
	g_autoptr(GArray) functions = g_array_copy(fragment->functions);
	uint32_t *items = (uint32_t *)functions->data;

	/* `compare` may have been set since they were named. */
	for (guint i = 0; i < functions->len; i++)
		items[i] = mx_align_function(call->analysis, items[i]);

	g_autoptr(MxNeighbours) around = mx_neighbours_find(
		tally, call->analysis->profile->catalog->functions->len, items, functions->len);
	MxListing listing = mx_listing_start(call->analysis, MX_LISTING_CALLS,
					     "Callers and callees sorted by metric", tally);

	mx_table_add_columns(listing.table, &(MxColumn){ .key = "role" }, 1);
	add_neighbours(&listing, around->callers, "caller", "Callers");
	add_fragment(&listing, functions, around);
	add_neighbours(&listing, around->callees, "callee", "Callees");
	return mx_listing_finish(&listing);
}

static MxTable *report_fragment(MxCall *call, GError **error)
{
	static const MxAttachment attachment = { .create = new_fragment, .free = free_fragment };
	Fragment *fragment = mx_analysis_attached(call->analysis, &attachment);
	Edit edit = *(const Edit *)call->command->data;
	uint32_t function = 0;

	if (edit != START && !check_started(call, fragment, error))
		return NULL;
	if (call->arguments[0] &&
	    !mx_call_find_function(call, call->arguments[0], call->arguments[1], &function, error))
		return NULL;

	g_autoptr(MxTally) tally = mx_query_stacks(call->analysis, error);

	if (!tally)
		return NULL;
	apply_edit(call, fragment, edit, function);
	return tabulate(call, tally, fragment);
}

#define EDITS(edit) .data = &(const Edit){ edit }, .report = report_fragment
#define TAKES_FUNCTION                                                                             \
	.usage = "FUNCTION [N]", .flags = MX_COMMAND_REST, .completion = MX_COMPLETE_FUNCTION

const MxCommand mx_command_csingle = {
	.name = "csingle",
	.help = "Start a stack fragment with a function, and show its callers and callees",
	TAKES_FUNCTION,
	EDITS(START),
};

const MxCommand mx_command_cprepend = {
	.name = "cprepend",
	.help = "Put a caller before the stack fragment, and show it",
	TAKES_FUNCTION,
	EDITS(PREPEND),
};

const MxCommand mx_command_cappend = {
	.name = "cappend",
	.help = "Put a callee after the stack fragment, and show it",
	TAKES_FUNCTION,
	EDITS(APPEND),
};

const MxCommand mx_command_crmfirst = {
	.name = "crmfirst",
	.help = "Take the first function off the stack fragment, and show it",
	EDITS(REMOVE_FIRST),
};

const MxCommand mx_command_crmlast = {
	.name = "crmlast",
	.help = "Take the last function off the stack fragment, and show it",
	EDITS(REMOVE_LAST),
};
