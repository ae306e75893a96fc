#include "display/model/condition.h"

void *mx_condition_new(size_t size, const char *text)
{
	MxCondition *condition = g_malloc0(size);

	condition->last = INT64_MAX;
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

void mx_condition_free(MxCondition *condition)
{
	if (!condition)
		return;
	if (condition->clear)
		condition->clear(condition);
	g_free(condition->text);
	g_free(condition);
}
