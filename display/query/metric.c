#include "display/query/metric.h"

#include <string.h>

#include "common/base/error.h"
#include "display/model/events.h"

static const struct {
	const char *name, *title, *heading;
} kinds[MX_METRIC_KINDS] = {
	[MX_METRIC_SIZE] = { "size", "Size", "Size" },
	[MX_METRIC_ADDRESS] = { "address", "PC Address", "PC Addr." },
	[MX_METRIC_NAME] = { "name", "Name", "Name" },
};

static const struct {
	char letter;
	const char *title, *heading;
} flavours[] = {
	[MX_FLAVOUR_EXCLUSIVE] = { 'e', "Exclusive", "Excl." },
	[MX_FLAVOUR_INCLUSIVE] = { 'i', "Inclusive", "Incl." },
	[MX_FLAVOUR_ATTRIBUTED] = { 'a', "Attributed", "Attr." },
};

static const MxEventType *event_of(const MxProfile *profile, const MxMetric *metric)
{
	return profile->events->pdata[metric->event];
}

/* A formula that states the flavour of all its operands has none of its own. */
static bool has_flavour(const MxMetric *metric)
{
	return metric->kind == MX_METRIC_EVENT ||
	       (metric->formula && mx_formula_uses(metric->formula, MX_OPERAND_OWN));
}

bool mx_metric_equal(const MxMetric *a, const MxMetric *b)
{
	return a->kind == b->kind && a->formula == b->formula &&
	       (a->kind != MX_METRIC_EVENT || a->event == b->event) &&
	       (!has_flavour(a) || a->flavour == b->flavour);
}

MxMetric *mx_metrics_find(const GArray *metrics, const MxMetric *metric)
{
	for (guint i = 0; i < metrics->len; i++)
		if (mx_metric_equal(&g_array_index(metrics, MxMetric, i), metric))
			return &g_array_index(metrics, MxMetric, i);
	return NULL;
}

static void add_metric(GArray *metrics, MxMetric metric)
{
	MxMetric *known = mx_metrics_find(metrics, &metric);

	if (known) {
		known->value |= metric.value;
		known->percent |= metric.percent;
	} else {
		g_array_append_val(metrics, metric);
	}
}

static void add_flavours(GArray *metrics, MxMetric metric, const char *letters, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		metric.flavour = g_ascii_tolower(letters[i]) == 'i' ? MX_FLAVOUR_INCLUSIVE
								    : MX_FLAVOUR_EXCLUSIVE;
		add_metric(metrics, metric);
	}
}

static void add_event(GArray *metrics, unsigned event, const char *letters)
{
	add_flavours(metrics,
		     (MxMetric){ .event = event, .value = true, .percent = strchr(letters, '%') },
		     letters, strcspn(letters, "%"));
}

GArray *mx_metrics_default(const MxProfile *profile)
{
	GArray *metrics = g_array_new(FALSE, FALSE, sizeof(MxMetric));
	unsigned last = profile->lacks_clock ? mx_profile_cpu_event(profile) : MX_MAX_EVENTS;

	for (guint i = 0; i < profile->events->len; i++)
		if (i != last)
			add_event(metrics, i, mx_event_default_flavours(profile, i));
	if (last < MX_MAX_EVENTS || !metrics->len)
		add_event(metrics, last % MX_MAX_EVENTS, "ei%");
	add_metric(metrics, (MxMetric){ .kind = MX_METRIC_NAME, .value = true });
	return metrics;
}

GArray *mx_metrics_available(const MxProfile *profile)
{
	static const MxMetric others[] = { { .kind = MX_METRIC_SIZE, .value = true },
					   { .kind = MX_METRIC_ADDRESS, .value = true },
					   { .kind = MX_METRIC_NAME, .value = true } };
	GArray *metrics = g_array_new(FALSE, FALSE, sizeof(MxMetric));

	for (guint i = 0; i < profile->events->len; i++)
		add_event(metrics, i, "ei%");
	return g_array_append_vals(metrics, others, G_N_ELEMENTS(others));
}

static MxMetric metric_of_formula(const MxFormula *formula)
{
	return (MxMetric){ .kind = MX_METRIC_FORMULA,
			   .event = mx_formula_main_event(formula),
			   .formula = formula,
			   .value = true };
}

void mx_metrics_insert_formulas(GArray *metrics, guint index, const GPtrArray *formulas)
{
	g_autoptr(GArray) added = g_array_new(FALSE, FALSE, sizeof(MxMetric));

	for (guint i = 0; i < formulas->len; i++)
		if (!mx_formula_missing_event(formulas->pdata[i]))
			add_flavours(added, metric_of_formula(formulas->pdata[i]), "ei", 2);
	g_array_insert_vals(metrics, index, added->data, added->len);
}

static bool find_name(const MxVocabulary *vocabulary, const char *name, MxMetric *metric,
		      GError **error)
{
	const MxProfile *profile = vocabulary->profile;
	const MxFormula *formula = mx_formulas_find(vocabulary->formulas, name);
	g_autoptr(GString) known = g_string_new(NULL);

	for (metric->event = 0; metric->event < profile->events->len; metric->event++) {
		if (!g_ascii_strcasecmp(name, event_of(profile, metric)->name))
			return true;
		g_string_append_printf(known, "%s, ", event_of(profile, metric)->name);
	}
	if (formula) {
		*metric = metric_of_formula(formula);
		return !mx_formula_missing_event(formula) ||
		       mx_fail(error, MX_ERROR_USAGE, "'%s' needs '%s', which was not recorded",
			       formula->name, mx_formula_missing_event(formula));
	}
	metric->event = 0;
	for (metric->kind = MX_METRIC_SIZE; metric->kind < MX_METRIC_KINDS; metric->kind++)
		if (!g_ascii_strcasecmp(name, kinds[metric->kind].name))
			return true;
	for (guint i = 0; i < vocabulary->formulas->len; i++)
		g_string_append_printf(known, "%s, ",
				       ((MxFormula *)vocabulary->formulas->pdata[i])->name);
	return mx_fail(error, MX_ERROR_USAGE,
		       "unknown metric '%s'; there are %ssize, address and name", name, known->str);
}

static bool parse_metric(const MxVocabulary *vocabulary, const char *text, GArray *metrics,
			 GError **error)
{
	size_t letters = strspn(text, "eiaEIA");
	size_t marks = strspn(text + letters, ".%+!");
	const char *name = marks ? text + letters + marks : text;
	MxMetric metric = { .value = true, .percent = true };

	if (!find_name(vocabulary, name, &metric, vocabulary->any_event ? NULL : error))
		return vocabulary->any_event;
	if (marks) {
		bool shown = !memchr(text + letters, '!', marks);

		metric.percent = shown && memchr(text + letters, '%', marks);
		metric.value = shown && strspn(text + letters, "%") < marks;
	}
	if (metric.kind != MX_METRIC_EVENT) {
		metric.value |= metric.percent || metric.kind == MX_METRIC_NAME;
		metric.percent = false;
	}
	if (!mx_metric_is_measured(&metric))
		add_metric(metrics, metric);
	else if (marks && letters)
		add_flavours(metrics, metric, text, letters);
	else
		add_flavours(metrics, metric, "ei", 2);
	return true;
}

GArray *mx_metrics_parse(const MxVocabulary *vocabulary, const char *text, const char **fault,
			 GError **error)
{
	if (!g_ascii_strcasecmp(text, "default"))
		return mx_metrics_default(vocabulary->profile);

	g_autoptr(GArray) metrics = g_array_new(FALSE, FALSE, sizeof(MxMetric));
	const char *at = text;

	do {
		size_t length = strcspn(at, ":");
		g_autofree char *word = g_strndup(at, length);

		if (!parse_metric(vocabulary, g_strstrip(word), metrics, error)) {
			*fault = at;
			return NULL;
		}
		at += length + (at[length] == ':');
	} while (*at);
	add_metric(metrics, (MxMetric){ .kind = MX_METRIC_NAME, .value = true });
	return g_steal_pointer(&metrics);
}

char *mx_metric_spelling(const MxProfile *profile, const MxMetric *metric)
{
	const char *hidden = metric->value || metric->percent ? "" : "!";
	const char *name = metric->formula                   ? metric->formula->name
			   : metric->kind == MX_METRIC_EVENT ? event_of(profile, metric)->name
							     : kinds[metric->kind].name;

	if (!has_flavour(metric))
		return g_strconcat(hidden, name, NULL);
	return g_strdup_printf("%c%s%s%s%s", flavours[metric->flavour].letter, hidden,
			       metric->value ? "." : "", metric->percent ? "%" : "", name);
}

char *mx_metric_key(const MxProfile *profile, const MxMetric *metric)
{
	MxMetric plain = *metric;

	plain.value = true;
	plain.percent = false;
	return mx_metric_spelling(profile, &plain);
}

static const char *own_title(const MxProfile *profile, const MxMetric *metric)
{
	if (metric->formula)
		return metric->formula->name;
	return metric->kind == MX_METRIC_EVENT ? event_of(profile, metric)->title
					       : kinds[metric->kind].title;
}

char *mx_metric_title(const MxProfile *profile, const MxMetric *metric)
{
	if (!has_flavour(metric))
		return g_strdup(own_title(profile, metric));
	return g_strjoin(" ", flavours[metric->flavour].title, own_title(profile, metric), NULL);
}

char *mx_metric_heading(const MxProfile *profile, const MxMetric *metric)
{
	const char *title = own_title(profile, metric);
	size_t length = strlen(title) - (g_str_has_suffix(title, " Time") ? strlen(" Time") : 0);

	if (!has_flavour(metric))
		return g_strdup(kinds[metric->kind].heading ?: title);
	return g_strdup_printf("%s %.*s", flavours[metric->flavour].heading, (int)length, title);
}
