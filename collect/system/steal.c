#include "collect/system/steal.h"

#include <fcntl.h>
#include <unistd.h>

#include "collect/system/clock.h"
#include "common/base/file.h"

/* The columns of /proc/stat. */
enum {
	USER,
	NICE,
	SYSTEM,
	IDLE,
	IOWAIT,
	IRQ,
	SOFTIRQ,
	STEAL,
	COLUMNS
};

double mx_steal_update(MxSteal *steal)
{
	mx_autofd int fd = open("/proc/stat", O_RDONLY | O_CLOEXEC);
	char text[256] = "", *at = text + strlen("cpu");
	int64_t times[COLUMNS];
	MxSteal last = *steal;

	if (read(fd, text, sizeof(text) - 1) <= 0)
		return 0;
	for (int i = 0; i < COLUMNS; i++)
		times[i] = strtoll(at, &at, 10);
	*steal = (MxSteal){ times[USER] + times[NICE] + times[SYSTEM] + times[IRQ] + times[SOFTIRQ],
			    times[STEAL] };

	int64_t stolen = MAX(steal->stolen - last.stolen, 0);

	return (double)stolen / (double)(stolen + MAX(steal->busy - last.busy, 1));
}

/* The scheduler's tick brings it up to date, and a CPU without ticks is visited once a second. */
static void *find_lag(G_GNUC_UNUSED void *unused)
{
	g_autofree char *tickless = NULL;

	if (g_file_get_contents("/sys/devices/system/cpu/nohz_full", &tickless, NULL, NULL) &&
	    g_ascii_isdigit(*tickless))
		return GSIZE_TO_POINTER(2 * MX_SECOND);
	return GSIZE_TO_POINTER(mx_clock_tick());
}

int64_t mx_steal_clock_lag(void)
{
	static GOnce once = G_ONCE_INIT;

	return (int64_t)GPOINTER_TO_SIZE(g_once(&once, find_lag, NULL));
}
