/* The probe of -h: samples on events other than the clock. */
#include <stdio.h>

#include "collect/probe/counters/choice.h"
#include "collect/probe/counters/list.h"
#include "collect/probe/counters/meter.h"
#include "collect/probe/counters/rings.h"
#include "collect/probe/probe.h"
#include "common/base/error.h"
#include "common/base/text.h"
#include "common/base/units.h"

/* A reading interrupts the program. They come more often at first, while the scale settles. */
#define READ_INTERVAL (200 * MX_MILLISECOND)
#define NOTABLE_SCALE 1.02

typedef struct Counters Counters;

typedef struct {
	Counters *all;
	const MxCounter *counter;
	const MxPerfKind *kind;
	unsigned event;
	MxMeter meter;
	bool lacks_kernel, has_lost;
} Channel;

struct Counters {
	MxProbe probe;
	GPtrArray *chosen; /* MxCounter */
	Channel channels[MX_MAX_COUNTERS];
	const MxPerfEvents *events;
	MxThread *first_thread; /* a reference */
	int64_t origin, next_reading;
};

#define FOR_EACH(channel, counters)                                                                \
	for (Channel * (channel) = (counters)->channels;                                           \
	     (channel) < (counters)->channels + (counters)->chosen->len; (channel)++)

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	Counters *counters = state->input;
	g_autoptr(GError) error = NULL;

	if (key == ARGP_KEY_INIT)
		counters->chosen = g_ptr_array_new_with_free_func((GDestroyNotify)mx_counter_free);
	if (key != 'h')
		return ARGP_ERR_UNKNOWN;
	if (!text && state->next < state->argc && *state->argv[state->next] != '-')
		text = state->argv[state->next++];
	if (!text && state->next < state->argc) {
		argp_error(state, "-h needs an event; alone, it lists them");
	} else if (!text) {
		g_autofree char *list = mx_counters_list();

		fputs(list, state->out_stream);
		argp_state_help(state, state->out_stream, ARGP_HELP_EXIT_OK);
	} else if (!g_ascii_strcasecmp(text, "off")) {
		g_ptr_array_set_size(counters->chosen, 0);
	} else if (!mx_counters_choose(counters->chosen, text, &error)) {
		g_autofree char *problem = g_strdup_printf("-h '%s': %s", text, error->message);
		g_autofree char *printable = mx_text_printable(problem);

		argp_error(state, "%s", printable);
	}
	counters->probe.on = counters->chosen->len;
	return 0;
}

static char *describe(const MxProbe *probe)
{
	const GPtrArray *chosen = ((const Counters *)probe)->chosen;
	GString *text = g_string_new("counters: ");

	for (guint i = 0; i < chosen->len; i++) {
		const MxCounter *counter = chosen->pdata[i];

		g_string_append_printf(text,
				       "%s%s (type %u, config 0x%" G_GINT64_MODIFIER
				       "x) every %" G_GINT64_FORMAT,
				       i ? ", " : "", counter->metric, counter->encoding.type,
				       counter->encoding.config, counter->period);
	}
	return g_string_free(text, FALSE);
}

static void append(const Channel *channel, MxThread *thread, MxSampleRecord sample)
{
	sample.event = channel->event;
	sample.weight *= channel->counter->factor;
	mx_thread_append(thread, MX_RECORD_SAMPLE, &sample);
}

static void take_record(MxPerfRecord *record, void *context)
{
	Channel *channel = context;
	MxRecorder *recorder = channel->all->probe.recorder;
	const MxEvent *event = &record->event;

	channel->has_lost |= record->header->type == PERF_RECORD_LOST;
	if (record->header->type != PERF_RECORD_SAMPLE || !mx_perf_decode(record))
		return;

	MxThread *thread = mx_recorder_thread(recorder, event);

	if (thread)
		append(channel, thread,
		       (MxSampleRecord){
			       .time = MAX(event->time - channel->all->origin, 0),
			       .stack = mx_recorder_walk(recorder, thread, event->snapshot, false),
			       .weight = mx_meter_sample(&channel->meter, channel->counter->period),
			       .cpu = event->cpu });
}

static bool refuse(const MxCounter *counter, const GError *cause, GError **error)
{
	g_autofree char *others = mx_counters_that_work();

	return mx_fail(error, MX_ERROR_UNSUPPORTED, "-h %s: %s%s%s", counter->event, cause->message,
		       *others ? "; what works here is " : "", others);
}

static bool subscribe(MxProbe *probe, MxPerfEvents *events, GError **error)
{
	Counters *counters = (Counters *)probe;
	guint count = counters->chosen->len;

	if (!events)
		return mx_fail(error, MX_ERROR_UNSUPPORTED,
			       "-h needs perf_event_open, which is denied; `mx doctor` says how to "
			       "allow it");
	counters->events = events;
	mx_rings_widen(events);
	FOR_EACH(channel, counters) {
		const MxCounter *counter = counters->chosen->pdata[channel - counters->channels];
		MxPerfKind kind = { .ring_part = count > 2 ? 4 : count,
				    .handle = take_record,
				    .context = channel,
				    .name = counter->event };
		g_autoptr(GError) cause = NULL;

		if (!mx_counter_try(counter, &kind.attr, &cause))
			return refuse(counter, cause, error);
		kind.attr.sample_type = MX_PERF_SNAPSHOT;
		kind.attr.read_format =
			PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
		*channel = (Channel){ counters, counter, mx_perf_events_add(events, &kind),
				      .lacks_kernel = kind.attr.exclude_kernel &&
						      !counter->encoding.exclude_kernel };
	}
	return true;
}

static void declare(MxProbe *probe, MxManifest *manifest)
{
	Counters *counters = (Counters *)probe;

	counters->origin = manifest->monotonic_ns;
	FOR_EACH(channel, counters)
		channel->event = mx_manifest_add_event(
			manifest, channel->counter->metric, channel->counter->metric,
			mx_counter_is_time(channel->counter) ? "ns" : "count");
}

static void start(MxProbe *probe, G_GNUC_UNUSED bool paused)
{
	FOR_EACH(channel, (Counters *)probe)
		mx_log_note(mx_recorder_log(probe->recorder), 0,
			    "%s was sampled every %" G_GINT64_FORMAT " events%s",
			    channel->counter->event, channel->counter->period,
			    channel->lacks_kernel
				    ? ", and only in user mode, which is all that this "
				      "user may count"
				    : "");
}

static void after(MxProbe *probe, const MxEvent *event)
{
	Counters *counters = (Counters *)probe;
	MxThread *thread;

	if (!counters->first_thread && event->kind == MX_EVENT_MAP &&
	    (thread = mx_recorder_thread(probe->recorder, event)))
		counters->first_thread = mx_thread_ref(thread);
}

/* The kernel's sum does not say whose the rest is, nor whether it is of a recorded process. */
static void book_rest(Channel *channel, int64_t time)
{
	MxThread *thread = channel->all->first_thread;

	if (!thread || channel->all->events->request.system ||
	    mx_recorder_tree(channel->all->probe.recorder)->follow.only)
		return;

	int64_t rest = mx_meter_rest(&channel->meter);

	if (rest)
		append(channel, thread,
		       (MxSampleRecord){ .time = time,
					 .stack = mx_stacks_unsampled(thread->process->stacks),
					 .weight = rest,
					 .cpu = -1 });
}

static void read_meter(Channel *channel)
{
	const MxPerfKind *clock = channel->all->events->exits;
	MxReading reading = mx_reading_take(channel->kind->fds);
	uint64_t wanted = 0;

	/* The events of a thread, one for each CPU, are each enabled for all of its time. */
	if (mx_counter_is_hardware(channel->counter))
		wanted = clock ? mx_reading_take(clock->fds).count : reading.enabled;
	mx_meter_update(&channel->meter, reading, wanted);
}

static void end_round(MxProbe *probe, int64_t horizon, bool in_full)
{
	Counters *counters = (Counters *)probe;
	int64_t time = horizon - counters->origin;
	bool is_at_rest = in_full && counters->events->paused;

	if (!is_at_rest && time < counters->next_reading)
		return;
	counters->next_reading = time + MIN(time / 4, READ_INTERVAL);
	FOR_EACH(channel, counters) {
		if (is_at_rest || mx_counter_is_hardware(channel->counter))
			read_meter(channel);
		if (is_at_rest)
			book_rest(channel, time);
	}
}

static void finish(MxProbe *probe)
{
	Counters *counters = (Counters *)probe;
	MxLog *log = mx_recorder_log(probe->recorder);

	FOR_EACH(channel, counters) {
		const char *event = channel->counter->event;

		if (channel->counter->stands_in)
			mx_log_warn(log, 0,
				    "this machine has no hardware counters, so -h sampled only the "
				    "kernel's software events");
		if (channel->has_lost)
			mx_log_warn(log, 0,
				    "samples of %s were lost to full buffers, and their events are "
				    "<Unsampled>; give a longer period",
				    event);
		if (channel->meter.scale > NOTABLE_SCALE)
			mx_log_note(log, 0, "%s had a counter %.0f %% of the time, and was scaled",
				    event, 100 / channel->meter.scale);
		if (counters->first_thread && mx_counter_is_hardware(channel->counter) &&
		    !channel->meter.reading.running)
			mx_log_warn(log, 0, "%s never got a counter, so its 0 means nothing",
				    event);
	}
	g_clear_pointer(&counters->first_thread, mx_thread_unref);
}

static void clear(MxProbe *probe)
{
	g_clear_pointer(&((Counters *)probe)->chosen, g_ptr_array_unref);
}

const MxProbeType mx_probe_counters = {
	.size = sizeof(Counters),
	.options =
		&(const struct argp){
			.options =
				(const struct argp_option[]){
					{ NULL, 'h', " EVENT[,PERIOD]...", OPTION_ARG_OPTIONAL,
					  "Also sample on these events, or on the presets auto or "
					  "topdown. Alone, list what this machine has",
					  0 },
					{ 0 },
				},
			.parser = parse_option,
		},
	.describe = describe,
	.subscribe = subscribe,
	.declare = declare,
	.start = start,
	.after = after,
	.end_round = end_round,
	.finish = finish,
	.clear = clear,
};
