#include "collect/probe/trace/options.h"

#include "collect/preload/buffer.h"
#include "common/base/error.h"
#include "common/base/units.h"

#define ANY_WAIT 1

static const MxUnit threshold_units[] = {
	{ "", MX_MICROSECOND },   { "ns", 1 },        { "us", MX_MICROSECOND },
	{ "ms", MX_MILLISECOND }, { "s", MX_SECOND }, { NULL, 0 },
};

static bool is(const char *text, const char *word)
{
	return !g_ascii_strcasecmp(text, word);
}

static void set(MxTraceOptions *options, MxWant want, bool on)
{
	options->traced = on ? options->traced | want : options->traced & ~want;
	options->probe.on = options->traced || options->probe.wants_waits;
}

static bool parse_sync(MxTraceOptions *options, const char *text)
{
	const char *comma = strchrnul(text, ','), *apis = *comma ? comma + 1 : "nj";
	g_autofree char *mode = g_strndup(text, comma - text);
	bool on = !is(mode, "off");

	if (is(mode, "on") || is(mode, "calibrate") || !on)
		options->threshold = ANY_WAIT;
	else if (is(mode, "all"))
		options->threshold = 0;
	else if (!mx_parse_quantity(mode, threshold_units, &options->threshold))
		return false;
	options->probe.wants_waits = on && strpbrk(apis, "jJ");
	set(options, MX_WANT_SYNC, on && strpbrk(apis, "nN"));
	return *apis && !apis[strspn(apis, "njNJ")];
}

bool mx_trace_parse(MxProbe *probe, int key, const char *text, GError **error)
{
	MxTraceOptions *options = (MxTraceOptions *)probe;

	if (key == 's')
		return parse_sync(options, text) ||
		       mx_fail(error, MX_ERROR_USAGE,
			       "expected on, off, all or microseconds, and maybe ,n or ,j or ,nj");
	set(options, key == 'H' ? MX_WANT_ALLOCATIONS : MX_WANT_IO, is(text, "on"));
	return is(text, "on") || is(text, "off") ||
	       mx_fail(error, MX_ERROR_USAGE, "expected on or off");
}

const struct argp_option mx_trace_options[] = {
	{ NULL, 's', "on|off|all|US[,API]", 0,
	  "Trace waits for locks, or those of at least US microseconds; API is n "
	  "(native), j (Java and the GIL) or nj",
	  0 },
	{ NULL, 'H', "on|off", 0, "Trace allocations and leaks", 0 },
	{ NULL, 'i', "on|off", 0, "Trace I/O", 0 },
	{ 0 },
};

char *mx_trace_describe(const MxProbe *probe)
{
	const MxTraceOptions *options = (const MxTraceOptions *)probe;
	GString *text = g_string_new("tracing: ");

	if (options->traced & MX_WANT_SYNC && options->threshold > ANY_WAIT)
		g_string_append_printf(text, "lock waits from %g us, ",
				       (double)options->threshold / MX_MICROSECOND);
	else if (options->traced & MX_WANT_SYNC)
		g_string_append(text, options->threshold ? "lock waits, " : "all lock calls, ");
	if (probe->wants_waits)
		g_string_append(text, "locks of runtimes, ");
	if (options->traced & MX_WANT_ALLOCATIONS)
		g_string_append(text, "heap, ");
	if (options->traced & MX_WANT_IO)
		g_string_append(text, "I/O, ");
	return g_string_free(g_string_truncate(text, text->len - strlen(", ")), FALSE);
}
