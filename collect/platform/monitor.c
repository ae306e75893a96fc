#include "collect/platform/source.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "collect/platform/topology.h"
#include "common/base/error.h"

/* CPU time is counted in ticks of this length. */
#define MIN_INTERVAL (10 * MX_MILLISECOND)
#define MAX_INTERVAL MX_HOUR

struct MxInstance {
	unsigned series[MX_QUANTITIES]; /* each plus 1 */
	char name[];
};

/* The CPUs come first: the others follow their changes. */
static const MxMonitorSource *const sources[] = {
	&mx_source_cpu,     &mx_source_pressure, &mx_source_memory,   &mx_source_disks,
	&mx_source_network, &mx_source_cgroup,   &mx_source_hardware,
};

static int open_counter(struct perf_event_attr *attributes, int cpu, int leader)
{
	return (int)syscall(SYS_perf_event_open, attributes, -1, cpu, leader, PERF_FLAG_FD_CLOEXEC);
}

const MxMachine mx_this_machine = { "/", open_counter };

bool mx_monitor_parse_interval(const char *text, int64_t *interval, GError **error)
{
	if (mx_parse_quantity(text, mx_time_units, interval) && *interval >= MIN_INTERVAL &&
	    *interval <= MAX_INTERVAL)
		return true;
	return mx_fail(error, MX_ERROR_USAGE,
		       "the interval must be a time from 10ms to 1h, such as 5 or 200ms");
}

MxInstance *mx_monitor_instance(MxMonitor *monitor, const char *name)
{
	MxInstance *instance = g_hash_table_lookup(monitor->instances, name);

	if (!instance) {
		size_t size = strlen(name) + 1;

		instance = g_malloc0(sizeof(*instance) + size);
		g_hash_table_insert(monitor->instances, memcpy(instance->name, name, size),
				    instance);
	}
	return instance;
}

MxInstance *mx_monitor_numbered(MxMonitor *monitor, unsigned number)
{
	char name[16];

	g_snprintf(name, sizeof(name), "%u", number);
	return mx_monitor_instance(monitor, name);
}

static json_t *reasons(const MxMonitor *monitor)
{
	return json_object_get(monitor->configuration, "unavailable");
}

void mx_monitor_set(MxMonitor *monitor, MxInstance *instance, MxQuantity quantity, uint64_t raw)
{
	unsigned *series = &instance->series[quantity];

	if (raw == MX_NO_NUMBER)
		return;
	if (!*series) {
		*series = mx_platform_writer_series(monitor->writer, quantity, instance->name) + 1;
		monitor->reconfigured |=
			!json_object_del(reasons(monitor), mx_quantities[quantity].name);
	}
	mx_platform_writer_set(monitor->writer, *series - 1, raw);
}

void mx_monitor_restart(MxMonitor *monitor, const MxInstance *instance, MxQuantity quantity)
{
	if (instance->series[quantity])
		mx_platform_writer_restart(monitor->writer, instance->series[quantity] - 1);
}

void mx_monitor_lack(MxMonitor *monitor, MxQuantity first, MxQuantity last, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);

	g_autofree char *reason = g_strdup_vprintf(format, arguments);

	va_end(arguments);
	for (unsigned i = first; i <= last; i++)
		if (json_object_get(reasons(monitor), mx_quantities[i].name))
			mx_describe_text(reasons(monitor), mx_quantities[i].name, reason);
}

int mx_monitor_open(MxMonitor *monitor, const char *name, MxQuantity first, MxQuantity last)
{
	int fd = mx_sys_open(monitor->proc, name);

	if (fd < 0)
		mx_monitor_lack(monitor, first, last, "cannot read /proc/%s: %s", name,
				g_strerror(errno));
	return fd;
}

json_t *mx_monitor_describe(MxMonitor *monitor, const char *key)
{
	json_t *object = json_object();

	if (!json_object_get(monitor->configuration, key))
		json_object_set_new(monitor->configuration, key, json_array());
	json_array_append_new(json_object_get(monitor->configuration, key), object);
	monitor->reconfigured = true;
	return object;
}

MxMonitor *mx_monitor_new(const MxMachine *machine, const char *experiment, int64_t interval,
			  GError **error)
{
	json_auto_t *configuration =
		json_pack("{sIs{}}", "interval_ns", (json_int_t)interval, "unavailable");
	MxPlatformWriter *writer = mx_platform_writer_new(experiment, configuration, error);

	if (!writer)
		return NULL;

	MxMonitor *monitor = g_new(MxMonitor, 1);

	*monitor = (MxMonitor){
		.machine = machine,
		.proc = g_build_filename(machine->root, "proc", NULL),
		.sys = g_build_filename(machine->root, "sys", NULL),
		.buffer = g_string_new(NULL),
		.configuration = json_incref(configuration),
		.reconfigured = true,
		.sockets = g_array_new(FALSE, FALSE, sizeof(int)),
		.writer = writer,
		.instances = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
		.states = g_ptr_array_new_with_free_func(g_free),
		.interval = interval,
		.interrupted = true,
	};
	for (int i = 0; i < MX_QUANTITIES; i++)
		mx_describe_text(reasons(monitor), mx_quantities[i].name,
				 "the kernel does not report it");
	mx_topology_machine(monitor);
	for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
		g_ptr_array_add(monitor->states, g_malloc0(sources[i]->size));
		sources[i]->open(monitor->states->pdata[i], monitor);
	}
	return monitor;
}

bool mx_monitor_read(MxMonitor *monitor, int64_t time, GError **error)
{
	monitor->elapsed = time - monitor->last_time;
	if (!monitor->interrupted && monitor->readings > 1 &&
	    monitor->elapsed < MIN(2 * MIN_INTERVAL, monitor->interval / 2))
		return true;
	monitor->cpus_changed = !monitor->readings++;
	monitor->interrupted = false;
	monitor->last_time = time;
	for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
		sources[i]->read(monitor->states->pdata[i], monitor);
	if (monitor->reconfigured &&
	    !mx_platform_writer_configure(monitor->writer, monitor->configuration, error))
		return false;
	monitor->reconfigured = false;
	return mx_platform_writer_commit(monitor->writer, time, error);
}

/* On whole intervals of the experiment's clock, so that a row is one of its seconds. */
int64_t mx_monitor_next_time(const MxMonitor *monitor, int64_t time)
{
	return (time / monitor->interval + 1) * monitor->interval;
}

void mx_monitor_interrupt(MxMonitor *monitor)
{
	monitor->interrupted = true;
	mx_platform_writer_interrupt(monitor->writer);
}

bool mx_monitor_finish(MxMonitor *monitor, GError **error)
{
	bool written = mx_platform_writer_finish(monitor->writer, error);

	for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
		sources[i]->close(monitor->states->pdata[i]);
	g_ptr_array_unref(monitor->states);
	g_hash_table_unref(monitor->instances);
	g_array_unref(monitor->sockets);
	json_decref(monitor->configuration);
	g_string_free(monitor->buffer, TRUE);
	g_free(monitor->proc);
	g_free(monitor->sys);
	g_free(monitor);
	return written;
}
