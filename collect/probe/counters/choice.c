#include "collect/probe/counters/choice.h"

#include "collect/probe/counters/counter.h"
#include "common/base/error.h"

#define MAX_PERIOD 1000000000000
/* Below these the program would do little but take interrupts. */
#define MIN_HARDWARE_PERIOD 100
#define MIN_TIME_PERIOD 50000

static bool is_any(const char *word, const char *one, const char *other)
{
	return !g_ascii_strcasecmp(word, one) || !g_ascii_strcasecmp(word, other);
}

static bool is_rate(const char *word)
{
	return is_any(word, "on", "auto") || is_any(word, "hi", "high") ||
	       is_any(word, "lo", "low");
}

static bool is_period(const char *word)
{
	return word && (is_rate(word) || !g_ascii_isalpha(*word));
}

static bool set_period(MxCounter *counter, const char *word, GError **error)
{
	int64_t least = mx_counter_is_hardware(counter) ? MIN_HARDWARE_PERIOD
			: mx_counter_is_time(counter)   ? MIN_TIME_PERIOD
							: 1;

	if (is_any(word, "hi", "high"))
		counter->period = counter->period / 10 | 1;
	else if (is_any(word, "lo", "low"))
		counter->period = counter->period * 10 + 1;
	else if (*word && !is_rate(word) &&
		 !g_ascii_string_to_signed(word, 10, least, MAX_PERIOD, &counter->period, NULL))
		return mx_fail(error, MX_ERROR_USAGE,
			       "the period is on, hi, lo, or a number from %" G_GINT64_FORMAT
			       " to 10^12",
			       least);
	return true;
}

static bool add(GPtrArray *counters, const char *word, GError **error)
{
	if (is_rate(word))
		return mx_preset_general(counters, error);
	if (!g_ascii_strcasecmp(word, "topdown"))
		return mx_preset_topdown(counters, error);

	MxCounter *counter = mx_counter_new(word, error);

	if (counter)
		g_ptr_array_add(counters, counter);
	return counter;
}

static void drop_repeats(GPtrArray *counters)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = counters->len; i-- > 0;) {
		MxCounter *counter = counters->pdata[i];

		if (g_hash_table_contains(seen, counter->metric))
			g_ptr_array_remove_index(counters, i);
		else
			g_hash_table_add(seen, counter->metric);
	}
}

bool mx_counters_choose(GPtrArray *counters, const char *text, GError **error)
{
	g_auto(GStrv) words = g_strsplit(text, ",", 0);

	if (!words[0])
		return mx_fail(error, MX_ERROR_USAGE, "expected an event");
	for (char **word = words; *word; word++)
		g_strstrip(*word);
	for (char **word = words; *word; word++) {
		const char *event = *word;
		const char *period = is_period(word[1]) ? *++word : is_rate(event) ? event : "";
		guint next = counters->len;
		bool done = add(counters, event, error);

		while (done && next < counters->len)
			done = set_period(counters->pdata[next++], period, error);
		if (!done) {
			if (words[1])
				g_prefix_error(error, "%s: ", event);
			return false;
		}
		drop_repeats(counters);
		if (counters->len > MX_MAX_COUNTERS)
			return mx_fail(error, MX_ERROR_USAGE, "at most %d events can be sampled",
				       MX_MAX_COUNTERS);
	}
	return true;
}
