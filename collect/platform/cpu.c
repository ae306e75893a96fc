/* The time, frequency and throttling of each CPU, and the scheduler's counts. */
#include "collect/platform/topology.h"
#include "common/base/array.h"
#include "common/base/file.h"

#define STATES (MX_QUANTITY_CPU_STEAL - MX_QUANTITY_CPU_USER + 1)
#define TICK (10 * MX_MILLISECOND)
#define MAX_CPUS 8192

typedef struct {
	MxInstance *instance, *package; /* NULL until it is first online */
	int socket;
	uint64_t last_reading; /* in which it was online */
	uint64_t ticks;        /* in all states, then */
	int frequency, throttles, package_throttles;
} Cpu;

typedef struct {
	int stat;
	GArray *cpus; /* by number */
} Cpus;

static void close_files(void *data)
{
	Cpu *cpu = data;

	if (!cpu->instance)
		return;
	mx_close(&cpu->frequency);
	mx_close(&cpu->throttles);
	mx_close(&cpu->package_throttles);
}

static void open_cpus(void *state, MxMonitor *monitor)
{
	Cpus *self = state;

	self->stat = mx_monitor_open(monitor, "stat", MX_QUANTITY_CPU_USER, MX_QUANTITY_INTERRUPTS);
	self->cpus = mx_array_new(sizeof(Cpu), close_files);
	mx_monitor_lack(monitor, MX_QUANTITY_CPU_FREQUENCY, MX_QUANTITY_CPU_FREQUENCY,
			"the machine has no cpufreq driver");
	mx_monitor_lack(monitor, MX_QUANTITY_CPU_THROTTLES, MX_QUANTITY_CPU_THROTTLES,
			"the machine does not count thermal throttling");
	mx_monitor_lack(monitor, MX_QUANTITY_PACKAGE_THROTTLES, MX_QUANTITY_PACKAGE_THROTTLES,
			"the machine does not count thermal throttling");
}

/* A CPU's files go when it goes offline. */
static void bring_online(Cpu *cpu, MxMonitor *monitor, unsigned number)
{
	g_autofree char *path =
		g_strdup_printf("%s/devices/system/cpu/cpu%u", monitor->sys, number);

	close_files(cpu);
	if (!cpu->instance) {
		cpu->socket = mx_topology_cpu(monitor, number, path);
		cpu->instance = mx_monitor_numbered(monitor, number);
		cpu->package = mx_monitor_numbered(monitor, cpu->socket);
	}
	cpu->frequency = mx_sys_open(path, "cpufreq/scaling_cur_freq");
	cpu->throttles = mx_sys_open(path, "thermal_throttle/core_throttle_count");
	cpu->package_throttles = -1;
	cpu->ticks = MX_NO_NUMBER;
	monitor->cpus_changed = true;
}

static void read_times(Cpus *self, MxMonitor *monitor, char *line)
{
	uint64_t number = mx_scan_number(&line), states[STATES], ticks = 0;

	if (number >= MAX_CPUS)
		return;
	g_array_set_size(self->cpus, MAX(self->cpus->len, number + 1));

	Cpu *cpu = &g_array_index(self->cpus, Cpu, number);

	if (!cpu->instance || cpu->last_reading + 1 != monitor->readings)
		bring_online(cpu, monitor, number);
	for (int i = 0; i < STATES; i++)
		ticks += states[i] = mx_scan_number(&line);

	/* Idle time can leap after a hot-plug, and stolen time after a migration. */
	bool leapt = ticks > cpu->ticks &&
		     ticks - cpu->ticks > (uint64_t)(2 * monitor->elapsed + MX_SECOND) / TICK;

	for (int i = 0; i < STATES; i++) {
		if (leapt)
			mx_monitor_restart(monitor, cpu->instance, MX_QUANTITY_CPU_USER + i);
		mx_monitor_set(monitor, cpu->instance, MX_QUANTITY_CPU_USER + i, states[i]);
	}
	cpu->ticks = ticks;
	cpu->last_reading = monitor->readings;
}

static void read_count(MxMonitor *monitor, char *line)
{
	static const struct {
		const char *key;
		MxQuantity quantity;
	} counts[] = {
		{ "intr ", MX_QUANTITY_INTERRUPTS },
		{ "ctxt ", MX_QUANTITY_SWITCHES },
		{ "processes ", MX_QUANTITY_FORKS },
		{ "procs_running ", MX_QUANTITY_RUNNABLE },
		{ "procs_blocked ", MX_QUANTITY_BLOCKED },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
		size_t length = strlen(counts[i].key);

		if (strncmp(line, counts[i].key, length) != 0)
			continue;

		uint64_t count = mx_scan_number(&(char *){ line + length });

		/* The reader is always running. */
		count -= counts[i].quantity == MX_QUANTITY_RUNNABLE && count;
		mx_monitor_set(monitor, mx_monitor_instance(monitor, ""), counts[i].quantity,
			       count);
	}
}

static void list_sockets(const Cpus *self, MxMonitor *monitor)
{
	for (guint i = 0; i < self->cpus->len; i++) {
		const Cpu *cpu = &g_array_index(self->cpus, Cpu, i);
		int socket = cpu->last_reading == monitor->readings ? cpu->socket : -1;

		if (i == monitor->sockets->len)
			g_array_append_val(monitor->sockets, socket);
		monitor->cpus_changed |= g_array_index(monitor->sockets, int, i) != socket;
		g_array_index(monitor->sockets, int, i) = socket;
	}
}

/* Each CPU counts its package's events while it is online, so one speaks for all. */
static void choose_package_cpus(const Cpus *self, MxMonitor *monitor)
{
	g_autoptr(GHashTable) heard = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < self->cpus->len; i++) {
		Cpu *cpu = &g_array_index(self->cpus, Cpu, i);
		g_autofree char *path =
			g_strdup_printf("%s/devices/system/cpu/cpu%u", monitor->sys, i);

		if (cpu->instance)
			mx_close(&cpu->package_throttles);
		if (cpu->last_reading == monitor->readings && g_hash_table_add(heard, cpu->package))
			cpu->package_throttles =
				mx_sys_open(path, "thermal_throttle/package_throttle_count");
	}
}

static void read_files(const Cpu *cpu, MxMonitor *monitor)
{
	uint64_t kilohertz = mx_sys_reread_number(cpu->frequency, monitor->buffer);

	if (kilohertz && kilohertz != MX_NO_NUMBER)
		mx_monitor_set(monitor, cpu->instance, MX_QUANTITY_CPU_FREQUENCY,
			       (kilohertz + 500) / 1000);
	mx_monitor_set(monitor, cpu->instance, MX_QUANTITY_CPU_THROTTLES,
		       mx_sys_reread_number(cpu->throttles, monitor->buffer));
	/* Another CPU's count does not continue the old one's. */
	if (monitor->cpus_changed)
		mx_monitor_restart(monitor, cpu->package, MX_QUANTITY_PACKAGE_THROTTLES);
	mx_monitor_set(monitor, cpu->package, MX_QUANTITY_PACKAGE_THROTTLES,
		       mx_sys_reread_number(cpu->package_throttles, monitor->buffer));
}

static void read_cpus(void *state, MxMonitor *monitor)
{
	Cpus *self = state;
	char *text = mx_sys_reread_whole(self->stat, monitor->buffer);

	for (char *line; (line = mx_scan_line(&text));)
		if (strncmp(line, "cpu", 3) != 0)
			read_count(monitor, line);
		else if (line[3] != ' ')
			read_times(self, monitor, line + 3);
	list_sockets(self, monitor);
	if (monitor->cpus_changed) {
		mx_topology_count(monitor);
		choose_package_cpus(self, monitor);
	}
	for (guint i = 0; i < self->cpus->len; i++)
		if (g_array_index(monitor->sockets, int, i) >= 0)
			read_files(&g_array_index(self->cpus, Cpu, i), monitor);
}

static void close_cpus(void *state)
{
	Cpus *self = state;

	mx_close(&self->stat);
	g_array_unref(self->cpus);
}

const MxMonitorSource mx_source_cpu = { sizeof(Cpus), open_cpus, read_cpus, close_cpus };
