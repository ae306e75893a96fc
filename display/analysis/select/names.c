#include "display/analysis/select/names.h"

#include "display/analysis/select/tokens.h"
#include "display/model/frames.h"
#include "display/model/thread-names.h"
#include "display/query/scan.h"

#define FOUND (UINT64_C(1) << MX_MAX_ORDERED_PATTERNS)

struct MxNameMatcher {
	const MxToken *subject;
	MxRelation relation;
	const GArray *names;
	bool *by_thread;  /* for each of its texts, from where @starts says */
	uint32_t *starts; /* by thread, and one more */
	bool splits_thread;
	bool *by_subject, *by_label;
	MxBits *passing[MX_VIEW_MODES];   /* the recorded stacks, as each view shows them */
	unsigned versions[MX_VIEW_MODES]; /* of the views, when those were worked out */
	MxViewMode mode;
	MxView *view;
};

/* Which functions of a view the patterns match. */
typedef struct {
	uint64_t *masks; /* by function: a bit for each pattern, or for a long list any bits */
	uint64_t count;  /* of functions that match; UINT64_MAX if a pattern matches none */
} Matches;

MxNameMatcher *mx_name_matcher_new(const MxNameTest *test)
{
	MxNameMatcher matcher = { test->subject, test->relation, .names = test->names };

	return g_memdup2(&matcher, sizeof(matcher));
}

void mx_name_matcher_free(MxNameMatcher *matcher)
{
	for (int mode = 0; mode < MX_VIEW_MODES; mode++)
		g_free(matcher->passing[mode]);
	g_free(matcher->by_thread);
	g_free(matcher->starts);
	g_free(matcher->by_subject);
	g_free(matcher->by_label);
	g_free(matcher);
}

/* Of the thread @item under its name at @position, or the label @item. */
static const char *text_of(const MxToken *token, const void *item, uint32_t position)
{
	if (token->kind != MX_TOKEN_THREADS)
		return item;
	return mx_sample_token(token)->thread_text == offsetof(MxThread, name)
		       ? mx_thread_name(item, position)
		       : G_STRUCT_MEMBER(const char *, item, mx_sample_token(token)->thread_text);
}

/* @items are the labels, or the threads, each once for each of its names. */
static bool *test_texts(const MxNameMatcher *matcher, MxAnalysis *analysis, const GPtrArray *items,
			GError **failure)
{
	bool of_threads = matcher->subject->is_thread;
	g_autofree bool *answers = g_new0(bool, items->len + 1);

	for (guint i = 0; i < matcher->names->len; i++) {
		const MxNamePattern *names = &g_array_index(matcher->names, MxNamePattern, i);
		bool any = false;

		for (guint j = 0, position = 0; j < items->len; j++) {
			position = j && items->pdata[j] == items->pdata[j - 1] ? position + 1 : 0;
			if (mx_pattern_matches(names->pattern,
					       text_of(names->token, items->pdata[j], position),
					       failure))
				any = answers[j] = true;
			if (*failure || !mx_may_continue(analysis->interrupt, failure))
				return NULL;
		}
		if (!any)
			mx_analysis_warn(analysis, "'%s' matches no %s", names->pattern->text,
					 of_threads ? "thread" : "label");
	}
	return g_steal_pointer(&answers);
}

static void prepare_threads(MxNameMatcher *matcher, MxAnalysis *analysis, GError **failure)
{
	const GPtrArray *threads = analysis->profile->threads;
	g_autoptr(GPtrArray) items = g_ptr_array_new();

	matcher->starts = g_renew(uint32_t, matcher->starts, threads->len + 1);
	for (guint i = 0; i < threads->len; i++) {
		matcher->starts[i] = items->len;
		for (uint32_t left = mx_thread_count_names(threads->pdata[i]); left; left--)
			g_ptr_array_add(items, threads->pdata[i]);
	}
	matcher->starts[threads->len] = items->len;
	matcher->by_thread = test_texts(matcher, analysis, items, failure);
	for (guint i = 1; matcher->by_thread && i < items->len; i++)
		matcher->splits_thread |= items->pdata[i] == items->pdata[i - 1] &&
					  matcher->by_thread[i] != matcher->by_thread[i - 1];
}

static bool function_matches(MxCatalog *catalog, uint32_t function, const MxPattern *pattern,
			     GError **failure)
{
	const char *previous = NULL;

	for (int form = 0; form < MX_NAME_FORMS && !*failure; form++) {
		const char *name = mx_function_name(catalog, function, form);

		if (form == MX_NAME_MANGLED && !pattern->whole)
			break;
		if (name != previous && mx_pattern_matches(pattern, name, failure))
			return true;
		previous = name;
	}
	return false;
}

static bool match_functions(const MxNameMatcher *matcher, MxAnalysis *analysis,
			    const GArray *functions, Matches *matches, GError **failure)
{
	bool each_matches = true;

	for (guint i = 0; i < matcher->names->len; i++) {
		const MxPattern *pattern = g_array_index(matcher->names, MxNamePattern, i).pattern;
		bool any = false;

		for (guint j = 0; j < functions->len; j++) {
			uint32_t function = g_array_index(functions, uint32_t, j);

			if (function_matches(analysis->profile->catalog, function, pattern,
					     failure)) {
				matches->count += !matches->masks[function];
				matches->masks[function] |= UINT64_C(1)
							    << i % MX_MAX_ORDERED_PATTERNS;
				any = true;
			}
			if (*failure || !mx_may_continue(analysis->interrupt, failure))
				return false;
		}
		if (!any && mx_sample_token(matcher->subject)->is_compiled)
			mx_analysis_warn(analysis,
					 "'%s' matches no method whose compilation was sampled",
					 pattern->text);
		else if (!any)
			mx_analysis_warn(analysis,
					 "'%s' matches no sampled function in the %s view",
					 pattern->text, mx_view_mode_names[matcher->mode]);
		each_matches &= any;
	}
	if (!each_matches)
		matches->count = UINT64_MAX;
	return true;
}

static bool has_function(const MxTree *tree, uint32_t node, uint32_t function)
{
	while (node && tree->nodes[node].item != function)
		node = tree->nodes[node].parent;
	return node;
}

/* A stack's state follows from its caller's. It has the bit FOUND if the relation holds. */
static bool *follow_stacks(const MxNameMatcher *matcher, const Matches *matches)
{
	const MxTree *tree = mx_view_tree(matcher->view);
	g_autofree uint64_t *states = g_new(uint64_t, tree->count);
	bool *answers = g_new0(bool, tree->count);

	states[0] = matcher->relation == MX_RELATION_ONLY ? FOUND : 0;
	for (uint32_t node = 1; node < tree->count; node++) {
		uint32_t caller =
			matcher->subject->kind == MX_TOKEN_LEAF ? 0 : tree->nodes[node].parent;
		uint32_t function = tree->nodes[node].item;
		uint64_t mask = matches->masks[function], state = states[caller];

		if (matcher->relation == MX_RELATION_ANY) {
			state |= mask ? FOUND : 0;
		} else if (matcher->relation == MX_RELATION_ONLY) {
			state = mask ? state : 0;
		} else if (matcher->relation == MX_RELATION_ALL) {
			/* The state counts the distinct functions that match. */
			state += mask && !has_function(tree, caller, function);
			state |= state == matches->count ? FOUND : 0;
		} else if (!(state & FOUND)) {
			/* Bit N says that the last N + 1 frames match the first N + 1 patterns. */
			state = (state << 1 | 1) & mask;
			state |= state >> (matcher->names->len - 1) ? FOUND : 0;
		}
		states[node] = state;
		answers[node] = state & FOUND;
	}
	return answers;
}

static void prepare_stacks(MxNameMatcher *matcher, MxAnalysis *analysis, GError **failure)
{
	MxViewMode mode = mx_sample_token(matcher->subject)->mode;

	matcher->mode = mode == MX_VIEW_CURRENT ? analysis->mode : mode;
	matcher->view = mx_analysis_complete_view(analysis, matcher->mode, failure);
	if (!matcher->view || (matcher->passing[matcher->mode] &&
			       matcher->versions[matcher->mode] == mx_view_version(matcher->view)))
		return;
	g_clear_pointer(&matcher->passing[matcher->mode], g_free);
	matcher->versions[matcher->mode] = mx_view_version(matcher->view);

	g_autofree uint64_t *masks = g_new0(uint64_t, analysis->profile->catalog->functions->len);
	g_autoptr(GArray) functions = mx_view_functions(matcher->view);
	Matches matches = { masks, 0 };

	if (!match_functions(matcher, analysis, functions, &matches, failure))
		return;

	g_autofree bool *by_node = follow_stacks(matcher, &matches);
	const MxBits *sampled = analysis->sampled_stacks;

	matcher->passing[matcher->mode] = mx_bits_new(analysis->profile->recorded->stacks->len);
	for (uint32_t stack = 0; (stack = mx_bits_above(sampled, stack));)
		if (by_node[mx_view_map(matcher->view, stack, NULL)])
			mx_bits_add(matcher->passing[matcher->mode], stack);
}

static void note_subjects(G_GNUC_UNUSED const MxThread *thread, const MxSample *samples,
			  size_t count, void *methods, G_GNUC_UNUSED GError **failure)
{
	for (size_t i = 0; i < count; i++)
		mx_bits_add(methods, samples[i].subject);
}

static GArray *functions_of(MxProfile *profile, const MxBits *methods)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	GArray *functions = g_array_new(FALSE, FALSE, sizeof(uint32_t));

	for (uint32_t method = 0; (method = mx_bits_above(methods, method));) {
		uint32_t function = mx_method_function(profile, method);

		if (g_hash_table_add(seen, GUINT_TO_POINTER(function)))
			g_array_append_val(functions, function);
	}
	return functions;
}

static bool *test_subjects(const MxNameMatcher *matcher, MxAnalysis *analysis, GError **failure)
{
	MxProfile *profile = analysis->profile;
	g_autofree MxBits *methods = mx_bits_new(profile->recorded->methods->len);

	if (!mx_scan_all(analysis, NULL, note_subjects, methods, failure))
		return NULL;

	g_autoptr(GArray) functions = functions_of(profile, methods);
	g_autofree uint64_t *masks = g_new0(uint64_t, profile->catalog->functions->len);
	Matches matches = { masks, 0 };

	if (!match_functions(matcher, analysis, functions, &matches, failure))
		return NULL;

	bool *answers = g_new0(bool, profile->recorded->methods->len);
	/* A sample has one subject, so it can't have all or a sequence of several. */
	bool possible = (matcher->relation != MX_RELATION_ALL || matches.count == 1) &&
			(matcher->relation != MX_RELATION_SEQUENCE || matcher->names->len == 1);

	for (uint32_t method = 0; possible && (method = mx_bits_above(methods, method));)
		answers[method] = masks[mx_method_function(profile, method)];
	return answers;
}

bool mx_name_matcher_prepare(MxNameMatcher *matcher, MxAnalysis *analysis, GError **error)
{
	GError *failure = NULL;

	if (mx_sample_token(matcher->subject)->is_compiled)
		matcher->by_subject =
			matcher->by_subject ?: test_subjects(matcher, analysis, &failure);
	else if (matcher->subject->kind == MX_TOKEN_LABEL)
		matcher->by_label =
			matcher->by_label
				?: test_texts(matcher, analysis,
					      analysis->profile->recorded->labels, &failure);
	else if (!matcher->subject->is_thread)
		prepare_stacks(matcher, analysis, &failure);
	else if (!matcher->by_thread)
		prepare_threads(matcher, analysis, &failure);
	return mx_pass_on(failure, error);
}

bool mx_name_matcher_splits_thread(const MxNameMatcher *matcher)
{
	return matcher->splits_thread;
}

bool mx_name_matcher_holds(const MxNameMatcher *matcher, const MxThread *thread,
			   const MxSample *sample)
{
	if (matcher->by_thread)
		return matcher->by_thread[matcher->starts[thread->index] +
					  (matcher->splits_thread
						   ? mx_thread_find_name(thread, sample->time)
						   : 0)];
	if (matcher->by_subject)
		return matcher->by_subject[sample->subject];
	if (matcher->by_label)
		return matcher->by_label[sample->label];
	return mx_bits_have(matcher->passing[matcher->mode], sample->stack);
}
