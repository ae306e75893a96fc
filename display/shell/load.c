#include "display/shell/load.h"

#include "display/load/load.h"
#include "display/query/scan.h"
#include "display/shell/message.h"
#include "display/source/trust.h"

static bool add_wanted(MxProfile *profile, const MxWanted *wanted, GError **error)
{
	if (wanted->group)
		mx_profile_add_group(profile, wanted->group);

	const MxExperiment *added = mx_load_add(profile, wanted->path, error);

	if (added && wanted->known &&
	    wanted->known->manifest->realtime_ns != added->manifest->realtime_ns)
		return mx_fail(
			error, MX_ERROR_USAGE,
			"%s was recorded again after it was opened; 'open_exp' opens the new one",
			wanted->path);
	return added;
}

static MxProfile *load(MxShell *shell, const GArray *wanted, GError **error)
{
	g_autoptr(MxProfile) profile = wanted->len ? mx_profile_new() : mx_profile_new_blank();
	g_autoptr(GPtrArray) paths = g_ptr_array_new();

	for (guint i = 0; i < wanted->len; i++)
		g_ptr_array_add(paths, g_array_index(wanted, MxWanted, i).path);
	mx_trust_fence(paths);
	for (guint i = 0; i < wanted->len; i++)
		if (!add_wanted(profile, &g_array_index(wanted, MxWanted, i), error))
			return NULL;
	shell->progress = mx_progress_new(wanted->len);
	profile->show_progress = mx_progress_show;
	profile->progress_context = &shell->progress;
	return mx_load_added(profile, shell->alignment, shell->frontend.output.interrupt, error)
		       ? g_steal_pointer(&profile)
		       : NULL;
}

void mx_shell_state_losses(MxShell *shell)
{
	const GPtrArray *experiments = shell->analysis->profile->experiments;

	for (guint i = 0; i < experiments->len; i++) {
		MxExperiment *each = experiments->pdata[i];

		while (each->stated_warnings < each->warnings->len)
			mx_message("warning: %s: %s", each->path,
				   (char *)each->warnings->pdata[each->stated_warnings++]);
		while (each->stated_damage < each->damage->len)
			mx_message("%s is damaged: %s", each->path,
				   (char *)each->damage->pdata[each->stated_damage++]);
		shell->frontend.saw_damage |= each->damage->len > 0;
	}
}

/* What was said when it was first opened is not said again. */
static void skip_known_losses(const MxAnalysis *analysis, MxExperiment *experiment,
			      const MxExperiment *known)
{
	if (!known)
		return;
	/* Only the samples tell of some. */
	if (known->damage->len > experiment->damage->len ||
	    known->warnings->len > experiment->warnings->len)
		mx_scan_rest(analysis, NULL);
	experiment->stated_warnings = experiment->warnings->len;
	if (known->damage->len)
		experiment->stated_damage = experiment->damage->len;
}

bool mx_shell_load(MxShell *shell, const GArray *wanted, MxChange change, GError **error)
{
	if (shell->frontend.output.slice)
		return mx_fail(error, MX_ERROR_USAGE, "the experiments can't change under foreach");

	MxProfile *profile = load(shell, wanted, error);

	if (!profile) {
		if (shell->analysis)
			mx_trust_fence_profile(shell->analysis->profile);
		return false;
	}
	g_autoptr(MxAnalysis) old = shell->analysis;

	shell->analysis = mx_analysis_new(profile);
	for (guint i = 0; i < wanted->len; i++)
		skip_known_losses(shell->analysis, profile->experiments->pdata[i],
				  g_array_index(wanted, MxWanted, i).known);
	mx_shell_state_losses(shell);
	g_hash_table_remove_all(shell->warned);
	if (old)
		mx_shell_carry_over(shell, old, change);
	return true;
}
