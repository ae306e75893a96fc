/* The probe of -h: samples on events other than the clock. */
#include <time.h>

#include "collect/probe/counters/choice.h"
#include "collect/probe/counters/core_events.h"
#include "collect/probe/counters/list.h"
#include "collect/probe/counters/throttle.h"
#include "collect/probe/probe.h"
#include "collect/system/clock.h"
#include "common/base/error.h"
#include "common/base/units.h"

/* A reading interrupts the program. They come more often at first, while the scale settles. */
#define READ_INTERVAL (200 * MX_MILLISECOND)
#define NOTABLE_SCALE 1.02

typedef struct Counters Counters;

typedef struct {
	Counters *all;
	const MxCounter *counter;
	MxCoreEvents events;
	const MxPerfKind *total; /* counts the same without samples, or is NULL */
	unsigned event;
	MxMeter meters[MX_MAX_CORE_KINDS]; /* kinds of core differ in their rates and their turns */
	GArray *throttles;                 /* MxThrottle, by CPU */
	bool lacks_kernel, has_lost, was_throttled;
} Channel;

struct Counters {
	MxProbe probe;
	GPtrArray *chosen; /* MxCounter */
	Channel channels[MX_MAX_COUNTERS];
	const MxPerfEvents *events;
	MxCores cores;
	MxCoreEvents clock; /* when threads ran; only beside hardware events that follow threads */
	MxLiveThread *first_thread; /* a reference */
	int64_t origin, next_reading, tick;
};

#define FOR_EACH(channel, counters)                                                                \
	for (Channel * (channel) = (counters)->channels;                                           \
	     (channel) < (counters)->channels + (counters)->chosen->len; (channel)++)

static void init(MxProbe *probe)
{
	((Counters *)probe)->chosen =
		g_ptr_array_new_with_free_func((GDestroyNotify)mx_counter_free);
}

static bool parse(MxProbe *probe, G_GNUC_UNUSED int key, const char *text, GError **error)
{
	GPtrArray *chosen = ((Counters *)probe)->chosen;

	if (!g_ascii_strcasecmp(text, "off"))
		g_ptr_array_set_size(chosen, 0);
	else if (!mx_counters_choose(chosen, text, error))
		return false;
	probe->on = chosen->len;
	return true;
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

static void append(const Channel *channel, MxLiveThread *thread, MxSampleRecord sample)
{
	sample.event = channel->event;
	sample.weight *= channel->counter->factor;
	mx_thread_append(thread, MX_RECORD_SAMPLE, &sample);
}

static void append_unsampled(const Channel *channel, MxLiveThread *thread, int64_t time, int cpu,
			     int64_t weight)
{
	if (weight)
		append(channel, thread,
		       (MxSampleRecord){ .time = MAX(time, 0),
					 .stack = mx_stacks_unsampled(thread->process->stacks,
								      MX_UNSAMPLED_UNKNOWN),
					 .weight = weight,
					 .cpu = cpu });
}

static MxMeter *meter_of(Channel *channel, int cpu)
{
	int kind = mx_cores_kind_of(&channel->all->cores, cpu);

	return &channel->meters[channel->total ? 0 : MAX(kind, 0)];
}

static MxThrottle *throttle_of(const Channel *channel, int cpu)
{
	if ((guint)cpu >= channel->throttles->len)
		g_array_set_size(channel->throttles, cpu + 1);
	return &g_array_index(channel->throttles, MxThrottle, cpu);
}

static void take_sample(Channel *channel, const MxEvent *event)
{
	MxRecorder *recorder = channel->all->probe.recorder;
	MxLiveThread *thread = mx_recorder_thread(recorder, event);

	mx_throttle_sample(throttle_of(channel, event->cpu), event->time);
	if (thread)
		append(channel, thread,
		       (MxSampleRecord){
			       .time = MAX(event->time - channel->all->origin, 0),
			       .stack = mx_recorder_walk(recorder, thread, event->snapshot, false),
			       .weight = mx_meter_sample(meter_of(channel, event->cpu),
							 channel->counter->period),
			       .cpu = event->cpu });
}

/* What a software event has missed is known from its readings, and is part of its rest. */
static void end_throttle(Channel *channel, const MxEvent *event)
{
	const Counters *counters = channel->all;
	double missed =
		(double)channel->counter->period *
		mx_throttle_end(throttle_of(channel, event->cpu), event->time, counters->tick);
	MxLiveThread *thread = missed && mx_counter_is_hardware(channel->counter)
				       ? mx_recorder_thread(counters->probe.recorder, event)
				       : NULL;

	if (thread)
		append_unsampled(channel, thread, event->time - counters->origin, event->cpu,
				 mx_meter_miss(meter_of(channel, event->cpu), missed));
}

static void take_record(MxPerfRecord *record, void *context)
{
	Channel *channel = context;
	const MxEvent *event = &record->event;
	uint32_t type = record->header->type;

	channel->has_lost |= type == PERF_RECORD_LOST;
	channel->was_throttled |= type == PERF_RECORD_THROTTLE;
	if (type == PERF_RECORD_SAMPLE && mx_perf_decode(record))
		take_sample(channel, event);
	else if (type == PERF_RECORD_THROTTLE)
		mx_throttle_stop(throttle_of(channel, event->cpu), event->time);
	else if (type == PERF_RECORD_UNTHROTTLE)
		end_throttle(channel, event);
	else if (type == PERF_RECORD_LOST)
		*throttle_of(channel, event->cpu) = (MxThrottle){ 0 };
}

/*
 * A thread that leaves its CPU stays throttled until it returns, and misses nothing meanwhile. One
 * that exits is known only by the next one's arrival.
 */
static void take_switch(MxPerfRecord *record, void *context)
{
	if (record->header->type != PERF_RECORD_SWITCH)
		return;
	FOR_EACH(channel, (Counters *)context) {
		if (record->header->misc & PERF_RECORD_MISC_SWITCH_OUT)
			end_throttle(channel, &record->event);
		else
			mx_throttle_end(throttle_of(channel, record->event.cpu), 0, 0);
	}
}

static void adapt_counter(struct perf_event_attr *attr, int cpu, void *context)
{
	mx_core_events_adapt(&((Channel *)context)->events, attr, cpu);
}

static void adapt_clock(struct perf_event_attr *attr, int cpu, void *context)
{
	mx_core_events_adapt(&((Counters *)context)->clock, attr, cpu);
}

static void add_clock(Counters *counters, MxPerfEvents *events)
{
	MxPerfKind kind = { .attr = { .type = PERF_TYPE_SOFTWARE,
				      .config = PERF_COUNT_SW_TASK_CLOCK,
				      .exclude_kernel = 1,
				      .context_switch = 1 },
			    .ring_part = 16,
			    .handle = take_switch,
			    .adapt = adapt_clock,
			    .context = counters };

	mx_core_events_add(&counters->clock, events, &kind, &counters->cores, NULL);
}

static void take_nothing(G_GNUC_UNUSED MxPerfRecord *record, G_GNUC_UNUSED void *context)
{
}

/*
 * A tracepoint may add thousands at once, is then throttled, and on recent kernels stops counting.
 * One that takes no samples is never throttled, and unlike a hardware event costs no counter.
 */
static const MxPerfKind *add_total(MxPerfEvents *events, MxPerfKind kind)
{
	kind.attr.sample_type = kind.attr.sample_period = 0;
	kind.ring_part = 256;
	kind.handle = take_nothing;
	kind.adapt = NULL;
	return mx_perf_events_add(events, &kind);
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
	counters->cores = mx_cores_read("/sys");
	counters->tick = mx_clock_tick();
	mx_perf_events_widen_rings(events);
	FOR_EACH(channel, counters) {
		const MxCounter *counter = counters->chosen->pdata[channel - counters->channels];
		MxPerfKind kind = { .ring_part = count > 2 ? 4 : count,
				    .handle = take_record,
				    .adapt = adapt_counter,
				    .context = channel,
				    .name = counter->event };
		g_autoptr(GError) cause = NULL;

		if (!mx_counter_try(counter, &kind.attr, &cause))
			return refuse(counter, cause, error);
		kind.attr.sample_type = MX_PERF_SNAPSHOT;
		kind.attr.read_format =
			PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
		*channel = (Channel){ counters, counter,
				      .throttles = g_array_new(FALSE, TRUE, sizeof(MxThrottle)),
				      .lacks_kernel = kind.attr.exclude_kernel &&
						      !counter->encoding.exclude_kernel };
		mx_core_events_add(&channel->events, events, &kind, &counters->cores, counter);
		if (kind.attr.type == PERF_TYPE_TRACEPOINT && !events->request.system)
			channel->total = add_total(events, kind);
		if (mx_counter_is_hardware(counter) && !events->request.system &&
		    !counters->clock.kind)
			add_clock(counters, events);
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
	MxLiveThread *thread;

	if (!counters->first_thread && event->kind == MX_EVENT_MAP &&
	    (thread = mx_recorder_thread(probe->recorder, event)))
		counters->first_thread = mx_thread_ref(thread);
}

/* The kernel's sum does not say whose the rest is, nor whether it is of a recorded process. */
static void write_rest(Channel *channel, int64_t time)
{
	MxLiveThread *thread = channel->all->first_thread;

	if (!thread || channel->all->events->request.system ||
	    mx_recorder_tree(channel->all->probe.recorder)->follow.only)
		return;

	int64_t rest = 0;

	for (unsigned i = 0; i < channel->all->cores.count; i++)
		rest += mx_meter_rest(&channel->meters[i]);
	append_unsampled(channel, thread, time, -1, rest);
}

static void read_meter(Channel *channel, unsigned kind)
{
	const MxCoreEvents *clock = &channel->all->clock;
	bool is_hardware = mx_counter_is_hardware(channel->counter);
	/* First, lest time that passes between the readings be taken for a turn of another event.
	 */
	uint64_t wanted = is_hardware && clock->kind ? mx_core_events_read(clock, kind).count : 0;
	MxReading reading = mx_core_events_read(&channel->events, kind);

	/* The events of a thread, one for each CPU, are each enabled for all of its time. */
	if (is_hardware && !clock->kind)
		wanted = reading.enabled;
	/* The kernel restarts a throttled clock from a wrong value. */
	if (mx_counter_is_time(channel->counter))
		reading.count = reading.running;
	if (channel->total)
		reading.count = kind ? 0 : mx_reading_take(channel->total->fds).count;
	mx_meter_update(&channel->meters[kind], reading, wanted);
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
			for (unsigned i = 0; i < counters->cores.count; i++)
				read_meter(channel, i);
		if (is_at_rest)
			write_rest(channel, time);
	}
}

static void tell_of_turns(const Channel *channel, unsigned kind, MxLog *log)
{
	const MxCoreKind *cores = &channel->all->cores.kinds[kind];
	const MxMeter *meter = &channel->meters[kind];
	const char *event = channel->counter->event;
	g_autofree char *where =
		cores->name ? g_strdup_printf(" on CPUs %s (%s)", cores->cpus, cores->name)
			    : g_strdup("");

	if (channel->events.lacks[kind])
		mx_log_warn(log, 0, "%s is not counted%s, which have no such event", event, where);
	else if (meter->scale > NOTABLE_SCALE)
		mx_log_note(log, 0, "%s had a counter %.0f %% of the time%s, and was scaled", event,
			    100 / meter->scale, where);
	else if (channel->all->first_thread && mx_counter_is_hardware(channel->counter) &&
		 !meter->reading.running && (!cores->name || meter->wanted))
		mx_log_warn(log, 0, "%s never got a counter%s, so its 0 means nothing", event,
			    where);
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
		if (channel->was_throttled)
			mx_log_warn(
				log, 0,
				"the kernel throttled %s, and %s <Unsampled>; give a longer period",
				event,
				mx_counter_is_hardware(channel->counter)
					? "an estimate of the events that it missed is"
					: "the events that it missed are");
		for (unsigned i = 0; i < counters->cores.count; i++)
			tell_of_turns(channel, i, log);
	}
	g_clear_pointer(&counters->first_thread, mx_thread_unref);
}

static void clear(MxProbe *probe)
{
	Counters *counters = (Counters *)probe;

	for (size_t i = 0; i < G_N_ELEMENTS(counters->channels); i++) {
		mx_core_events_clear(&counters->channels[i].events);
		g_clear_pointer(&counters->channels[i].throttles, g_array_unref);
	}
	mx_core_events_clear(&counters->clock);
	mx_cores_clear(&counters->cores);
	g_clear_pointer(&counters->chosen, g_ptr_array_unref);
}

static const struct argp_option options[] = {
	{ NULL, 'h', " EVENT[,PERIOD]...", OPTION_ARG_OPTIONAL,
	  "Also sample on these events, or on the presets auto or "
	  "topdown. Alone, list what this machine has",
	  0 },
	{ 0 },
};

const MxProbeType mx_probe_counters = {
	.size = sizeof(Counters),
	.options = options,
	.init = init,
	.parse = parse,
	.describe = describe,
	.subscribe = subscribe,
	.declare = declare,
	.start = start,
	.after = after,
	.end_round = end_round,
	.finish = finish,
	.clear = clear,
};
