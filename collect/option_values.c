#include "collect/option_values.h"

#include <signal.h>

#include "collect/limit/limit.h"
#include "collect/run/java.h"
#include "collect/run/signals.h"
#include "common/base/error.h"
#include "common/base/units.h"

#define MAX_REPEATS 1000
#define MIN_INTERVAL (50 * MX_MICROSECOND)
#define MAX_INTERVAL (10 * MX_SECOND)
#define MIN_PERIOD (10 * MX_MILLISECOND)

typedef struct {
	const char *word; /* NULL ends a table */
	int64_t value;
} Keyword;

static bool choose(const char *text, const Keyword *choices, int64_t *value)
{
	for (; choices->word; choices++) {
		if (!g_ascii_strcasecmp(text, choices->word)) {
			*value = choices->value;
			return true;
		}
	}
	return false;
}

static bool parse_interval(const char *text, int64_t *interval, GError **error)
{
	static const Keyword choices[] = {
		{ "off", 0 },
		{ "lo", 100 * MX_MILLISECOND },
		{ "low", 100 * MX_MILLISECOND },
		{ "on", 10 * MX_MILLISECOND },
		{ "hi", MX_MILLISECOND },
		{ "high", MX_MILLISECOND },
		{ 0 },
	};
	static const MxUnit units[] = {
		{ "", MX_MILLISECOND },
		{ "m", MX_MILLISECOND },
		{ "ms", MX_MILLISECOND },
		{ "u", MX_MICROSECOND },
		{ "us", MX_MICROSECOND },
		{ "s", MX_SECOND },
		{ 0 },
	};

	if (choose(text, choices, interval))
		return true;
	if (!mx_parse_quantity(text, units, interval))
		return mx_fail(error, MX_ERROR_USAGE,
			       "expected off, lo, on, hi, or a time such as 0.5, 5m or 250u");
	return (*interval >= MIN_INTERVAL && *interval <= MAX_INTERVAL) ||
	       mx_fail(error, MX_ERROR_USAGE, "the interval must be from 50u to 10s");
}

static bool parse_period(const char *text, int64_t *period, GError **error)
{
	static const Keyword choices[] = { { "off", 0 }, { "on", MX_SECOND }, { 0 } };

	return choose(text, choices, period) ||
	       (mx_parse_quantity(text, mx_time_units, period) && *period >= MIN_PERIOD) ||
	       mx_fail(error, MX_ERROR_USAGE, "expected on, off, or at least 0.01 seconds");
}

static bool parse_window(const char *text, MxOptions *options, GError **error)
{
	g_auto(GStrv) parts = g_strsplit(text, "-", 2);
	bool has_start = parts[0] && parts[1];
	const char *stop = has_start ? parts[1] : text;

	options->start = options->stop = 0;
	if ((has_start && !mx_parse_quantity(parts[0], mx_time_units, &options->start)) ||
	    ((*stop || !has_start) && !mx_parse_quantity(stop, mx_time_units, &options->stop)))
		return mx_fail(error, MX_ERROR_USAGE,
			       "expected a time such as 30 or 2m, or a window such as 10-20");
	return options->stop > options->start || (has_start && !options->stop) ||
	       mx_fail(error, MX_ERROR_USAGE, "the window must end after it starts");
}

static bool parse_follow(const char *text, MxOptions *options, GError **error)
{
	static const Keyword choices[] = {
		{ "off", false }, { "on", true }, { "all", true }, { 0 }
	};
	int64_t descendants = true;

	g_clear_pointer(&options->follow.only, g_regex_unref);
	if (*text != '=' && !choose(text, choices, &descendants))
		return mx_fail(error, MX_ERROR_USAGE, "expected on, off or =REGEX");
	options->follow.descendants = descendants;
	options->follow_text = text;
	return *text != '=' ||
	       (options->follow.only = g_regex_new(text + 1, G_REGEX_RAW, 0, error));
}

static bool parse_archive(const char *text, MxOptions *options, GError **error)
{
	static const Keyword choices[] = {
		{ "off", MX_ARCHIVE_NONE },
		{ "on", MX_ARCHIVE_SAMPLED },
		{ "usedldobjects", MX_ARCHIVE_SAMPLED },
		{ "usedsrc", MX_ARCHIVE_SAMPLED },
		{ "ldobjects", MX_ARCHIVE_MAPPED },
		{ "src", MX_ARCHIVE_MAPPED },
		{ 0 },
	};
	int64_t mode;

	if (!choose(text, choices, &mode))
		return mx_fail(error, MX_ERROR_USAGE,
			       "expected on, off, ldobjects, usedldobjects, src or usedsrc");
	options->archive = mode;
	options->archive_text = text;
	options->archived_sources = NULL;
	if (strcasestr(text, "src"))
		options->archived_sources = mode == MX_ARCHIVE_MAPPED ? "all" : "used";
	return true;
}

static bool parse_size(const char *text, int64_t *size, GError **error)
{
	static const Keyword choices[] = { { "none", 0 }, { "unlimited", 0 }, { "off", 0 }, { 0 } };
	static const MxUnit units[] = {
		{ "", 1 << 20 },
		{ "k", 1 << 10 },
		{ "kb", 1 << 10 },
		{ "kib", 1 << 10 },
		{ "m", 1 << 20 },
		{ "mb", 1 << 20 },
		{ "mib", 1 << 20 },
		{ "g", 1 << 30 },
		{ "gb", 1 << 30 },
		{ "gib", 1 << 30 },
		{ 0 },
	};

	return choose(text, choices, size) ||
	       (mx_parse_quantity(text, units, size) && *size >= MX_MIN_SIZE_LIMIT) ||
	       mx_fail(error, MX_ERROR_USAGE,
		       "expected none, or a size of at least 1M, such as 500M or 2G");
}

static bool parse_walkers(const char *text, unsigned *walkers, GError **error)
{
	guint64 count = 0;

	g_ascii_string_to_unsigned(text, 10, 1, MX_MAX_WALKERS, &count, NULL);
	*walkers = count;
	return count || !g_ascii_strcasecmp(text, "auto") ||
	       mx_fail(error, MX_ERROR_USAGE, "expected auto, or 1 to %d", MX_MAX_WALKERS);
}

static bool parse_signal(const char *text, int *number, GError **error)
{
	const char *name = g_ascii_strncasecmp(text, "SIG", 3) ? text : text + 3;
	gint64 value = 0;

	g_ascii_string_to_signed(text, 10, 1, SIGRTMAX, &value, NULL);
	for (int known = 1; known < SIGRTMIN; known++)
		if (sigabbrev_np(known) && !g_ascii_strcasecmp(name, sigabbrev_np(known)))
			value = known;
	*number = (int)value;
	if (!value)
		return mx_fail(error, MX_ERROR_USAGE, "expected a signal, such as USR1 or 10");
	return mx_signal_is_free(*number) ||
	       mx_fail(error, MX_ERROR_USAGE, "mx cannot use that signal; USR1 and USR2 are free");
}

static bool parse_pause(const char *text, MxOptions *options, GError **error)
{
	g_auto(GStrv) parts = g_strsplit(text, ",", 2);
	const char *mode = parts[0] ? parts[1] : NULL;

	options->starts_paused |= !mode;
	if (mode && g_ascii_strcasecmp(mode, "r"))
		return mx_fail(error, MX_ERROR_USAGE, "only ,r may follow the signal");
	return parse_signal(parts[0] ?: "", &options->pause_signal, error);
}

static bool parse_repeats(const char *text, unsigned *repeats, GError **error)
{
	guint64 count = 0;

	g_ascii_string_to_unsigned(text, 10, 1, MAX_REPEATS, &count, NULL);
	*repeats = count;
	return count || mx_fail(error, MX_ERROR_USAGE, "expected 1 to %d runs", MAX_REPEATS);
}

static void parse_java(const char *text, MxOptions *options)
{
	options->walks_java = g_ascii_strcasecmp(text, "off") != 0;
	if (!g_ascii_strcasecmp(text, "inlining"))
		options->records_inlining = true;
	else
		options->java = options->walks_java && g_ascii_strcasecmp(text, "on") ? text : NULL;
	options->records_inlining &= options->walks_java;
}

static const Keyword captures[] = { { "auto", MX_CAPTURE_AUTO },
				    { "perf", MX_CAPTURE_PERF },
				    { "ptrace", MX_CAPTURE_PTRACE },
				    { 0 } };
static const Keyword apis[] = {
	{ "on", MX_API_ON }, { "off", MX_API_OFF }, { "export", MX_API_EXPORT }, { 0 }
};

bool mx_option_parse_value(int key, char *text, MxOptions *options, GError **error)
{
	gint64 pid = 0;
	int64_t mode;

	switch (key) {
	case 'o':
	case 'O':
		options->output.name = text;
		options->output.replace = key == 'O';
		return mx_can_name_experiment(text) ||
		       mx_fail(error, MX_ERROR_USAGE,
			       *text ? "expected a name for the experiment, not its directory"
				     : "the name is empty");
	case 'p':
		options->has_interval = true;
		return parse_interval(text, &options->interval, error);
	case OPTION_CAPTURE:
		if (!choose(text, captures, &mode))
			return mx_fail(error, MX_ERROR_USAGE, "expected auto, perf or ptrace");
		options->capture = mode;
		return true;
	case OPTION_API:
		if (!choose(text, apis, &mode))
			return mx_fail(error, MX_ERROR_USAGE, "expected on, off or export");
		options->api = mode;
		return true;
	case 't':
		return parse_window(text, options, error);
	case 'P':
		g_ascii_string_to_signed(text, 10, 1, INT32_MAX, &pid, NULL);
		options->pid = (pid_t)pid;
		return pid || mx_fail(error, MX_ERROR_USAGE, "expected a process id");
	case 'F':
		return parse_follow(text, options, error);
	case 'C':
		g_ptr_array_add(options->comments, text);
		return true;
	case 'a':
		return parse_archive(text, options, error);
	case 'L':
		return parse_size(text, &options->size_limit, error);
	case OPTION_WALKERS:
		return parse_walkers(text, &options->parallel.walkers, error);
	case 'S':
		return parse_period(text, &options->period, error);
	case OPTION_REPEAT:
		return parse_repeats(text, &options->repeats, error);
	case 'j':
		parse_java(text, options);
		return true;
	case 'J':
		return mx_java_add_options(options->java_options, text, error);
	case 'y':
		return parse_pause(text, options, error);
	default:
		return parse_signal(text, &options->mark_signal, error);
	}
}
