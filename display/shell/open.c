/* A profile can't change once it is analyzed, so every change loads a new one. */
#include "display/shell/open.h"

#include "common/base/fence.h"
#include "display/load/group.h"
#include "display/load/load.h"
#include "display/load/plan.h"
#include "display/model/suggest.h"
#include "display/shell/carry.h"
#include "display/shell/message.h"
#include "display/shell/progress.h"
#include "display/source/trust.h"

/* An experiment that is to be open. */
typedef struct {
	char *path;
	const char *group;         /* its name if this starts one, else NULL */
	const MxExperiment *known; /* if it is open now */
	int64_t shift;
} Member;

typedef struct {
	MxProgress progress;
	const MxInterrupt *interrupt;
	const MxPortion *portion;
} Watch;

static void clear_member(void *member)
{
	g_free(((Member *)member)->path);
}

static GArray *new_plan(void)
{
	GArray *plan = g_array_new(FALSE, FALSE, sizeof(Member));

	g_array_set_clear_func(plan, clear_member);
	return plan;
}

static void restore_fence(const MxShell *shell)
{
	if (shell->analysis)
		mx_trust_fence_profile(shell->analysis->profile);
}

static bool plan_group(const MxShell *shell, GArray *plan, const char *name, GError **error)
{
	g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);

	mx_fence_lower();

	g_autoptr(GPtrArray) paths = mx_group_expand(name, warnings, error);

	restore_fence(shell);
	for (guint i = 0; i < warnings->len; i++)
		mx_message("warning: %s", (char *)warnings->pdata[i]);
	for (guint i = 0; paths && i < paths->len; i++)
		g_array_append_vals(
			plan, &(Member){ g_strdup(paths->pdata[i]), i ? NULL : name, NULL, 0 }, 1);
	return paths;
}

/* The open experiments, but for those from @first to @last. Group files are not read again. */
static GArray *plan_without(const MxProfile *profile, uint32_t first, uint32_t last)
{
	GArray *plan = new_plan();
	uint32_t group = 0;

	for (guint i = 0; i < profile->experiments->len; i++) {
		const MxExperiment *each = profile->experiments->pdata[i];

		if (each->number >= first && each->number <= last)
			continue;

		Member member = { g_strdup(each->path), NULL, each, 0 };

		if (each->group != group)
			member.group = profile->group_names->pdata[each->group - 1];
		group = each->group;
		g_array_append_val(plan, member);
	}
	return plan;
}

static bool watch_load(const MxExperiment *experiment, void *context, GError **error)
{
	Watch *watch = context;

	mx_progress_update(&watch->progress, experiment);
	return mx_may_continue(watch->interrupt, error);
}

static bool load_member(MxProfile *profile, const Member *member, Watch *watch, GError **error)
{
	if (member->group)
		mx_profile_add_group(profile, member->group);
	if (!mx_load_portion(profile, member->path, member->shift, watch->portion, watch_load,
			     watch, error))
		return false;

	const MxExperiment *loaded = profile->experiments->pdata[profile->experiments->len - 1];

	if (member->known && member->known->manifest->realtime_ns != loaded->manifest->realtime_ns)
		return mx_fail(
			error, MX_ERROR_USAGE,
			"%s was recorded again after it was opened; 'open_exp' opens the new one",
			member->path);
	return true;
}

static MxProfile *load(const GArray *plan, const MxPortion *portion, const MxInterrupt *interrupt,
		       GError **error)
{
	g_autoptr(MxProfile) profile = plan->len ? mx_profile_new() : mx_profile_new_blank();
	Watch watch = { mx_progress_start(plan->len), interrupt, portion };
	bool done = true;

	for (guint i = 0; done && i < plan->len; i++)
		done = load_member(profile, &g_array_index(plan, Member, i), &watch, error);
	mx_progress_erase(&watch.progress);
	return done ? g_steal_pointer(&profile) : NULL;
}

static MxPortion *find_portion(const MxShell *shell, const GArray *plan)
{
	if (!shell->statements || !mx_plan_may_need_less(shell->statements))
		return NULL;
	/* Unpacking twice would cost more than is saved. */
	for (guint i = 0; i < plan->len; i++)
		if (mx_is_packed(g_array_index(plan, Member, i).path))
			return NULL;

	MxProfile *outline = load(plan, &(MxPortion){ .is_outline = true },
				  shell->frontend.output.interrupt, NULL);

	return outline ? mx_plan_portion(shell->statements, outline) : NULL;
}

/* What was said when it was first opened is not said again. */
static void state_losses(MxShell *shell, const MxExperiment *experiment, const MxExperiment *known)
{
	for (guint i = 0; !known && i < experiment->warnings->len; i++)
		mx_message("warning: %s: %s", experiment->path,
			   (char *)experiment->warnings->pdata[i]);
	for (guint i = 0; !(known && known->damage->len) && i < experiment->damage->len; i++)
		mx_message("%s is damaged: %s", experiment->path,
			   (char *)experiment->damage->pdata[i]);
	shell->frontend.saw_damage |= experiment->damage->len > 0;
}

static MxProfile *load_plan(const MxShell *shell, const GArray *plan, GError **error)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new();

	for (guint i = 0; i < plan->len; i++)
		g_ptr_array_add(paths, g_array_index(plan, Member, i).path);
	mx_trust_fence(paths);

	g_autofree int64_t *shifts = mx_clocks_align(paths, shell->alignment, error);

	if (!shifts)
		return NULL;
	for (guint i = 0; i < plan->len; i++)
		g_array_index(plan, Member, i).shift = shifts[i];

	g_autoptr(MxPortion) portion = find_portion(shell, plan);

	return load(plan, portion, shell->frontend.output.interrupt, error);
}

static bool follow_plan(MxShell *shell, const GArray *plan, MxChange change, GError **error)
{
	if (shell->frontend.output.slice)
		return mx_fail(error, MX_ERROR_USAGE, "the experiments can't change under foreach");

	MxProfile *profile = load_plan(shell, plan, error);

	if (!profile) {
		restore_fence(shell);
		return false;
	}
	for (guint i = 0; i < plan->len; i++)
		state_losses(shell, profile->experiments->pdata[i],
			     g_array_index(plan, Member, i).known);

	g_autoptr(MxAnalysis) old = shell->analysis;

	shell->analysis = mx_analysis_new(profile);
	g_hash_table_remove_all(shell->warned);
	if (old)
		mx_shell_carry_over(shell, old, change);
	return true;
}

bool mx_shell_open(MxShell *shell, const GPtrArray *names, GError **error)
{
	g_autoptr(GArray) plan = new_plan();

	for (guint i = 0; i < names->len; i++)
		if (!plan_group(shell, plan, names->pdata[i], error))
			return false;
	return follow_plan(shell, plan, MX_CHANGE_REPLACED, error);
}

bool mx_shell_open_instead(MxFrontend *frontend, const char *name, GError **error)
{
	MxShell *shell = mx_shell_of(frontend);
	g_autoptr(GArray) plan = new_plan();

	return plan_group(shell, plan, name, error) &&
	       follow_plan(shell, plan, MX_CHANGE_REPLACED, error);
}

bool mx_shell_add(MxFrontend *frontend, const char *name, GError **error)
{
	MxShell *shell = mx_shell_of(frontend);
	g_autoptr(GArray) plan = plan_without(shell->analysis->profile, 0, 0);

	return plan_group(shell, plan, name, error) &&
	       follow_plan(shell, plan, MX_CHANGE_ADDED, error);
}

static bool is_same_path(const char *first, const char *second)
{
	/* The first test is for an experiment that has been deleted. */
	g_autofree char *a = g_canonicalize_filename(first, NULL);
	g_autofree char *b = g_canonicalize_filename(second, NULL);

	return g_str_equal(a, b) || mx_is_same_file(first, second);
}

/* Finds the numbers of the experiments that @name stands for. */
static bool find_open(const MxProfile *profile, const char *name, uint32_t *first, uint32_t *last,
		      GError **error)
{
	MxSuggestions suggestions = { .word = name };
	uint32_t group = 0;
	guint64 number;

	for (guint i = 0; i < profile->experiments->len; i++) {
		const MxExperiment *each = profile->experiments->pdata[i];
		const char *group_name = profile->group_names->pdata[each->group - 1];
		bool in_group = is_same_path(group_name, name);

		mx_suggestions_offer(&suggestions, each->path);
		mx_suggestions_offer(&suggestions, group_name);
		if (!in_group && !is_same_path(each->path, name))
			continue;
		if (*first && !(in_group && each->group == group))
			return mx_fail(error, MX_ERROR_USAGE,
				       "%s is open as experiments %u and %u; give the number", name,
				       *first, each->number);
		group = each->group;
		*first = *first ?: each->number;
		*last = each->number;
	}
	if (!*first &&
	    g_ascii_string_to_unsigned(name, 10, 1, profile->experiments->len, &number, NULL))
		*first = *last = number;
	if (*first)
		return true;
	mx_fail(error, MX_ERROR_USAGE, "no open experiment has the name or number '%s'", name);
	mx_suggestions_append(&suggestions, error);
	return false;
}

bool mx_shell_drop(MxFrontend *frontend, const char *name, GError **error)
{
	MxShell *shell = mx_shell_of(frontend);
	const MxProfile *profile = shell->analysis->profile;
	uint32_t first = 0, last = 0;

	if (!find_open(profile, name, &first, &last, error))
		return false;

	g_autoptr(GArray) plan = plan_without(profile, first, last);

	return follow_plan(shell, plan, plan->len ? MX_CHANGE_RENUMBERED : MX_CHANGE_REPLACED,
			   error);
}

bool mx_shell_align(MxFrontend *frontend, MxAlignment alignment, GError **error)
{
	MxShell *shell = mx_shell_of(frontend);
	MxAlignment before = shell->alignment;

	shell->alignment = alignment;
	if (shell->alignment == before || shell->analysis->profile->experiments->len < 2)
		return true;

	g_autoptr(GArray) plan = plan_without(shell->analysis->profile, 0, 0);

	if (follow_plan(shell, plan, MX_CHANGE_ADDED, error))
		return true;
	shell->alignment = before;
	return false;
}
