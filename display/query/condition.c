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

size_t mx_spans_find(const MxSpan *spans, size_t count, const MxExperiment *experiment,
		     int64_t time)
{
	size_t low = MX_BISECT(i, count,
			       spans[i].experiment == experiment
				       ? spans[i].last < time
				       : spans[i].experiment->number < experiment->number);

	return low < count && spans[low].experiment == experiment && spans[low].first <= time
		       ? low
		       : count;
}

typedef struct {
	MxCondition condition;
	size_t count;
	MxSpan spans[];
} SpanCondition;

static bool test_spans(MxCondition *condition, const MxThread *thread, const MxSample *sample,
		       G_GNUC_UNUSED GError **error)
{
	const SpanCondition *self = (SpanCondition *)condition;

	return mx_spans_find(self->spans, self->count, thread->process->experiment, sample->time) <
	       self->count;
}

MxCondition *mx_condition_new_spans(const MxSpan *spans, size_t count, const char *text)
{
	SpanCondition *self = mx_condition_new(sizeof(*self) + count * sizeof(*spans), text);

	self->condition.test = test_spans;
	self->condition.first = INT64_MAX;
	self->condition.last = 0;
	self->count = count;
	for (size_t i = 0; i < count; i++) {
		self->spans[i] = spans[i];
		self->condition.first = MIN(self->condition.first, spans[i].first);
		self->condition.last = MAX(self->condition.last, spans[i].last);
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
