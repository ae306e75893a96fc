/* The time that tasks were stalled for want of a CPU, memory or I/O. */
#include "collect/platform/source.h"
#include "common/base/file.h"

static const char *const resources[] = { "cpu", "memory", "io" };

typedef struct {
	int files[G_N_ELEMENTS(resources)];
} Pressure;

static void open_pressure(void *state, MxMonitor *monitor)
{
	g_autofree char *directory = g_build_filename(monitor->proc, "pressure", NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(resources); i++)
		((Pressure *)state)->files[i] = mx_sys_open(directory, resources[i]);
	mx_monitor_lack(monitor, MX_QUANTITY_PRESSURE_SOME, MX_QUANTITY_PRESSURE_FULL,
			"the kernel has no pressure stall information, or needs psi=1 at boot");
}

static void read_pressure(void *state, MxMonitor *monitor)
{
	for (size_t i = 0; i < G_N_ELEMENTS(resources); i++) {
		char *text = mx_sys_reread_whole(((Pressure *)state)->files[i], monitor->buffer);

		for (char *line; (line = mx_scan_line(&text));) {
			char *total = strstr(line, "total=");
			bool is_full = *line == 'f';

			/* For a whole machine's CPUs "full" has no meaning, and is shown as 0. */
			if (total && !(is_full && i == 0))
				mx_monitor_set(
					monitor, mx_monitor_instance(monitor, resources[i]),
					is_full ? MX_QUANTITY_PRESSURE_FULL
						: MX_QUANTITY_PRESSURE_SOME,
					mx_scan_number(&(char *){ total + strlen("total=") }));
		}
	}
}

static void close_pressure(void *state)
{
	for (size_t i = 0; i < G_N_ELEMENTS(resources); i++)
		mx_close(&((Pressure *)state)->files[i]);
}

const MxMonitorSource mx_source_pressure = { sizeof(Pressure), open_pressure, read_pressure,
					     close_pressure };
