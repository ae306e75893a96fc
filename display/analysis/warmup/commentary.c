#include "display/analysis/warmup/commentary.h"

#include "common/base/array.h"
#include "common/base/units.h"
#include "display/analysis/compilations.h"
#include "display/analysis/warmup/inlining.h"
#include "display/model/frames.h"

/* A call is hot with this part of the time in all that were not inlined. */
#define HOT_PART 200

/* The deoptimisations for one reason at one line. */
typedef struct {
	const MxCode *first;
	unsigned count;
} Trap;

static void clear_comment(void *comment)
{
	g_free(((MxComment *)comment)->text);
}

static MxPlace place_of(MxAnalysis *analysis, uint32_t method, uint32_t line)
{
	MxPlaces *places = mx_places(analysis);

	return mx_place(places,
			mx_place_in_method(places, mx_method_function(analysis->profile, method),
					   method, line));
}

static GArray *group_traps(MxProfile *profile, const GArray *moments)
{
	GArray *traps = g_array_new(FALSE, FALSE, sizeof(Trap));
	MxInterner ids = { 0 };

	for (guint i = 0; i < moments->len; i++) {
		const MxCode *code =
			mx_code(profile->recorded, g_array_index(moments, MxMoment, i).item);
		bool is_new;

		if (!code->site.method || !code->trap)
			continue;

		uint32_t function = mx_method_function(profile, code->site.method);
		uint32_t id = mx_intern(&ids,
					(MxPair){ (uint64_t)function << 32 | code->site.line,
						  g_str_hash(code->trap) },
					&is_new);

		if (is_new)
			g_array_append_vals(traps, &(Trap){ code, 0 }, 1);
		g_array_index(traps, Trap, id - 1).count++;
	}
	mx_interner_forget(&ids);
	return traps;
}

static void add_traps(GArray *comments, MxAnalysis *analysis, const GArray *moments)
{
	g_autoptr(GArray) traps = group_traps(analysis->profile, moments);

	for (guint i = 0; i < traps->len; i++) {
		const Trap *trap = &g_array_index(traps, Trap, i);
		g_autofree char *when = trap->count > 1
						? g_strdup_printf("%u times from", trap->count)
						: g_strdup("at");
		MxComment comment = {
			place_of(analysis, trap->first->site.method, trap->first->site.line),
			g_strdup_printf("Deoptimised %s %.3f s: %s", when,
					mx_seconds(trap->first->invalidated), trap->first->trap)
		};

		g_array_append_val(comments, comment);
	}
}

static void add_calls(GArray *comments, MxAnalysis *analysis, const GArray *calls)
{
	const MxKeptCall *all = (const MxKeptCall *)calls->data;
	int64_t total = 0;

	for (guint i = 0; i < calls->len; i++)
		total += all[i].cpu;
	for (guint i = 0; i < calls->len && all[i].cpu >= total / HOT_PART; i++) {
		const MxKeptCall *call = &all[i];
		g_autofree char *callee =
			call->callee ? mx_analysis_function_name(
					       analysis,
					       mx_method_function(analysis->profile, call->callee))
				     : g_strdup("the search for its target");
		MxComment comment = { place_of(analysis, call->caller, call->line),
				      g_strdup_printf("Not inlined (%s%s): %.3f s in %s",
						      call->is_stated || !call->reason ? ""
										       : "likely ",
						      call->reason ?: "the reason is not known",
						      mx_seconds(call->cpu), callee) };

		g_array_append_val(comments, comment);
	}
}

static int compare_lines(const void *a, const void *b)
{
	return MX_COMPARE(((const MxComment *)a)->place.line, ((const MxComment *)b)->place.line);
}

GArray *mx_jit_commentary(MxAnalysis *analysis, GError **error)
{
	g_autoptr(MxJitHistory) history = mx_jit_history_new(analysis, error);
	g_autoptr(GArray) calls = history ? mx_kept_calls(analysis, history, error) : NULL;
	g_autoptr(GArray) moments = calls ? mx_deoptimizations_select(analysis, error) : NULL;

	if (!moments)
		return NULL;

	GArray *comments = mx_array_new(sizeof(MxComment), clear_comment);

	add_traps(comments, analysis, moments);
	add_calls(comments, analysis, calls);
	g_array_sort(comments, compare_lines);
	return comments;
}
