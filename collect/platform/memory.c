/* Memory and swap, of the machine and of each NUMA node, and paging. */
#include "collect/platform/source.h"
#include "common/base/array.h"
#include "common/base/file.h"

typedef struct {
	MxInstance *instance;
	int meminfo;
} NumaNode;

typedef struct {
	int meminfo, vmstat;
	GArray *nodes;
} Memory;

/* @whole less @part; no number if @whole is none, or if the kernel's figures disagree. */
static uint64_t less(uint64_t whole, uint64_t part)
{
	return whole == MX_NO_NUMBER || part > whole ? MX_NO_NUMBER : whole - part;
}

static void close_node(void *node)
{
	mx_close(&((NumaNode *)node)->meminfo);
}

static void add_node(Memory *self, MxMonitor *monitor, const char *directory, uint64_t number)
{
	NumaNode node = { mx_monitor_numbered(monitor, number), mx_sys_open(directory, "meminfo") };
	json_t *object = mx_monitor_describe(monitor, "nodes");
	uint64_t total;

	mx_scan_keys(mx_sys_reread_whole(node.meminfo, monitor->buffer), 2,
		     (const char *[]){ "MemTotal:" }, &total, 1);
	mx_describe_number(object, "node", number, 1);
	mx_describe_file(object, "cpus", directory, "cpulist");
	mx_describe_number(object, "memory_bytes", total, 1024);
	g_array_append_val(self->nodes, node);
}

static void open_memory(void *state, MxMonitor *monitor)
{
	Memory *self = state;
	g_autofree char *nodes = g_build_filename(monitor->sys, "devices/system/node", NULL);
	g_autoptr(GPtrArray) names = mx_sys_list(nodes, "node*");

	self->meminfo = mx_monitor_open(monitor, "meminfo", MX_QUANTITY_MEMORY_TOTAL,
					MX_QUANTITY_MEMORY_DIRTY);
	self->vmstat =
		mx_monitor_open(monitor, "vmstat", MX_QUANTITY_FAULTS, MX_QUANTITY_OOM_KILLS);
	self->nodes = mx_array_new(sizeof(NumaNode), close_node);
	mx_monitor_lack(monitor, MX_QUANTITY_NODE_TOTAL, MX_QUANTITY_NODE_SWAP_CACHED,
			"the kernel does not report it by NUMA node");
	for (guint i = 0; i < names->len; i++) {
		g_autofree char *path = g_build_filename(nodes, names->pdata[i], NULL);
		uint64_t number = mx_scan_number(&(char *){ (char *)names->pdata[i] + 4 });

		if (number != MX_NO_NUMBER)
			add_node(self, monitor, path, number);
	}
}

static void read_levels(const Memory *self, MxMonitor *monitor, MxInstance *machine)
{
	enum {
		TOTAL,
		FREE,
		AVAILABLE,
		BUFFERS,
		CACHED,
		SLAB,
		DIRTY,
		SWAP,
		SWAP_FREE,
		KEYS
	};
	static const char *const keys[] = { "MemTotal:", "MemFree:",   "MemAvailable:",
					    "Buffers:",  "Cached:",    "Slab:",
					    "Dirty:",    "SwapTotal:", "SwapFree:" };
	uint64_t found[KEYS];

	mx_scan_keys(mx_sys_reread_whole(self->meminfo, monitor->buffer), 0, keys, found, KEYS);

	uint64_t taken = less(found[TOTAL], found[FREE]);

	mx_monitor_set(monitor, machine, MX_QUANTITY_MEMORY_TOTAL, found[TOTAL]);
	mx_monitor_set(monitor, machine, MX_QUANTITY_MEMORY_USED,
		       less(less(less(taken, found[BUFFERS]), found[CACHED]), found[SLAB]));
	mx_monitor_set(monitor, machine, MX_QUANTITY_MEMORY_FREE, found[FREE]);
	mx_monitor_set(monitor, machine, MX_QUANTITY_MEMORY_AVAILABLE, found[AVAILABLE]);
	mx_monitor_set(monitor, machine, MX_QUANTITY_MEMORY_CACHED, found[CACHED]);
	mx_monitor_set(monitor, machine, MX_QUANTITY_MEMORY_DIRTY, found[DIRTY]);
	mx_monitor_set(monitor, machine, MX_QUANTITY_SWAP_TOTAL, found[SWAP]);
	mx_monitor_set(monitor, machine, MX_QUANTITY_SWAP_USED,
		       less(found[SWAP], found[SWAP_FREE]));
	if (monitor->readings == 1) {
		mx_describe_number(monitor->configuration, "memory_bytes", found[TOTAL], 1024);
		mx_describe_number(monitor->configuration, "swap_bytes", found[SWAP], 1024);
	}
}

static void read_paging(const Memory *self, MxMonitor *monitor, MxInstance *machine)
{
	enum {
		FAULTS,
		MAJOR,
		HUGE,
		IN,
		OUT,
		KILLS,
		BY_KSWAPD,
		DIRECTLY,
		KEYS
	};
	static const char *const keys[] = { "pgfault",        "pgmajfault",    "thp_fault_alloc",
					    "pswpin",         "pswpout",       "oom_kill",
					    "pgsteal_kswapd", "pgsteal_direct" };
	uint64_t found[KEYS];

	mx_scan_keys(mx_sys_reread(self->vmstat, monitor->buffer), 0, keys, found, KEYS);
	mx_monitor_set(monitor, machine, MX_QUANTITY_FAULTS, found[FAULTS]);
	mx_monitor_set(monitor, machine, MX_QUANTITY_MAJOR_FAULTS, found[MAJOR]);
	mx_monitor_set(monitor, machine, MX_QUANTITY_HUGE_FAULTS, found[HUGE]);
	mx_monitor_set(monitor, machine, MX_QUANTITY_SWAP_IN, found[IN]);
	mx_monitor_set(monitor, machine, MX_QUANTITY_SWAP_OUT, found[OUT]);
	mx_monitor_set(monitor, machine, MX_QUANTITY_OOM_KILLS, found[KILLS]);
	if (found[BY_KSWAPD] != MX_NO_NUMBER && found[DIRECTLY] != MX_NO_NUMBER)
		mx_monitor_set(monitor, machine, MX_QUANTITY_RECLAIMED,
			       found[BY_KSWAPD] + found[DIRECTLY]);
}

static void read_node(const NumaNode *node, MxMonitor *monitor)
{
	enum {
		TOTAL,
		FREE,
		FILES,
		SLAB,
		SWAP_CACHED,
		KEYS
	};
	static const char *const keys[] = { "MemTotal:", "MemFree:", "FilePages:", "Slab:",
					    "SwapCached:" };
	uint64_t found[KEYS];

	/* Each line starts with "Node N". */
	mx_scan_keys(mx_sys_reread_whole(node->meminfo, monitor->buffer), 2, keys, found, KEYS);
	mx_monitor_set(monitor, node->instance, MX_QUANTITY_NODE_TOTAL, found[TOTAL]);
	mx_monitor_set(monitor, node->instance, MX_QUANTITY_NODE_USED,
		       less(less(less(found[TOTAL], found[FREE]), found[FILES]), found[SLAB]));
	mx_monitor_set(monitor, node->instance, MX_QUANTITY_NODE_CACHED, found[FILES]);
	mx_monitor_set(monitor, node->instance, MX_QUANTITY_NODE_SWAP_CACHED, found[SWAP_CACHED]);
}

static void read_memory(void *state, MxMonitor *monitor)
{
	const Memory *self = state;
	MxInstance *machine = mx_monitor_instance(monitor, "");

	read_levels(self, monitor, machine);
	read_paging(self, monitor, machine);
	for (guint i = 0; i < self->nodes->len; i++)
		read_node(&g_array_index(self->nodes, NumaNode, i), monitor);
}

static void close_memory(void *state)
{
	Memory *self = state;

	mx_close(&self->meminfo);
	mx_close(&self->vmstat);
	g_array_unref(self->nodes);
}

const MxMonitorSource mx_source_memory = { sizeof(Memory), open_memory, read_memory, close_memory };
