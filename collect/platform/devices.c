/* Disks and network interfaces. Each kind is a table in /proc with a line for a device. */
#include "collect/platform/source.h"
#include "common/base/file.h"

#define MAX_COLUMNS 16
/* Of each kind. It keeps memory flat where containers come and go for months. */
#define MAX_DEVICES 4096

typedef enum {
	IGNORED,
	DORMANT, /* like an empty loop device: it is recorded from its first use */
	RECORDED,
} Interest;

typedef struct {
	Interest interest;
	MxInstance *instance; /* once it is recorded */
} Device;

typedef struct {
	const char *table, *directory, *list;
	/** The quantities, in order, and the column of each. */
	MxQuantity first, last;
	unsigned char columns[MAX_COLUMNS];
	/** Ends the name in @line, moves past it, and returns it; NULL for a heading. */
	char *(*take_name)(char **line);
	Interest (*judge)(const char *directory);
	void (*describe)(json_t *object, const char *directory);
} DeviceKind;

typedef struct {
	const DeviceKind *kind;
	int table;
	GHashTable *known; /* Device by name */
} Devices;

static bool has(const char *directory, const char *name)
{
	g_autofree char *path = g_build_filename(directory, name, NULL);

	return g_file_test(path, G_FILE_TEST_EXISTS);
}

static char *take_disk_name(char **line)
{
	mx_scan_number(line);
	mx_scan_number(line);
	*line += strspn(*line, " ");

	char *name = strsep(line, " ");

	return *line ? name : NULL;
}

/* A partition's requests are its disk's too. */
static Interest judge_disk(const char *directory)
{
	if (has(directory, "partition"))
		return IGNORED;
	return mx_sys_number(directory, "size") + 1 > 1 ? RECORDED : DORMANT;
}

static bool has_any(const char *directory, const char *pattern)
{
	g_autoptr(GPtrArray) names = mx_sys_list(directory, pattern);

	return names->len;
}

/* A loop device, a ZFS volume and a multipath NVMe namespace do not list the disks below them. */
static bool is_stacked(const char *directory)
{
	g_autofree char *below = g_build_filename(directory, "slaves", NULL);
	g_autofree char *parent = mx_sys_link(directory, "device");

	return has_any(below, "*") || has(directory, "loop") ||
	       g_str_has_prefix(strrchr(directory, '/'), "/zd") ||
	       g_str_has_prefix(parent ?: "", "nvme-subsys");
}

static void describe_disk(json_t *object, const char *directory)
{
	g_autofree char *schedulers = mx_sys_text(directory, "queue/scheduler");
	char *chosen = schedulers ? strchr(schedulers, '[') : NULL;
	uint64_t rotational = mx_sys_number(directory, "queue/rotational");

	mx_describe_number(object, "bytes", mx_sys_number(directory, "size"), 512);
	mx_describe_file(object, "model", directory, "device/model");
	if (rotational != MX_NO_NUMBER)
		json_object_set_new(object, "rotational", json_boolean(rotational));
	if (chosen)
		*strchrnul(++chosen, ']') = '\0';
	mx_describe_text(object, "scheduler", chosen ?: schedulers);
	mx_describe_number(object, "queue", mx_sys_number(directory, "queue/nr_requests"), 1);
	json_object_set_new(object, "stacked", json_boolean(is_stacked(directory)));
}

static char *take_interface_name(char **line)
{
	*line += strspn(*line, " ");

	char *name = strsep(line, ":");

	return *line ? name : NULL;
}

static Interest judge_interface(const char *directory)
{
	g_autofree char *state = mx_sys_text(directory, "operstate");

	return g_strcmp0(state, "down") ? RECORDED : DORMANT;
}

static void describe_interface(json_t *object, const char *directory)
{
	enum {
		ARPHRD_LOOPBACK = 772
	};
	g_autofree char *driver = mx_sys_link(directory, "device/driver");
	uint64_t megabits = mx_sys_number(directory, "speed");
	/* Hyper-V's interface has a device, yet counts the traffic of the card below it. */
	bool is_virtual = !has(directory, "device") || has_any(directory, "lower_*");

	/* A veth or a bridge claims a speed that is no limit. */
	if (!is_virtual && megabits && megabits < UINT32_MAX)
		mx_describe_number(object, "bits_per_second", megabits, 1000000);
	mx_describe_number(object, "mtu", mx_sys_number(directory, "mtu"), 1);
	mx_describe_file(object, "state", directory, "operstate");
	mx_describe_text(object, "driver", driver);
	json_object_set_new(object, "loopback",
			    json_boolean(mx_sys_number(directory, "type") == ARPHRD_LOOPBACK));
	json_object_set_new(object, "virtual", json_boolean(is_virtual));
}

static const DeviceKind disks = {
	"diskstats",
	"class/block",
	"disks",
	MX_QUANTITY_DISK_READS,
	MX_QUANTITY_DISK_DISCARD_TIME,
	{ 0, 2, 3, 4, 6, 7, 9, 10, 11, 14 },
	take_disk_name,
	judge_disk,
	describe_disk,
};

static const DeviceKind interfaces = {
	"net/dev",
	"class/net",
	"interfaces",
	MX_QUANTITY_NET_RX_BYTES,
	MX_QUANTITY_NET_TX_DROPS,
	{ 0, 1, 2, 3, 8, 9, 10, 11 },
	take_interface_name,
	judge_interface,
	describe_interface,
};

static void open_devices(Devices *self, MxMonitor *monitor, const DeviceKind *kind)
{
	self->kind = kind;
	self->known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	mx_monitor_lack(monitor, kind->first, kind->last, "/proc/%s has no device that reports it",
			kind->table);
	self->table = mx_monitor_open(monitor, kind->table, kind->first, kind->last);
}

static void open_disks(void *state, MxMonitor *monitor)
{
	open_devices(state, monitor, &disks);
}

static void open_interfaces(void *state, MxMonitor *monitor)
{
	open_devices(state, monitor, &interfaces);
}

static char *find_directory(const Devices *self, const MxMonitor *monitor, const char *name)
{
	g_autofree char *entry = g_strdelimit(g_strdup(name), "/", '!');

	return g_build_filename(monitor->sys, self->kind->directory, entry, NULL);
}

static Device *find_device(const Devices *self, const MxMonitor *monitor, const char *name)
{
	Device *device = g_hash_table_lookup(self->known, name);

	if (device || g_hash_table_size(self->known) == MAX_DEVICES)
		return device;

	g_autofree char *directory = find_directory(self, monitor, name);

	device = g_new0(Device, 1);
	device->interest = self->kind->judge(directory);
	g_hash_table_insert(self->known, g_strdup(name), device);
	return device;
}

static void read_device(const Devices *self, MxMonitor *monitor, const char *name, char *line)
{
	const DeviceKind *kind = self->kind;
	Device *device = find_device(self, monitor, name);
	uint64_t numbers[MAX_COLUMNS];

	if (!device || device->interest == IGNORED ||
	    (device->interest == DORMANT && !strpbrk(line, "123456789")))
		return;
	if (!device->instance) {
		g_autofree char *directory = find_directory(self, monitor, name);
		json_t *object = mx_monitor_describe(monitor, kind->list);

		mx_describe_text(object, "name", name);
		kind->describe(object, directory);
		*device = (Device){ RECORDED, mx_monitor_instance(monitor, name) };
	}
	for (size_t i = 0; i < MAX_COLUMNS; i++)
		numbers[i] = mx_scan_number(&line);
	for (unsigned i = kind->first; i <= kind->last; i++)
		mx_monitor_set(monitor, device->instance, i,
			       numbers[kind->columns[i - kind->first]]);
}

static void read_devices(void *state, MxMonitor *monitor)
{
	const Devices *self = state;
	char *text = mx_sys_reread(self->table, monitor->buffer);

	for (char *line; (line = mx_scan_line(&text));) {
		const char *name = self->kind->take_name(&line);

		if (name)
			read_device(self, monitor, name, line);
	}
}

static void close_devices(void *state)
{
	Devices *self = state;

	mx_close(&self->table);
	g_hash_table_unref(self->known);
}

const MxMonitorSource mx_source_disks = { sizeof(Devices), open_disks, read_devices,
					  close_devices };
const MxMonitorSource mx_source_network = { sizeof(Devices), open_interfaces, read_devices,
					    close_devices };
