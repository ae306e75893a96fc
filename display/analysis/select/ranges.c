#include "display/analysis/select/ranges.h"

#include <inttypes.h>
#include <string.h>

#include "display/analysis/select/tokens.h"
#include "display/query/scan.h"

static int64_t count_threads(const MxExperiment *experiment)
{
	return experiment->thread_count;
}

static int64_t count_cpus(const MxExperiment *experiment)
{
	return experiment->cpu_count;
}

static int64_t count_periods(const MxExperiment *experiment)
{
	return (int64_t)experiment->periods->len + 1;
}

static int64_t count_phases(const MxExperiment *experiment)
{
	return (int64_t)experiment->phases->len + 1;
}

const MxSelectable mx_selectable_phases = { "phase_select", "phase", "PHASE", 1, count_phases };
const MxSelectable mx_selectable_threads = { "thread_select", "thread", "THRID", 1, count_threads };
const MxSelectable mx_selectable_lwps = { "lwp_select", "LWP", "LWPID", 1, count_threads };
const MxSelectable mx_selectable_cpus = { "cpu_select", "CPU", "CPUID", 0, count_cpus };
const MxSelectable mx_selectable_periods = { "sample_select", "sample", "Samples", 1,
					     count_periods };

typedef struct {
	int64_t low, high;
	const char *text; /* only while parsing */
} NumberRange;

typedef struct {
	MxCondition condition;
	const MxToken *token;
	const MxAnalysis *analysis;
	GPtrArray *ranges; /* for each experiment, a GArray of Range */
} RangeCondition;

static bool covers(const GArray *ranges, int64_t number)
{
	for (guint i = 0; i < ranges->len; i++) {
		const NumberRange *range = &g_array_index(ranges, NumberRange, i);

		if (range->low <= number && number <= range->high)
			return true;
	}
	return false;
}

static bool prepare(MxCondition *condition, MxAnalysis *analysis, G_GNUC_UNUSED GError **error)
{
	((RangeCondition *)condition)->analysis = analysis;
	return true;
}

static bool test(MxCondition *condition, const MxThread *thread, const MxSample *sample,
		 G_GNUC_UNUSED GError **error)
{
	const RangeCondition *self = (RangeCondition *)condition;

	if (sample->stack == MX_STACK_EMPTY && !self->token->by_thread && !self->token->by_time)
		return true;
	return covers(self->ranges->pdata[thread->process->experiment->number - 1],
		      mx_sample_token(self->token)->value(self->analysis, thread, sample));
}

static void clear(MxCondition *condition)
{
	g_ptr_array_unref(((RangeCondition *)condition)->ranges);
}

static bool accept(const char **at, const char *word)
{
	*at += strspn(*at, " \t");
	if (g_ascii_strncasecmp(*at, word, strlen(word)))
		return false;
	*at += strlen(word);
	*at += strspn(*at, " \t");
	return true;
}

static bool read_number(const char **at, int64_t *number, GError **error)
{
	if (!g_ascii_isdigit(**at))
		return mx_fail(error, MX_ERROR_USAGE,
			       "expected a list such as all, 2-3, 1,4 or 1:1+2:1");
	*number = g_ascii_strtoll(*at, (char **)at, 10);
	return true;
}

static GArray *read_list(const char **at, GError **error)
{
	g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(NumberRange));

	do {
		bool all = accept(at, "all");
		NumberRange range = { INT64_MIN, INT64_MAX, *at };

		if (!all && !read_number(at, &range.low, error))
			return NULL;
		if (!all && !accept(at, "-"))
			range.high = range.low;
		else if (!all && g_ascii_isdigit(**at))
			read_number(at, &range.high, error);
		if (range.high < range.low) {
			*at = range.text;
			mx_fail(error, MX_ERROR_USAGE, "this range ends before it starts");
			return NULL;
		}
		g_array_append_val(ranges, range);
	} while (accept(at, ","));
	return g_steal_pointer(&ranges);
}

/* Each range must hold one of the @count numbers from @first. */
static bool check_list(const GArray *ranges, const char *noun, int64_t first, int64_t count,
		       const char **fault, GError **error)
{
	for (guint i = 0; i < ranges->len; i++) {
		const NumberRange *range = &g_array_index(ranges, NumberRange, i);

		if (range->low >= first + count || range->high < first) {
			*fault = range->text;
			return mx_fail(error, MX_ERROR_USAGE,
				       "there is no %s %" PRId64 "; they are numbered %" PRId64
				       " to %" PRId64,
				       noun, range->low, first, first + count - 1);
		}
	}
	return true;
}

/* Where some CPUs were offline, only the samples tell how far the others' numbers go. */
static bool find_cpus(const MxAnalysis *analysis, const GArray *numbers, GError **error)
{
	const GPtrArray *experiments = analysis->profile->experiments;

	for (guint i = 0; experiments->len && i < numbers->len; i++)
		if (g_array_index(numbers, NumberRange, i).low >= count_cpus(experiments->pdata[0]))
			return mx_scan_rest(analysis, error);
	return true;
}

static bool read_group(RangeCondition *self, const MxAnalysis *analysis, const MxSelectable *what,
		       const char **at, GError **error)
{
	const MxProfile *profile = analysis->profile;
	g_autoptr(GArray) numbers = read_list(at, error);
	g_autoptr(GArray) experiments = NULL;
	int64_t most = 0;

	if (numbers && accept(at, ":")) {
		experiments = g_steal_pointer(&numbers);
		if (!check_list(experiments, "experiment", 1, profile->experiments->len, at, error))
			return false;
		numbers = read_list(at, error);
	}
	if (!numbers || (what == &mx_selectable_cpus && !find_cpus(analysis, numbers, error)))
		return false;
	for (guint i = 0; i < profile->experiments->len; i++) {
		if (experiments && !covers(experiments, i + 1))
			continue;
		g_array_append_vals(self->ranges->pdata[i], numbers->data, numbers->len);
		most = MAX(most, what->count(profile->experiments->pdata[i]));
	}
	return check_list(numbers, what->noun, what->first, most, at, error);
}

static MxReach reach_of_periods(const RangeCondition *self, const MxProfile *profile)
{
	MxReach reach = { INT64_MAX, 0 };

	for (guint i = 0; i < profile->experiments->len; i++) {
		const GArray *starts = ((MxExperiment *)profile->experiments->pdata[i])->periods;
		const GArray *ranges = self->ranges->pdata[i];

		for (guint j = 0; j < ranges->len; j++) {
			const NumberRange *range = &g_array_index(ranges, NumberRange, j);
			int64_t before = CLAMP(range->low, 1, (int64_t)starts->len + 1) - 1;

			reach.first = MIN(reach.first,
					  before ? g_array_index(starts, int64_t, before - 1) : 0);
			reach.last = MAX(reach.last,
					 range->high > starts->len
						 ? INT64_MAX
						 : g_array_index(starts, int64_t, range->high - 1));
		}
	}
	return reach;
}

MxCondition *mx_ranges_parse(const MxAnalysis *analysis, const MxSelectable *what, const char *text,
			     const char **fault, GError **error)
{
	const MxProfile *profile = analysis->profile;
	const MxToken *token = mx_token_find(what->token);
	g_autoptr(MxCondition) condition = mx_condition_new(sizeof(RangeCondition), text);
	RangeCondition *self = (RangeCondition *)condition;

	condition->prepare = prepare;
	condition->test = test;
	condition->clear = clear;
	condition->by_thread = token->by_thread;
	self->token = token;
	self->ranges = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	for (guint i = 0; i < profile->experiments->len; i++)
		g_ptr_array_add(self->ranges, g_array_new(FALSE, FALSE, sizeof(NumberRange)));
	*fault = text;
	do {
		if (!read_group(self, analysis, what, fault, error))
			return NULL;
	} while (accept(fault, "+"));
	if (**fault) {
		mx_fail(error, MX_ERROR_USAGE, "expected a comma, a plus or the end of the list");
		return NULL;
	}
	if (what == &mx_selectable_periods)
		condition->reach = reach_of_periods(self, profile);
	return g_steal_pointer(&condition);
}
