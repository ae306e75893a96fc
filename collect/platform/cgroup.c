/* The limits of the recorder's cgroup, of either version, and how near it comes to them. */
#include <math.h>

#include "collect/platform/source.h"
#include "common/base/file.h"

/* Version 1 spells "no limit" as nearly 2^63. */
#define NO_LIMIT (UINT64_C(1) << 62)

/* Where one controller has the cgroup. */
typedef struct {
	int version; /* 0 if nowhere */
	char *mount;
	char *path; /* below that */
} CgroupPlace;

typedef struct {
	bool cpu_is_old, memory_is_old;
	int cpu_stat, cpu_usage, memory_usage, memory_stat;
} Cgroup;

/** The limit that a cgroup's own files set, or INFINITY. */
typedef double (*LimitFunc)(const char *directory, int version);

static void clear_place(CgroupPlace *place)
{
	g_free(place->mount);
	g_free(place->path);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CgroupPlace, clear_place)

static bool lists(const char *list, const char *word)
{
	g_auto(GStrv) words = g_strsplit(list, ",", -1);

	return g_strv_contains((const char *const *)words, word);
}

/* A line is "ID PARENT DEVICE ROOT MOUNT ... - TYPE SOURCE OPTIONS". */
static CgroupPlace find_mount(const MxMonitor *monitor, const char *controller, int version,
			      const char *path)
{
	g_autofree char *mounts = mx_sys_text(monitor->proc, "self/mountinfo");

	for (char *at = mounts, *line; at && (line = mx_scan_line(&at));) {
		if (!strstr(line, version == 1 ? " - cgroup " : " - cgroup2 "))
			continue;

		g_auto(GStrv) words = g_strsplit(line, " ", -1);
		guint count = g_strv_length(words);

		if (count < 9 || (version == 1 && !lists(words[count - 1], controller)))
			continue;

		/* A container sees its own cgroup as the mount's root. */
		g_autofree char *root = g_strcompress(words[3]), *mount = g_strcompress(words[4]);
		size_t length = g_str_equal(root, "/") ? 0 : strlen(root);

		if (!strncmp(path, root, length) && (!path[length] || path[length] == '/') &&
		    !g_str_has_prefix(path, "/.."))
			return (CgroupPlace){ version,
					      g_build_filename(monitor->machine->root, mount, NULL),
					      g_strdup(path + length) };
	}
	return (CgroupPlace){ 0 };
}

/* A line is "ID:CONTROLLERS:PATH". Version 2 lists none, and has those that no other line has. */
static CgroupPlace find_place(const MxMonitor *monitor, const char *controller)
{
	g_autofree char *text = mx_sys_text(monitor->proc, "self/cgroup");
	g_autofree char *unified = NULL;

	for (char *at = text, *line; at && (line = mx_scan_line(&at));) {
		g_auto(GStrv) parts = g_strsplit(line, ":", 3);

		if (g_strv_length(parts) == 3 && lists(parts[1], controller))
			return find_mount(monitor, controller, 1, parts[2]);
		if (g_strv_length(parts) == 3 && !*parts[1] && !unified)
			unified = g_strdup(parts[2]);
	}
	return unified ? find_mount(monitor, controller, 2, unified) : (CgroupPlace){ 0 };
}

static double read_limit(const char *directory, const char *name)
{
	uint64_t number = mx_sys_number(directory, name);

	return number < NO_LIMIT ? (double)number : INFINITY;
}

static double cpu_limit(const char *directory, int version)
{
	g_autofree char *text = mx_sys_text(directory, "cpu.max");
	char *at = text ?: "";
	uint64_t quota =
		version == 1 ? mx_sys_number(directory, "cpu.cfs_quota_us") : mx_scan_number(&at);
	uint64_t period =
		version == 1 ? mx_sys_number(directory, "cpu.cfs_period_us") : mx_scan_number(&at);

	return quota < NO_LIMIT && period && period < NO_LIMIT ? (double)quota / (double)period
							       : INFINITY;
}

/* Past memory.high a cgroup is slowed to a crawl. */
static double memory_limit(const char *directory, int version)
{
	if (version == 1)
		return read_limit(directory, "memory.limit_in_bytes");
	return fmin(read_limit(directory, "memory.max"), read_limit(directory, "memory.high"));
}

static double swap_limit(const char *directory, int version)
{
	if (version == 2)
		return read_limit(directory, "memory.swap.max");

	double both = read_limit(directory, "memory.memsw.limit_in_bytes");

	return isinf(both) ? both : fmax(both - memory_limit(directory, version), 0);
}

static double pids_limit(const char *directory, G_GNUC_UNUSED int version)
{
	return read_limit(directory, "pids.max");
}

/* Moves @place to the ancestor with the tightest limit, if any has one, and returns that. */
static double find_tightest(CgroupPlace *place, LimitFunc read)
{
	if (!place->path)
		return INFINITY;

	g_autofree char *path = g_strdup(place->path);
	double tightest = INFINITY;

	for (char *end = path + strlen(path); end; end = strrchr(path, '/')) {
		*end = '\0';

		g_autofree char *directory = g_strconcat(place->mount, path, NULL);
		double limit = read(directory, place->version);

		if (limit < tightest) {
			tightest = limit;
			place->path[end - path] = '\0';
		}
	}
	return tightest;
}

static void describe_limit(json_t *object, const char *key, const MxMonitor *monitor,
			   const char *controller, LimitFunc read)
{
	g_auto(CgroupPlace) place = find_place(monitor, controller);
	double limit = find_tightest(&place, read);

	if (isfinite(limit))
		mx_describe_number(object, key, (uint64_t)limit, 1);
}

static void describe_io_limits(json_t *object, const MxMonitor *monitor)
{
	static const char *const files[][2] = {
		{ "io.max", "" },
		{ "blkio.throttle.read_bps_device", " rbps" },
		{ "blkio.throttle.write_bps_device", " wbps" },
		{ "blkio.throttle.read_iops_device", " riops" },
		{ "blkio.throttle.write_iops_device", " wiops" },
	};
	g_auto(CgroupPlace) place = find_place(monitor, "blkio");
	g_autofree char *directory = g_strconcat(place.mount, place.path, NULL);
	g_autoptr(GString) limits = g_string_new(NULL);

	for (size_t i = 0; directory && i < G_N_ELEMENTS(files); i++) {
		g_autofree char *text = mx_sys_text(directory, files[i][0]);

		for (char *at = text, *line; at && (line = mx_scan_line(&at));) {
			const char *device = strsep(&line, " ");

			g_string_append_printf(limits, "%s%s%s%c%s", limits->len ? "; " : "",
					       device, files[i][1], i ? '=' : ' ', line ?: "");
		}
	}
	mx_describe_text(object, "io_limits", limits->str);
}

static int open_in(const CgroupPlace *place, const char *path, const char *name)
{
	g_autofree char *directory = g_strconcat(place->mount, path, NULL);

	return directory ? mx_sys_open(directory, name) : -1;
}

static void open_cgroup(void *state, MxMonitor *monitor)
{
	g_auto(CgroupPlace) cpu = find_place(monitor, "cpu");
	g_auto(CgroupPlace) account = find_place(monitor, "cpuacct");
	g_auto(CgroupPlace) memory = find_place(monitor, "memory");
	Cgroup *self = state;
	json_auto_t *object = json_object();

	*self = (Cgroup){ cpu.version == 1, memory.version == 1, -1, -1, -1, -1 };
	mx_monitor_lack(monitor, MX_QUANTITY_CGROUP_CPU, MX_QUANTITY_CGROUP_THROTTLED_TIME,
			"the cgroup has no CPU limit");
	mx_monitor_lack(monitor, MX_QUANTITY_CGROUP_MEMORY, MX_QUANTITY_CGROUP_MEMORY,
			"the cgroup has no memory limit");
	if (!cpu.version && !memory.version)
		return;
	mx_describe_number(object, "version", cpu.version ?: memory.version, 1);
	mx_describe_text(object, "path", "/");
	if (g_strcmp0(cpu.path, "/"))
		mx_describe_text(object, "path", cpu.path);

	double cpus = find_tightest(&cpu, cpu_limit);

	if (isfinite(cpus)) {
		json_object_set_new(object, "cpu_limit", json_real(cpus));
		self->cpu_stat = open_in(&cpu, cpu.path, "cpu.stat");
		self->cpu_usage =
			self->cpu_is_old ? open_in(&account, cpu.path, "cpuacct.usage") : -1;
	}
	describe_limit(object, "memory_limit_bytes", monitor, "memory", memory_limit);
	describe_limit(object, "swap_limit_bytes", monitor, "memory", swap_limit);
	describe_limit(object, "pids_limit", monitor, "pids", pids_limit);
	describe_io_limits(object, monitor);
	if (isfinite(find_tightest(&memory, memory_limit))) {
		self->memory_stat = open_in(&memory, memory.path, "memory.stat");
		self->memory_usage =
			open_in(&memory, memory.path,
				self->memory_is_old ? "memory.usage_in_bytes" : "memory.current");
	}
	json_object_set(monitor->configuration, "cgroup", object);
}

static uint64_t microseconds(uint64_t nanoseconds)
{
	return nanoseconds == MX_NO_NUMBER ? nanoseconds : nanoseconds / 1000;
}

static void read_cgroup(void *state, MxMonitor *monitor)
{
	enum {
		USAGE,
		PERIODS,
		THROTTLED,
		TIME,
		KEYS
	};
	const Cgroup *self = state;
	const char *keys[] = { "usage_usec", "nr_periods", "nr_throttled",
			       self->cpu_is_old ? "throttled_time" : "throttled_usec" };
	const char *idle_key = self->memory_is_old ? "total_inactive_file" : "inactive_file";
	MxInstance *instance = mx_monitor_instance(monitor, "");
	uint64_t found[KEYS], idle,
		used = mx_sys_reread_number(self->memory_usage, monitor->buffer);

	mx_scan_keys(mx_sys_reread_whole(self->cpu_stat, monitor->buffer), 0, keys, found, KEYS);
	if (self->cpu_is_old) {
		found[USAGE] = microseconds(mx_sys_reread_number(self->cpu_usage, monitor->buffer));
		found[TIME] = microseconds(found[TIME]);
	}
	for (int i = 0; i < KEYS; i++)
		mx_monitor_set(monitor, instance, MX_QUANTITY_CGROUP_CPU + i, found[i]);
	mx_scan_keys(mx_sys_reread_whole(self->memory_stat, monitor->buffer), 0, &idle_key, &idle,
		     1);
	if (used != MX_NO_NUMBER && idle != MX_NO_NUMBER)
		mx_monitor_set(monitor, instance, MX_QUANTITY_CGROUP_MEMORY,
			       (used - MIN(idle, used)) / 1024);
}

static void close_cgroup(void *state)
{
	Cgroup *self = state;

	mx_close(&self->cpu_stat);
	mx_close(&self->cpu_usage);
	mx_close(&self->memory_usage);
	mx_close(&self->memory_stat);
}

const MxMonitorSource mx_source_cgroup = { sizeof(Cgroup), open_cgroup, read_cgroup, close_cgroup };
