/*
 * Cycles, instructions, cache misses, memory traffic and energy, by socket. A socket's figure is a
 * sum over counters, and a gap unless all of them gave theirs.
 */
#include <errno.h>
#include <glib.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "collect/platform/source.h"
#include "collect/system/sysfs.h"
#include "common/base/array.h"
#include "common/base/file.h"

/* The events that the kernel describes under /sys/bus/event_source/devices. */
typedef struct {
	struct perf_event_attr attributes;
	int cpu;      /* on which to count it */
	double scale; /* from a count to bytes, joules or the like */
} PmuEvent;

#define MAX_GROUP 3
#define MAX_SOCKETS 1024
/* A sum starts again here, after months, at the price of one gap. */
#define MAX_TOTAL 1e18

typedef struct {
	MxInstance *socket;
	MxQuantity quantity;
	double total;            /* in raw units */
	bool counted, is_broken; /* in this reading */
} CounterSum;

/* What a group of perf events reads as. */
typedef struct {
	uint64_t count, enabled, running, values[MAX_GROUP];
} GroupReading;

/* Events that count together, or else one file of the powercap tree. */
typedef struct {
	bool is_file, has_last;
	unsigned count;
	int fds[MAX_GROUP];
	CounterSum *sums[MAX_GROUP];
	double scale;
	GroupReading last;
} Group;

typedef struct {
	GArray *groups;
	GPtrArray *sums;
} Hardware;

/* A @term is like "umask=0x03", and its format like "config:8-15,32-55". */
static bool set_term(struct perf_event_attr *attributes, const char *directory, char *term)
{
	g_autofree char *file = g_strconcat("format/", strsep(&term, "="), NULL);
	g_autofree char *format = mx_sys_text(directory, file);
	uint64_t value = term ? strtoull(term, NULL, 0) : 1, first, last;
	char *at = format;
	const char *field = strsep(&at, ":");

	if (!at)
		return false;

	__u64 *config = g_str_equal(field, "config1")   ? &attributes->config1
			: g_str_equal(field, "config2") ? &attributes->config2
							: &attributes->config;

	while (mx_scan_range(&at, &first, &last))
		for (uint64_t bit = first; bit <= MIN(last, 63); bit++, value >>= 1)
			*config |= (value & 1) << bit;
	return true;
}

static double find_scale(const char *events, const char *name)
{
	g_autofree char *scale_file = g_strconcat(name, ".scale", NULL);
	g_autofree char *unit_file = g_strconcat(name, ".unit", NULL);
	g_autofree char *scale = mx_sys_text(events, scale_file);
	g_autofree char *unit = mx_sys_text(events, unit_file);

	return g_ascii_strtod(scale ?: "1", NULL) * (g_strcmp0(unit, "MiB") ? 1 : 1 << 20);
}

static void add_event(const char *directory, const char *events, const char *name, GArray *found)
{
	g_autofree char *terms = mx_sys_text(events, name);
	g_autofree char *cpus = mx_sys_text(directory, "cpumask");
	PmuEvent event = { .attributes.type = mx_sys_number(directory, "type"),
			   .scale = find_scale(events, name) };
	uint64_t first, last;

	if (!terms || !cpus)
		return;
	for (char *at = terms; at;)
		if (!set_term(&event.attributes, directory, strsep(&at, ",")))
			return;
	for (char *at = cpus; mx_scan_range(&at, &first, &last);)
		for (event.cpu = (int)first; event.cpu <= (int)last; event.cpu++)
			g_array_append_val(found, event);
}

/*
 * Appends to @events those whose name matches the glob @name, of the PMUs that match @pmu: one for
 * each CPU that speaks for a socket or a die.
 */
static void pmu_find(const char *sys, const char *pmu, const char *name, GArray *events)
{
	g_autofree char *devices = g_build_filename(sys, "bus/event_source/devices", NULL);
	g_autoptr(GPtrArray) pmus = mx_sys_list(devices, pmu);

	for (guint i = 0; i < pmus->len; i++) {
		g_autofree char *directory = g_build_filename(devices, pmus->pdata[i], NULL);
		g_autofree char *listed = g_build_filename(directory, "events", NULL);
		g_autoptr(GPtrArray) names = mx_sys_list(listed, name);

		for (guint j = 0; j < names->len; j++)
			if (!strchr(names->pdata[j], '.'))
				add_event(directory, listed, names->pdata[j], events);
	}
}

static void close_group(void *data)
{
	Group *group = data;

	for (unsigned i = 0; i < group->count; i++)
		mx_close(&group->fds[i]);
}

static void open_hardware(void *state, G_GNUC_UNUSED MxMonitor *monitor)
{
	Hardware *self = state;

	self->groups = mx_array_new(sizeof(Group), close_group);
	self->sums = g_ptr_array_new_with_free_func(g_free);
}

static CounterSum *find_sum(Hardware *self, MxMonitor *monitor, int socket, MxQuantity quantity)
{
	CounterSum wanted = { mx_monitor_numbered(monitor, socket), .quantity = quantity };

	for (guint i = 0; i < self->sums->len; i++) {
		CounterSum *sum = self->sums->pdata[i];

		if (sum->socket == wanted.socket && sum->quantity == quantity)
			return sum;
	}
	g_ptr_array_add(self->sums, g_memdup2(&wanted, sizeof(wanted)));
	return self->sums->pdata[self->sums->len - 1];
}

static void explain(MxMonitor *monitor, MxQuantity first, MxQuantity last, int cause)
{
	if (cause == EACCES || cause == EPERM)
		mx_monitor_lack(monitor, first, last,
				"counting for the whole machine needs root, CAP_PERFMON or "
				"kernel.perf_event_paranoid <= 0");
	else if (cause == ENOENT || cause == ENODEV || cause == EOPNOTSUPP)
		mx_monitor_lack(monitor, first, last, "the machine has no such counter");
	else
		mx_monitor_lack(monitor, first, last, "cannot open its counter: %s",
				g_strerror(cause));
}

static int socket_of(const MxMonitor *monitor, int cpu)
{
	return (guint)cpu < monitor->sockets->len ? g_array_index(monitor->sockets, int, cpu) : -1;
}

static bool join(Hardware *self, MxMonitor *monitor, Group *group, PmuEvent event,
		 MxQuantity quantity)
{
	event.attributes.size = sizeof(event.attributes);
	event.attributes.read_format =
		PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;

	int fd = monitor->machine->open_counter(&event.attributes, event.cpu,
						group->count ? group->fds[0] : -1);

	if (fd < 0) {
		/* Without cycles and instructions, none of a CPU's events is counted. */
		bool is_basic = quantity < MX_QUANTITY_CACHE_MISSES;

		explain(monitor, is_basic ? MX_QUANTITY_CYCLES : quantity,
			is_basic ? MX_QUANTITY_CACHE_MISSES : quantity, errno);
		return false;
	}
	group->fds[group->count] = fd;
	group->sums[group->count++] =
		find_sum(self, monitor, socket_of(monitor, event.cpu), quantity);
	group->scale = event.scale * (double)mx_quantities[quantity].divisor /
		       (double)mx_quantities[quantity].multiplier;
	return true;
}

/* Opens the first @count of the events on every CPU, or none on any. */
static bool open_cores(Hardware *self, MxMonitor *monitor, int count)
{
	static const int events[] = { PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS,
				      PERF_COUNT_HW_CACHE_MISSES };
	bool opened = true;

	for (int cpu = 0; opened && cpu < (int)monitor->sockets->len; cpu++) {
		Group group = { 0 };

		if (socket_of(monitor, cpu) < 0)
			continue;
		for (int i = 0; opened && i < count; i++) {
			PmuEvent event = { { PERF_TYPE_HARDWARE, .config = events[i] }, cpu, 1 };

			opened = join(self, monitor, &group, event, MX_QUANTITY_CYCLES + i);
		}
		g_array_append_val(self->groups, group);
	}
	if (!opened)
		g_array_set_size(self->groups, 0);
	return opened;
}

/* Opens all events that match, or none; false if there are none. */
static bool open_uncore(Hardware *self, MxMonitor *monitor, const char *pmu, const char *name,
			MxQuantity quantity)
{
	g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(PmuEvent));
	guint before = self->groups->len;

	pmu_find(monitor->sys, pmu, name, events);
	for (guint i = 0; i < events->len; i++) {
		const PmuEvent *event = &g_array_index(events, PmuEvent, i);
		Group group = { 0 };

		if (socket_of(monitor, event->cpu) < 0 ||
		    !join(self, monitor, &group, *event, quantity)) {
			g_array_set_size(self->groups, before);
			break;
		}
		g_array_append_val(self->groups, group);
	}
	return self->groups->len > before;
}

/* A zone is intel-rapl:N, named "package-SOCKET", on AMD too. Its parts are intel-rapl:N:M. */
static bool open_zones(Hardware *self, MxMonitor *monitor, const char *name, MxQuantity quantity)
{
	g_autofree char *powercap = g_build_filename(monitor->sys, "class/powercap", NULL);
	g_autoptr(GPtrArray) zones = mx_sys_list(powercap, "intel-rapl:*");
	guint before = self->groups->len;
	uint64_t socket = MX_NO_NUMBER;

	for (guint i = 0; i < zones->len; i++) {
		const char *zone = zones->pdata[i];
		g_autofree char *path = g_build_filename(powercap, zone, NULL);
		g_autofree char *own = mx_sys_text(path, "name") ?: g_strdup("");

		if (strchr(zone, ':') == strrchr(zone, ':'))
			socket = g_str_has_prefix(own, "package-")
					 ? mx_scan_number(&(char *){ own + strlen("package-") })
					 : MX_NO_NUMBER;
		if (socket >= MAX_SOCKETS || !g_str_has_prefix(own, name))
			continue;

		Group group = { .is_file = true, .count = 1, .scale = 1e-3 };

		group.fds[0] = mx_sys_open(path, "energy_uj");
		if (group.fds[0] < 0) {
			explain(monitor, quantity, quantity, errno);
			g_array_set_size(self->groups, before);
			break;
		}
		group.sums[0] = find_sum(self, monitor, (int)socket, quantity);
		g_array_append_val(self->groups, group);
	}
	return self->groups->len > before;
}

static void open_groups(Hardware *self, MxMonitor *monitor)
{
	static const struct {
		MxQuantity quantity;
		const char *server, *desktop;
	} traffic[] = { { MX_QUANTITY_DRAM_READ_BYTES, "cas_count_read*", "data_read*" },
			{ MX_QUANTITY_DRAM_WRITE_BYTES, "cas_count_write*", "data_write*" } };

	g_array_set_size(self->groups, 0);
	explain(monitor, MX_QUANTITY_CYCLES, MX_QUANTITY_DRAM_ENERGY, ENOENT);
	if (!open_cores(self, monitor, MAX_GROUP))
		open_cores(self, monitor, MAX_GROUP - 1);
	for (size_t i = 0; i < G_N_ELEMENTS(traffic); i++)
		if (!open_uncore(self, monitor, "uncore_imc*", traffic[i].server,
				 traffic[i].quantity))
			open_uncore(self, monitor, "uncore_imc*", traffic[i].desktop,
				    traffic[i].quantity);
	/* The kernel widens the events to 64 bits, whereas the files wrap within the hour. */
	if (!open_uncore(self, monitor, "power", "energy-pkg", MX_QUANTITY_PACKAGE_ENERGY))
		open_zones(self, monitor, "package", MX_QUANTITY_PACKAGE_ENERGY);
	if (!open_uncore(self, monitor, "power", "energy-ram", MX_QUANTITY_DRAM_ENERGY))
		open_zones(self, monitor, "dram", MX_QUANTITY_DRAM_ENERGY);
}

static bool fetch(const Group *group, MxMonitor *monitor, GroupReading *now)
{
	size_t size = offsetof(GroupReading, values) + group->count * sizeof(uint64_t);

	if (!group->is_file)
		return read(group->fds[0], now, size) == (ssize_t)size;
	now->enabled = now->running = monitor->readings;
	now->values[0] = mx_sys_reread_number(group->fds[0], monitor->buffer);
	return now->values[0] != MX_NO_NUMBER;
}

static void read_group(Group *group, MxMonitor *monitor)
{
	GroupReading now = { 0 };
	const GroupReading *last = &group->last;
	bool fetched = fetch(group, monitor, &now);
	bool has_run = fetched && group->has_last && now.running > last->running &&
		       now.enabled > last->enabled;

	for (unsigned i = 0; i < group->count; i++) {
		CounterSum *sum = group->sums[i];

		sum->counted = true;
		if (!has_run || now.values[i] < last->values[i]) {
			sum->is_broken = true;
			continue;
		}
		/* With too few registers, the kernel counts for only a part of the time. */
		sum->total += (double)(now.values[i] - last->values[i]) * group->scale *
			      (double)(now.enabled - last->enabled) /
			      (double)(now.running - last->running);
	}
	group->last = now;
	group->has_last = fetched;
}

static void read_hardware(void *state, MxMonitor *monitor)
{
	Hardware *self = state;

	/* The events of a CPU that goes offline end for good. */
	if (monitor->cpus_changed)
		open_groups(self, monitor);
	for (guint i = 0; i < self->groups->len; i++)
		read_group(&g_array_index(self->groups, Group, i), monitor);
	for (guint i = 0; i < self->sums->len; i++) {
		CounterSum *sum = self->sums->pdata[i];

		if (sum->is_broken || sum->total > MAX_TOTAL) {
			sum->total = 0;
			mx_monitor_restart(monitor, sum->socket, sum->quantity);
		}
		if (sum->counted)
			mx_monitor_set(monitor, sum->socket, sum->quantity, llround(sum->total));
		sum->counted = sum->is_broken = false;
	}
}

static void close_hardware(void *state)
{
	Hardware *self = state;

	g_array_unref(self->groups);
	g_ptr_array_unref(self->sums);
}

const MxMonitorSource mx_source_hardware = { sizeof(Hardware), open_hardware, read_hardware,
					     close_hardware };
