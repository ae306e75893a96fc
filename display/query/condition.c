#include "display/query/condition.h"

#include "common/base/array.h"

void *mx_condition_new(size_t size, const char *text)
{
	MxCondition *condition = g_malloc0(size);

	condition->last = condition->reach.last = INT64_MAX;
	condition->text = g_strdup(text);
	return condition;
}

MxCondition *mx_condition_new_window(int64_t first, int64_t last, const char *text)
{
	MxCondition *condition = mx_condition_new(sizeof(*condition), text);

	condition->first = first;
	condition->last = last;
	return condition;
}

size_t mx_windows_find(const MxWindow *windows, size_t count, const MxExperiment *experiment,
		       int64_t time)
{
	size_t low = MX_BISECT(i, count,
			       windows[i].experiment == experiment
				       ? windows[i].last < time
				       : windows[i].experiment->number < experiment->number);

	return low < count && windows[low].experiment == experiment && windows[low].first <= time
		       ? low
		       : count;
}

typedef struct {
	MxCondition condition;
	size_t count;
	MxWindow windows[];
} WindowCondition;

static bool test_windows(MxCondition *condition, const MxThread *thread, const MxSample *sample,
			 G_GNUC_UNUSED GError **error)
{
	const WindowCondition *self = (WindowCondition *)condition;

	return mx_windows_find(self->windows, self->count, thread->process->experiment,
			       sample->time) < self->count;
}

MxCondition *mx_condition_new_windows(const MxWindow *windows, size_t count, const char *text)
{
	WindowCondition *self = mx_condition_new(sizeof(*self) + count * sizeof(*windows), text);

	self->condition.test = test_windows;
	self->condition.first = INT64_MAX;
	self->condition.last = 0;
	self->count = count;
	for (size_t i = 0; i < count; i++) {
		self->windows[i] = windows[i];
		self->condition.first = MIN(self->condition.first, windows[i].first);
		self->condition.last = MAX(self->condition.last, windows[i].last);
	}
	return &self->condition;
}

MxCondition *mx_condition_share(MxCondition *condition)
{
	condition->shares++;
	return condition;
}

void mx_condition_free(MxCondition *condition)
{
	if (!condition || condition->shares--)
		return;
	if (condition->clear)
		condition->clear(condition);
	g_free(condition->text);
	g_free(condition);
}
