/* A source reads one part of a machine for the monitor. A new one is a row in monitor.c. */
#pragma once

#include "collect/platform/monitor.h"
#include "collect/system/sysfs.h"
#include "common/format/platform_writer.h"

struct MxMonitor {
	const MxMachine *machine;
	char *proc, *sys;
	GString *buffer; /* for any source to read into */

	json_t *configuration;
	bool reconfigured; /* a source has changed it */
	/** In this reading, a CPU has come or gone. True in the first. */
	bool cpus_changed;
	/** The socket, an int, by CPU number; -1 for a CPU that is offline. */
	GArray *sockets;
	/** Since the last reading. */
	int64_t elapsed;

	MxPlatformWriter *writer;
	GHashTable *instances;
	GPtrArray *states;
	int64_t interval, last_time;
	uint64_t readings;
	bool interrupted;
};

typedef struct {
	size_t size; /* of its state, which starts as zeros */
	void (*open)(void *state, MxMonitor *monitor);
	void (*read)(void *state, MxMonitor *monitor);
	void (*close)(void *state);
} MxMonitorSource;

extern const MxMonitorSource mx_source_cpu, mx_source_pressure, mx_source_memory, mx_source_disks,
	mx_source_network, mx_source_cgroup, mx_source_hardware;

/** The series of one CPU, disk or the like. It lasts as long as the monitor. */
typedef struct MxInstance MxInstance;

MxInstance *mx_monitor_instance(MxMonitor *monitor, const char *name);
MxInstance *mx_monitor_numbered(MxMonitor *monitor, unsigned number);

/** Notes a reading, unless @raw is MX_NO_NUMBER. A series exists from its first. */
void mx_monitor_set(MxMonitor *monitor, MxInstance *instance, MxQuantity quantity, uint64_t raw);

/** The next reading of a counter does not continue the last. */
void mx_monitor_restart(MxMonitor *monitor, const MxInstance *instance, MxQuantity quantity);

/** Says why the quantities from @first to @last have no series. One that gets any is unsaid. */
void mx_monitor_lack(MxMonitor *monitor, MxQuantity first, MxQuantity last, const char *format, ...)
	G_GNUC_PRINTF(4, 5);

/** Opens @name under /proc, or says that it is why @first to @last have no series. */
int mx_monitor_open(MxMonitor *monitor, const char *name, MxQuantity first, MxQuantity last);

/** Appends a new object to the configuration's list @key, and returns it. */
json_t *mx_monitor_describe(MxMonitor *monitor, const char *key);
