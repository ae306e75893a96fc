#include "collect/system/host.h"

#include <stdio.h>
#include <sys/utsname.h>
#include <unistd.h>

GArray *mx_host_cpus(void)
{
	GArray *cpus = g_array_new(FALSE, FALSE, sizeof(int));
	g_autofree char *list = NULL;

	if (!g_file_get_contents("/sys/devices/system/cpu/online", &list, NULL, NULL))
		list = g_strdup_printf("0-%ld", sysconf(_SC_NPROCESSORS_ONLN) - 1);
	/* Like "0-3,8". */
	for (char *at = list; g_ascii_isdigit(*at); at += *at == ',') {
		int first = (int)strtol(at, &at, 10);
		int last = *at == '-' ? (int)strtol(at + 1, &at, 10) : first;

		for (int cpu = first; cpu <= last; cpu++)
			g_array_append_val(cpus, cpu);
	}
	return cpus;
}

/* Reads no further than the first CPU's entry: each one costs an interrupt on some machines. */
static char *cpu_model(void)
{
	FILE *file = fopen("/proc/cpuinfo", "re");
	char line[256], model[128] = "";

	while (file && fgets(line, sizeof(line), file))
		if (sscanf(line, "model name : %127[^\n]", model) == 1)
			break;
	if (file)
		fclose(file);
	return g_strdup(model);
}

void mx_host_describe(MxManifest *manifest)
{
	struct utsname system;

	uname(&system);
	manifest->host = g_strdup(system.nodename);
	manifest->kernel = g_strdup_printf("%s %s", system.sysname, system.release);
	manifest->architecture = g_strdup(system.machine);
	manifest->cpu_model = cpu_model();
	manifest->cpus = sysconf(_SC_NPROCESSORS_ONLN);
	manifest->page_size = getpagesize();
	manifest->memory_bytes = sysconf(_SC_PHYS_PAGES) * manifest->page_size;
}
