/* `mx collect --platform`. It reads on a thread of its own, so that rounds and readings keep time.
 */
#include "collect/probe/probe.h"
#include "collect/platform/monitor.h"
#include "collect/system/clock.h"

#define OPTION_PLATFORM 0x5000

typedef struct {
	MxProbe probe;
	int64_t interval;
	GThread *thread;

	GMutex lock; /* of the rest */
	GCond changed;
	MxMonitor *monitor;
	GError *failure;
	bool paused, ending;
} PlatformProbe;

static bool parse(MxProbe *probe, G_GNUC_UNUSED int key, const char *text, GError **error)
{
	PlatformProbe *self = (PlatformProbe *)probe;

	probe->on = true;
	self->interval = MX_PLATFORM_INTERVAL;
	return !text || mx_monitor_parse_interval(text, &self->interval, error);
}

static char *describe(const MxProbe *probe)
{
	return g_strdup_printf("Platform: every %g s",
			       mx_seconds(((const PlatformProbe *)probe)->interval));
}

static void take_reading(PlatformProbe *self)
{
	if (!self->paused && !self->failure)
		mx_monitor_read(self->monitor, mx_clock_now() - self->probe.origin, &self->failure);
}

static void *keep_reading(void *context)
{
	PlatformProbe *self = context;

	g_mutex_lock(&self->lock);
	while (!self->ending) {
		int64_t due =
			mx_monitor_next_time(self->monitor, mx_clock_now() - self->probe.origin);

		if (!g_cond_wait_until(&self->changed, &self->lock,
				       (self->probe.origin + due) / MX_MICROSECOND + 1))
			take_reading(self);
	}
	g_mutex_unlock(&self->lock);
	return NULL;
}

static void start(MxProbe *probe, bool paused)
{
	PlatformProbe *self = (PlatformProbe *)probe;

	self->paused = paused;
	self->monitor = mx_monitor_new(&mx_this_machine, mx_recorder_directory(probe->recorder),
				       self->interval, &self->failure);
	take_reading(self);
	if (!self->failure)
		self->thread = g_thread_try_new("platform", keep_reading, self, &self->failure);
}

static void pause_readings(MxProbe *probe, bool paused)
{
	PlatformProbe *self = (PlatformProbe *)probe;

	g_mutex_lock(&self->lock);
	if (self->thread && paused != self->paused) {
		take_reading(self);
		mx_monitor_interrupt(self->monitor);
		self->paused = paused;
		take_reading(self);
	}
	g_mutex_unlock(&self->lock);
}

static void finish(MxProbe *probe)
{
	PlatformProbe *self = (PlatformProbe *)probe;

	g_mutex_lock(&self->lock);
	self->ending = true;
	g_cond_signal(&self->changed);
	g_mutex_unlock(&self->lock);
	g_clear_pointer(&self->thread, g_thread_join);
	take_reading(self);
	if (self->monitor)
		mx_monitor_finish(g_steal_pointer(&self->monitor),
				  self->failure ? NULL : &self->failure);
	if (self->failure)
		mx_log_warn(mx_recorder_log(probe->recorder), 0,
			    "the platform recording ended early: %s", self->failure->message);
	g_clear_error(&self->failure);
}

static const struct argp_option options[] = {
	{ "platform", OPTION_PLATFORM, "INTERVAL", OPTION_ARG_OPTIONAL,
	  "Also record how the machine is used, by default every second", 0 },
	{ 0 },
};

const MxProbeType mx_probe_platform = {
	.size = sizeof(PlatformProbe),
	.options = options,
	.parse = parse,
	.describe = describe,
	.start = start,
	.pause = pause_readings,
	.finish = finish,
};
