#include "collect/output/log.h"

#include "common/format/layout.h"

/* The log keeps them all. */
#define MAX_SHOWN_WARNINGS 10

void mx_log_init(MxLog *log, MxWriter *writer)
{
	*log = (MxLog){ mx_stream_new(writer, "", MX_PATH_LOG),
			g_ptr_array_new_with_free_func(g_free), 0 };
}

void mx_log_clear(MxLog *log)
{
	mx_stream_close(log->stream);
	g_ptr_array_unref(log->warnings);
}

void mx_log_add(MxLog *log, bool warning, unsigned process, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	va_end(arguments);

	mx_stream_append(log->stream, MX_RECORD_NOTE,
			 &(MxNoteRecord){ log->time, warning, process, text, MX_NOTE_PLAIN });
	if (warning && log->warnings->len < MAX_SHOWN_WARNINGS &&
	    !g_ptr_array_find_with_equal_func(log->warnings, text, g_str_equal, NULL))
		g_ptr_array_add(log->warnings, g_steal_pointer(&text));
}

void mx_log_note_topic(MxLog *log, MxNoteTopic topic, const char *text)
{
	mx_stream_append(log->stream, MX_RECORD_NOTE,
			 &(MxNoteRecord){ .time = log->time, .text = text, .topic = topic });
}

void mx_log_mark(MxLog *log, int64_t time, const char *text)
{
	mx_stream_append(log->stream, MX_RECORD_MARK, &(MxMarkRecord){ time, text });
	mx_stream_append(log->stream, MX_RECORD_PERIOD, &(MxPeriodRecord){ time });
}

bool mx_log_append_to(const char *experiment, int64_t time, const char *text, GError **error)
{
	MxWriter *writer = mx_writer_new(experiment, error);
	MxLog log;

	if (!writer)
		return false;
	mx_log_init(&log, writer);
	if (text)
		mx_log_mark(&log, time, text);
	else
		mx_stream_append(log.stream, MX_RECORD_END,
				 &(MxEndRecord){ time, .exit_status = -1 });
	mx_log_clear(&log);
	return mx_writer_finish(writer, error);
}
