#include "display/analysis/platform/definitions.h"

#define Q(id) (MX_QUANTITY_##id + 1)
#define OF(...) .terms = { __VA_ARGS__ }
G_STATIC_ASSERT(MX_QUANTITIES < UINT8_MAX);

/* clang-format off */
#define KERNEL Q(CPU_SYSTEM), Q(CPU_IRQ), Q(CPU_SOFTIRQ)
#define BUSY Q(CPU_USER), Q(CPU_NICE), KERNEL, Q(CPU_STEAL)
#define ALL_STATES { BUSY, Q(CPU_IDLE), Q(CPU_IOWAIT) }
#define STATE(...) MX_IN_PERCENT, OF(__VA_ARGS__), ALL_STATES, MX_COMBINE_MEAN
#define STALLS(id, resource) NULL, MX_IN_PERCENT, OF(Q(PRESSURE_##id)), .instance = resource
#define HEADLINE .is_headline = true

static const MxCurveDefinition cpus[] = {
	{ "cpu.busy", "CPU busy", "Busy", STATE(BUSY), HEADLINE },
	{ "cpu.in_use", "CPUs in use", NULL, MX_IN_UNITS, OF(BUSY), ALL_STATES,
	  .ceiling = MX_CEILING_CPUS, HEADLINE },
	{ "cpu.busiest", "Busiest CPU", NULL, MX_IN_PERCENT, OF(BUSY), ALL_STATES, MX_COMBINE_MOST,
	  HEADLINE },
	{ "cpu.usable", "Usable CPUs busy", NULL, STATE(BUSY), MX_AMONG_USABLE },
	{ "cpu.user", "CPU in programs", "User", STATE(Q(CPU_USER)) },
	{ "cpu.nice", "CPU in niced programs", "Nice", STATE(Q(CPU_NICE)) },
	{ "cpu.kernel", "CPU in the kernel", NULL, STATE(KERNEL), HEADLINE },
	{ "cpu.system", "CPU in system calls and faults", "System", STATE(Q(CPU_SYSTEM)) },
	{ "cpu.irq", "CPU in interrupts", "IRQ", STATE(Q(CPU_IRQ)) },
	{ "cpu.softirq", "CPU in soft interrupts", "Soft", STATE(Q(CPU_SOFTIRQ)) },
	{ "cpu.steal", "CPU stolen by the host", "Steal", STATE(Q(CPU_STEAL)) },
	{ "cpu.iowait", "CPU idle during I/O", "I/O wait", STATE(Q(CPU_IOWAIT)) },
	{ "cpu.idle", "CPU idle", "Idle", STATE(Q(CPU_IDLE)) },
	{ "cpu.frequency", "CPU frequency", "Frequency", MX_IN_HERTZ, OF(Q(CPU_FREQUENCY)),
	  .combination = MX_COMBINE_MEAN, HEADLINE },
	{ "cpu.throttles", "Thermal throttling of cores", "Throttled", MX_IN_RATE,
	  OF(Q(CPU_THROTTLES)) },
	{ 0 },
};

static const MxCurveDefinition scheduler[] = {
	{ "cpu.run_queue", "Run queue", NULL, MX_IN_UNITS, OF(Q(RUNNABLE)), HEADLINE },
	{ "cpu.pressure", "Stalled for a CPU", STALLS(SOME, "cpu"), HEADLINE },
	{ "cpu.switches", "Context switches", NULL, MX_IN_RATE, OF(Q(SWITCHES)), HEADLINE },
	{ "cpu.forks", "New tasks", NULL, MX_IN_RATE, OF(Q(FORKS)) },
	{ "cpu.interrupts", "Interrupts", NULL, MX_IN_RATE, OF(Q(INTERRUPTS)) },
	{ 0 },
};

#define RAM(id) MX_IN_BYTES, OF(Q(id)), .ceiling = MX_CEILING_MEMORY

static const MxCurveDefinition memory[] = {
	{ "memory.used", "Memory used", NULL, RAM(MEMORY_USED), HEADLINE },
	{ "memory.cached", "Memory cached", NULL, RAM(MEMORY_CACHED), HEADLINE },
	{ "memory.free", "Memory free", NULL, RAM(MEMORY_FREE) },
	{ "memory.available", "Memory available", NULL, RAM(MEMORY_AVAILABLE) },
	{ "memory.dirty", "Memory to be written", NULL, RAM(MEMORY_DIRTY) },
	{ "memory.swapped", "Memory swapped", NULL, MX_IN_BYTES, OF(Q(SWAP_USED)),
	  .ceiling = MX_CEILING_SWAP, HEADLINE },
	{ "memory.swap_in", "Swapping in", NULL, MX_IN_BYTE_RATE, OF(Q(SWAP_IN)) },
	{ "memory.swap_out", "Swapping out", NULL, MX_IN_BYTE_RATE, OF(Q(SWAP_OUT)) },
	{ "memory.faults", "Page faults", NULL, MX_IN_RATE, OF(Q(FAULTS)), HEADLINE },
	{ "memory.major_faults", "Major page faults", NULL, MX_IN_RATE, OF(Q(MAJOR_FAULTS)) },
	{ "memory.huge_faults", "Huge page faults", NULL, MX_IN_RATE, OF(Q(HUGE_FAULTS)) },
	{ "memory.reclaimed", "Memory reclaimed", NULL, MX_IN_BYTE_RATE, OF(Q(RECLAIMED)) },
	{ "memory.oom_kills", "Kills for lack of memory", NULL, MX_IN_RATE, OF(Q(OOM_KILLS)) },
	{ "memory.pressure", "Stalled for memory", STALLS(SOME, "memory"), HEADLINE },
	{ "memory.pressure_full", "All stalled for memory", STALLS(FULL, "memory") },
	{ 0 },
};

static const MxCurveDefinition nodes[] = {
	{ "memory.used", "Memory used", "Used", RAM(NODE_USED) },
	{ "memory.cached", "Memory cached", "Cached", RAM(NODE_CACHED) },
	{ "memory.swap_cached", "Memory also in swap", "Swap cache", RAM(NODE_SWAP_CACHED) },
	{ "memory.total", "Memory", "Total", RAM(NODE_TOTAL) },
	{ 0 },
};

#define REQUESTS Q(DISK_READS), Q(DISK_WRITES), Q(DISK_DISCARDS)

static const MxCurveDefinition disks[] = {
	{ "disk.busy", "Busiest disk", "Busy", MX_IN_PERCENT, OF(Q(DISK_BUSY_TIME)),
	  .combination = MX_COMBINE_MOST, HEADLINE },
	{ "disk.read", "Disk reads", "Read", MX_IN_BYTE_RATE, OF(Q(DISK_READ_BYTES)), HEADLINE },
	{ "disk.write", "Disk writes", "Written", MX_IN_BYTE_RATE, OF(Q(DISK_WRITE_BYTES)),
	  HEADLINE },
	{ "disk.throughput", "Disk traffic", "", MX_IN_BYTE_RATE,
	  OF(Q(DISK_READ_BYTES), Q(DISK_WRITE_BYTES)) },
	{ "disk.iops", "Disk requests", "Requests", MX_IN_RATE, OF(REQUESTS), HEADLINE },
	{ "disk.latency", "Disk latency", "Latency", MX_IN_SECONDS,
	  OF(Q(DISK_READ_TIME), Q(DISK_WRITE_TIME), Q(DISK_DISCARD_TIME)), { REQUESTS },
	  MX_COMBINE_MEAN, HEADLINE },
	{ "disk.queue", "Disk queue depth", "Queue", MX_IN_UNITS, OF(Q(DISK_QUEUE_TIME)) },
	{ "disk.read_iops", "Disk read requests", "", MX_IN_RATE, OF(Q(DISK_READS)) },
	{ "disk.write_iops", "Disk write requests", "", MX_IN_RATE, OF(Q(DISK_WRITES)) },
	{ "disk.read_latency", "Disk read latency", "", MX_IN_SECONDS, OF(Q(DISK_READ_TIME)),
	  { Q(DISK_READS) }, MX_COMBINE_MEAN },
	{ "disk.write_latency", "Disk write latency", "", MX_IN_SECONDS, OF(Q(DISK_WRITE_TIME)),
	  { Q(DISK_WRITES) }, MX_COMBINE_MEAN },
	{ 0 },
};

static const MxCurveDefinition disk_waits[] = {
	{ "disk.blocked", "Tasks waiting for I/O", NULL, MX_IN_UNITS, OF(Q(BLOCKED)) },
	{ "disk.pressure", "Stalled for I/O", STALLS(SOME, "io"), HEADLINE },
	{ "disk.pressure_full", "All stalled for I/O", STALLS(FULL, "io") },
	{ 0 },
};

static const MxCurveDefinition interfaces[] = {
	{ "network.busy", "Busiest link", "Busy", MX_IN_PERCENT,
	  OF(Q(NET_RX_BYTES), Q(NET_TX_BYTES)), .combination = MX_COMBINE_MOST, MX_AMONG_ALL,
	  .is_of_link = true, HEADLINE },
	{ "network.received", "Network received", "Received", MX_IN_BYTE_RATE,
	  OF(Q(NET_RX_BYTES)), HEADLINE },
	{ "network.sent", "Network sent", "Sent", MX_IN_BYTE_RATE, OF(Q(NET_TX_BYTES)), HEADLINE },
	{ "network.throughput", "Network traffic", "", MX_IN_BYTE_RATE,
	  OF(Q(NET_RX_BYTES), Q(NET_TX_BYTES)) },
	{ "network.packets", "Network packets", "", MX_IN_RATE,
	  OF(Q(NET_RX_PACKETS), Q(NET_TX_PACKETS)) },
	{ "network.packets_in", "Packets received", "Packets in", MX_IN_RATE,
	  OF(Q(NET_RX_PACKETS)) },
	{ "network.packets_out", "Packets sent", "Packets out", MX_IN_RATE, OF(Q(NET_TX_PACKETS)) },
	{ "network.errors", "Network errors", "Errors", MX_IN_RATE,
	  OF(Q(NET_RX_ERRORS), Q(NET_TX_ERRORS)) },
	{ "network.drops", "Packets dropped", "Drops", MX_IN_RATE,
	  OF(Q(NET_RX_DROPS), Q(NET_TX_DROPS)) },
	{ "network.loopback", "Loopback", NULL, MX_IN_BYTE_RATE, OF(Q(NET_TX_BYTES)),
	  .among = MX_AMONG_LOOPBACK, HEADLINE },
	{ "network.loopback_packets", "Loopback packets", NULL, MX_IN_RATE, OF(Q(NET_TX_PACKETS)),
	  .among = MX_AMONG_LOOPBACK },
	{ 0 },
};

static const MxCurveDefinition cgroup[] = {
	{ "cgroup.cpu", "CPUs used by the cgroup", NULL, MX_IN_UNITS, OF(Q(CGROUP_CPU)),
	  .ceiling = MX_CEILING_CGROUP_CPU },
	{ "cgroup.throttled", "Cgroup throttled", NULL, MX_IN_PERCENT,
	  OF(Q(CGROUP_THROTTLED_PERIODS)), { Q(CGROUP_PERIODS) }, MX_COMBINE_MEAN, HEADLINE },
	{ "cgroup.throttled_cpus", "CPUs withheld from the cgroup", NULL, MX_IN_UNITS,
	  OF(Q(CGROUP_THROTTLED_TIME)) },
	{ "cgroup.memory", "Memory of the cgroup", NULL, MX_IN_BYTES, OF(Q(CGROUP_MEMORY)),
	  .ceiling = MX_CEILING_CGROUP_MEMORY },
	{ 0 },
};

static const MxCurveDefinition sockets[] = {
	{ "hardware.cpi", "Cycles per instruction", "CPI", MX_IN_UNITS, OF(Q(CYCLES)),
	  { Q(INSTRUCTIONS) }, MX_COMBINE_MEAN, HEADLINE },
	{ "hardware.misses", "Cache misses per instruction", "Misses", MX_IN_UNITS,
	  OF(Q(CACHE_MISSES)), { Q(INSTRUCTIONS) }, MX_COMBINE_MEAN, HEADLINE },
	{ "hardware.instructions", "Instructions", "Instructions", MX_IN_RATE,
	  OF(Q(INSTRUCTIONS)) },
	{ "hardware.memory_read", "Memory reads", "Read", MX_IN_BYTE_RATE, OF(Q(DRAM_READ_BYTES)),
	  HEADLINE },
	{ "hardware.memory_write", "Memory writes", "Written", MX_IN_BYTE_RATE,
	  OF(Q(DRAM_WRITE_BYTES)), HEADLINE },
	{ "hardware.power", "Power of the sockets", "Power", MX_IN_WATTS, OF(Q(PACKAGE_ENERGY)),
	  HEADLINE },
	{ "hardware.memory_power", "Power of the memory", "Memory power", MX_IN_WATTS,
	  OF(Q(DRAM_ENERGY)) },
	{ "hardware.throttles", "Thermal throttling of sockets", "Throttled", MX_IN_RATE,
	  OF(Q(PACKAGE_THROTTLES)) },
	{ 0 },
};

const MxCurveGroup mx_curve_groups[] = {
	{ "cpu", MX_DEVICE_CPU, .definitions = cpus },
	{ "cpu", .definitions = scheduler },
	{ "memory", .definitions = memory },
	{ "memory", MX_DEVICE_NODE, true, nodes },
	{ "disk", MX_DEVICE_DISK, .definitions = disks },
	{ "disk", .definitions = disk_waits },
	{ "network", MX_DEVICE_INTERFACE, .definitions = interfaces },
	{ "cgroup", .definitions = cgroup },
	{ "hardware", MX_DEVICE_SOCKET, .definitions = sockets },
	{ 0 },
};
/* clang-format on */
