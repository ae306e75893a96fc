#include "collect/probe/waits/wakeups.h"

#include "collect/system/namespace.h"

#define FIRST_PID_NAMESPACE 0xeffffffc
#define FORMAT "/sys/kernel/tracing/events/sched/sched_waking/format"
/* The same in every tracepoint. */
#define FLAGS_OFFSET 2
#define IN_INTERRUPT (0x08 | 0x10 | 0x40)

static uint64_t number_after(const char *text, const char *words)
{
	const char *at = text ? strstr(text, words) : NULL;

	return at ? strtoull(at + strlen(words), NULL, 10) : 0;
}

bool mx_wakeups_find(MxWakeups *wakeups)
{
	g_autofree char *format = NULL;

	/* It tells of threads by the numbers that they have outside all namespaces. */
	if (mx_pid_namespace() != FIRST_PID_NAMESPACE)
		return false;
	g_file_get_contents(FORMAT, &format, NULL, NULL);
	*wakeups = (MxWakeups){ number_after(format, "\nID: "),
				number_after(format, " pid;\toffset:") };
	return wakeups->id && wakeups->woken_offset &&
	       mx_perf_is_allowed(mx_wakeups_event(wakeups));
}

struct perf_event_attr mx_wakeups_event(const MxWakeups *wakeups)
{
	return (struct perf_event_attr){ .size = sizeof(struct perf_event_attr),
					 .type = PERF_TYPE_TRACEPOINT,
					 .config = wakeups->id,
					 .sample_period = 1,
					 .sample_type = PERF_SAMPLE_RAW,
					 .disabled = 1 };
}

pid_t mx_wakeups_decode(const MxWakeups *wakeups, const MxPerfRecord *record, pid_t *waker)
{
	MxCursor body = record->body, before;
	pid_t woken;

	if (record->header->type != PERF_RECORD_SAMPLE ||
	    !mx_cursor_take(&body, sizeof(uint32_t), &before) ||
	    !mx_cursor_take(&body, MAX(wakeups->woken_offset, FLAGS_OFFSET + 1), &before) ||
	    !mx_cursor_copy(&body, &woken, sizeof(woken)))
		return 0;
	*waker = before.at[FLAGS_OFFSET] & IN_INTERRUPT ? 0 : record->event.tid;
	return woken;
}
