#include "display/query/visibility.h"

#include "common/base/array.h"
#include "display/model/system.h"

const char *const mx_visibility_names[MX_VISIBILITIES] = { "show", "hide", "API-only", "fold" };

typedef struct {
	char *word;
	MxVisibility visibility;
} Rule;

typedef struct {
	GArray *rules; /* the last that names an object holds */
	MxVisibility others;
	bool only_mine;
} Settings;

static void clear_rule(void *rule)
{
	g_free(((Rule *)rule)->word);
}

static void *new_settings(G_GNUC_UNUSED MxAnalysis *analysis)
{
	Settings *settings = g_new0(Settings, 1);

	settings->rules = mx_array_new(sizeof(Rule), clear_rule);
	return settings;
}

static void free_settings(void *settings)
{
	g_array_unref(((Settings *)settings)->rules);
	g_free(settings);
}

static Settings *settings_of(MxAnalysis *analysis)
{
	static const MxAttachment attachment = { new_settings, free_settings, .is_setting = true };

	return mx_analysis_attached(analysis, &attachment);
}

static void *find_system(MxAnalysis *analysis)
{
	return mx_system_objects(analysis->profile->catalog);
}

static bool is_system_object(MxAnalysis *analysis, uint32_t object)
{
	static const MxAttachment attachment = { .create = find_system, .free = g_free };

	return ((const bool *)mx_analysis_attached(analysis, &attachment))[object];
}

bool mx_object_is_called(const MxObject *object, const char *word)
{
	g_autofree char *bracketed = g_strconcat("<", object->name, ">", NULL);

	return g_str_equal(word, object->name) || g_str_equal(word, bracketed) ||
	       (*word && g_str_equal(word, object->path));
}

static const Rule *rule_for(MxAnalysis *analysis, uint32_t object)
{
	const GArray *rules = settings_of(analysis)->rules;

	for (guint i = rules->len; i--;) {
		const Rule *rule = &g_array_index(rules, Rule, i);

		if (mx_object_is_called(mx_object(analysis->profile->catalog, object), rule->word))
			return rule;
	}
	return NULL;
}

MxVisibility mx_object_visibility(MxAnalysis *analysis, uint32_t object)
{
	const Settings *settings = settings_of(analysis);
	const Rule *rule = rule_for(analysis, object);

	if (object == MX_OBJECT_NONE)
		return MX_VISIBILITY_SHOW;
	if (rule)
		return rule->visibility;
	return settings->only_mine && is_system_object(analysis, object) ? MX_VISIBILITY_FOLD
									 : settings->others;
}

static MxVisibility visibility_of(const MxFrame *frame, uint32_t function, void *context)
{
	MxAnalysis *analysis = context;
	uint32_t object = mx_function(analysis->profile->catalog, function)->object;
	MxVisibility visibility = mx_object_visibility(analysis, object);

	if (visibility != MX_VISIBILITY_FOLD && settings_of(analysis)->only_mine &&
	    !rule_for(analysis, object) &&
	    mx_is_system_function(analysis->profile, frame, function))
		return MX_VISIBILITY_FOLD;
	return visibility;
}

static MxVisibilityFunc policy_of(MxAnalysis *analysis)
{
	const Settings *settings = settings_of(analysis);

	return settings->rules->len || settings->others || settings->only_mine ? visibility_of
									       : NULL;
}

static void update_views(MxAnalysis *analysis)
{
	for (int mode = 0; mode < MX_VIEW_MODES; mode++)
		mx_view_set_visibility(mx_analysis_view(analysis, mode), policy_of(analysis),
				       analysis);
}

void mx_visibility_set(MxAnalysis *analysis, const char *word, MxVisibility visibility)
{
	Settings *settings = settings_of(analysis);

	if (word) {
		g_array_append_vals(settings->rules, &(Rule){ g_strdup(word), visibility }, 1);
	} else {
		g_array_set_size(settings->rules, 0);
		settings->others = visibility;
		settings->only_mine = false;
	}
	update_views(analysis);
}

void mx_visibility_set_only_mine(MxAnalysis *analysis, bool only_mine)
{
	settings_of(analysis)->only_mine = only_mine;
	update_views(analysis);
}

MxView *mx_visibility_new_view(MxAnalysis *analysis, MxViewMode mode)
{
	MxView *view = mx_view_new(analysis->profile, analysis->roles, mode);

	if (policy_of(analysis))
		mx_view_set_visibility(view, visibility_of, analysis);
	return view;
}

bool mx_visibility_is_only_mine(MxAnalysis *analysis)
{
	return settings_of(analysis)->only_mine;
}
