#include "display/query/marks.h"

GArray *mx_mark_windows(const MxAnalysis *analysis, GError **error)
{
	const GPtrArray *experiments = analysis->profile->experiments;
	g_autoptr(GArray) windows = g_array_new(FALSE, FALSE, sizeof(MxWindow));

	for (guint i = 0; i < experiments->len; i++) {
		const MxExperiment *experiment = experiments->pdata[i];
		const MxMarkRecord *marks = (const MxMarkRecord *)experiment->marks->data;

		for (guint j = 0; j < experiment->marks->len; j++) {
			bool is_last = j + 1 == experiment->marks->len;
			MxWindow window = { experiment, marks[j].time,
					    is_last ? experiment->duration : marks[j + 1].time - 1,
					    j + 1, marks[j].name };

			g_array_append_val(windows, window);
		}
	}
	if (windows->len)
		return g_steal_pointer(&windows);
	mx_fail(error, MX_ERROR_USAGE, "there are no marks; 'mx mark' adds one while mx records");
	return NULL;
}

MxCondition *mx_mark_condition(const MxAnalysis *analysis, const char *name, GError **error)
{
	g_autoptr(GArray) all = mx_mark_windows(analysis, error);

	if (!all)
		return NULL;

	MxWindow *windows = (MxWindow *)all->data;
	size_t count = 0;

	for (guint i = 0; i < all->len; i++)
		if (g_str_equal(windows[i].name, name))
			windows[count++] = windows[i];
	if (count)
		return mx_condition_new_windows(windows, count, name);
	mx_fail(error, MX_ERROR_USAGE, "no mark is called '%.80s'; 'marks' lists them", name);
	return NULL;
}
