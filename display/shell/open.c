#include "display/shell/open.h"

#include "common/base/array.h"
#include "common/base/fence.h"
#include "display/load/group.h"
#include "display/model/suggest.h"
#include "display/shell/load.h"
#include "display/shell/message.h"
#include "display/source/trust.h"

static void clear_wanted(void *wanted)
{
	g_free(((MxWanted *)wanted)->path);
}

static bool list_group(const MxShell *shell, GArray *list, const char *name, GError **error)
{
	g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);

	mx_fence_lower();

	g_autoptr(GPtrArray) paths = mx_group_expand(name, warnings, error);

	if (shell->analysis)
		mx_trust_fence_profile(shell->analysis->profile);
	for (guint i = 0; i < warnings->len; i++)
		mx_message("warning: %s", (char *)warnings->pdata[i]);
	for (guint i = 0; paths && i < paths->len; i++)
		g_array_append_vals(
			list, &(MxWanted){ g_strdup(paths->pdata[i]), i ? NULL : name, NULL }, 1);
	return paths;
}

/* The open experiments, but for those from @first to @last. Group files are not read again. */
static GArray *list_without(const MxProfile *profile, uint32_t first, uint32_t last)
{
	GArray *list = mx_array_new(sizeof(MxWanted), clear_wanted);
	uint32_t group = 0;

	for (guint i = 0; i < profile->experiments->len; i++) {
		const MxExperiment *each = profile->experiments->pdata[i];

		if (each->number >= first && each->number <= last)
			continue;

		MxWanted wanted = { g_strdup(each->path), NULL, each };

		if (each->group != group)
			wanted.group = profile->group_names->pdata[each->group - 1];
		group = each->group;
		g_array_append_val(list, wanted);
	}
	return list;
}

bool mx_shell_open(MxShell *shell, const GPtrArray *names, GError **error)
{
	g_autoptr(GArray) list = mx_array_new(sizeof(MxWanted), clear_wanted);

	for (guint i = 0; i < names->len; i++)
		if (!list_group(shell, list, names->pdata[i], error))
			return false;
	return mx_shell_load(shell, list, MX_CHANGE_REPLACED, error);
}

bool mx_shell_open_instead(MxFrontend *frontend, const char *name, GError **error)
{
	MxShell *shell = mx_shell_of(frontend);
	g_autoptr(GArray) list = mx_array_new(sizeof(MxWanted), clear_wanted);

	return list_group(shell, list, name, error) &&
	       mx_shell_load(shell, list, MX_CHANGE_REPLACED, error);
}

bool mx_shell_add(MxFrontend *frontend, const char *name, GError **error)
{
	MxShell *shell = mx_shell_of(frontend);
	g_autoptr(GArray) list = list_without(shell->analysis->profile, 0, 0);

	return list_group(shell, list, name, error) &&
	       mx_shell_load(shell, list, MX_CHANGE_ADDED, error);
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

	g_autoptr(GArray) list = list_without(profile, first, last);

	return mx_shell_load(shell, list, list->len ? MX_CHANGE_RENUMBERED : MX_CHANGE_REPLACED,
			     error);
}

bool mx_shell_align(MxFrontend *frontend, MxAlignment alignment, GError **error)
{
	MxShell *shell = mx_shell_of(frontend);
	MxAlignment before = shell->alignment;

	shell->alignment = alignment;
	if (shell->alignment == before || shell->analysis->profile->experiments->len < 2)
		return true;

	g_autoptr(GArray) list = list_without(shell->analysis->profile, 0, 0);

	if (mx_shell_load(shell, list, MX_CHANGE_ADDED, error))
		return true;
	shell->alignment = before;
	return false;
}
