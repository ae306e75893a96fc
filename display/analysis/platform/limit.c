/* Every comparison with NAN is false, so no rule holds on what was not measured. */
#include "display/analysis/platform/limit.h"

#include <math.h>

#define FULL_PERCENT 90
#define SATURATED_PERCENT 80
#define PAGES_IN_HUGE_PAGE 512

/* Only doubles, in the order of the names. */
typedef struct {
	double cpus, busy, busiest, usable, kernel, steal, iowait, forks;
	double available, swap_in, swap_out, faults, huge_faults, memory_stalls;
	double disk, io_stalls;
	double link, traffic, packets, loopback, loopback_packets;
	double throttled, cgroup_memory, cpi, misses;
} Signals;

/* clang-format off */
static const char *const signal_names[] = {
	"cpu.in_use", "cpu.busy", "cpu.busiest", "cpu.usable", "cpu.kernel", "cpu.steal",
	"cpu.iowait", "cpu.forks",
	"memory.available", "memory.swap_in", "memory.swap_out", "memory.faults",
	"memory.huge_faults", "memory.pressure",
	"disk.busy", "disk.pressure",
	"network.busy", "network.throughput", "network.packets", "network.loopback",
	"network.loopback_packets",
	"cgroup.throttled", "cgroup.memory", "hardware.cpi", "hardware.misses",
};
/* clang-format on */

typedef union {
	Signals named;
	double listed[G_N_ELEMENTS(signal_names)];
} SignalList;

G_STATIC_ASSERT(sizeof(Signals) == sizeof(double) * G_N_ELEMENTS(signal_names));

typedef struct {
	Signals now;
	Signals most; /* the ceilings, or 0 */
} MachineLoad;

static double or_zero(double value)
{
	return isnan(value) ? 0 : value;
}

static bool is_throttled(const MachineLoad *load)
{
	return load->now.throttled >= 50;
}

static bool stalls_for_memory(const MachineLoad *load)
{
	return load->now.memory_stalls >= 20;
}

static bool swaps(const MachineLoad *load)
{
	return or_zero(load->now.swap_in) + or_zero(load->now.swap_out) >= 10e6;
}

static bool fills_link(const MachineLoad *load)
{
	return load->now.link >= SATURATED_PERCENT;
}

/* How many CPUs the kernel kept busy, if that is most of some real work; else NAN. */
static double kernel_cpus(const Signals *now)
{
	double cpus = now->cpus * now->kernel / now->busy;

	return cpus >= 0.5 && now->kernel >= (now->busy - or_zero(now->steal)) / 2 ? cpus : NAN;
}

static double all_traffic(const Signals *now)
{
	return or_zero(now->traffic) + or_zero(now->loopback);
}

static double all_packets(const Signals *now)
{
	return or_zero(now->packets) + or_zero(now->loopback_packets);
}

static bool moves_packets(const MachineLoad *load)
{
	double cpus = kernel_cpus(&load->now);

	return all_traffic(&load->now) / cpus >= 100e6 || all_packets(&load->now) / cpus >= 20e3;
}

static bool fills_cpus(const MachineLoad *load)
{
	return load->now.usable >= FULL_PERCENT;
}

static bool waits_for_disk(const MachineLoad *load)
{
	const Signals *now = &load->now;
	double waiting = now->iowait / 100 * load->most.cpus;

	return now->disk >= 50 && !fills_cpus(load) &&
	       (now->io_stalls >= 30 || waiting >= 0.3 * fmax(now->cpus, 1));
}

/* Starting a program takes some hundred faults, and is not work on memory. */
static bool maps_pages(const MachineLoad *load)
{
	double pages = load->now.faults + (PAGES_IN_HUGE_PAGE - 1) * or_zero(load->now.huge_faults);

	return pages / kernel_cpus(&load->now) >= 20e3 && pages >= 1000 * or_zero(load->now.forks);
}

/* The scheduler may move one busy thread about, so that no CPU looks full. */
static bool fills_one_core(const MachineLoad *load)
{
	const Signals *now = &load->now;

	return !fills_cpus(load) && (now->busiest >= FULL_PERCENT ||
				     (now->busiest >= 30 && now->cpus >= 0.9 && now->cpus <= 1.2));
}

static bool misses_caches(const MachineLoad *load)
{
	return (fills_cpus(load) || fills_one_core(load)) && load->now.cpi >= 2 &&
	       load->now.misses >= 0.01;
}

static bool fills_disk(const MachineLoad *load)
{
	return load->now.disk >= SATURATED_PERCENT;
}

static bool fills_memory(const MachineLoad *load)
{
	const Signals *now = &load->now, *most = &load->most;

	return now->available < 0.05 * most->available ||
	       (most->cgroup_memory > 0 && now->cgroup_memory > 0.95 * most->cgroup_memory);
}

static bool cpus_rest(const MachineLoad *load)
{
	return load->now.cpus < 0.2 + 0.005 * load->most.cpus;
}

static bool disks_rest(const MachineLoad *load)
{
	return load->now.disk < 5;
}

static bool network_rests(const MachineLoad *load)
{
	return !(isnan(load->now.traffic) && isnan(load->now.loopback)) &&
	       all_traffic(&load->now) < 1e6 && all_packets(&load->now) < 1e3;
}

static bool all_rest(const MachineLoad *load)
{
	return cpus_rest(load) && (isnan(load->now.disk) || disks_rest(load)) &&
	       all_traffic(&load->now) < 1e6 && all_packets(&load->now) < 1e3;
}

static bool is_known(const MachineLoad *load)
{
	return !isnan(load->now.cpus);
}

static const struct {
	MxBottleneck limit;
	bool (*holds)(const MachineLoad *load);
	const char *reason;
} rules[MX_LIMIT_RULES] = {
	{ MX_LIMIT_THROTTLING, is_throttled, "the cgroup used up its CPU quota" },
	{ MX_LIMIT_MEMORY, stalls_for_memory, "tasks stalled for lack of memory" },
	{ MX_LIMIT_MEMORY, swaps, "memory was being swapped" },
	{ MX_LIMIT_NETWORK, fills_link, "a link was nearly full" },
	{ MX_LIMIT_DISK, waits_for_disk, "tasks waited for a busy disk" },
	{ MX_LIMIT_NETWORK, moves_packets, "most CPU time was the kernel's, during heavy traffic" },
	{ MX_LIMIT_MEMORY, maps_pages, "most CPU time was the kernel's, during many page faults" },
	{ MX_LIMIT_MEMORY, misses_caches, "busy CPUs ran slowly and missed their caches" },
	{ MX_LIMIT_CPU, fills_cpus, "all usable CPUs were busy" },
	{ MX_LIMIT_ONE_CORE, fills_one_core, "a thread had all of a CPU while others were free" },
	{ MX_LIMIT_DISK, fills_disk, "a disk was nearly always busy" },
	{ MX_LIMIT_MEMORY, fills_memory, "memory was nearly full" },
	{ MX_LIMIT_IDLE, all_rest, "CPUs, disks and network were all but unused" },
	{ MX_LIMIT_NONE, is_known, "there was work, and no resource was full" },
};

/* The saturated ones are in the order of MxBottleneck. */
const MxLoadState mx_load_states[MX_LOAD_STATES] = {
	{ "cgroup", false }, { "memory", false },   { "disk", false },   { "network", false },
	{ "cpu", false },    { "one core", false }, { "machine", true }, { "cpu", true },
	{ "disk", true },    { "network", true },
};

const char *mx_limit_name(MxBottleneck limit)
{
	static const char *const names[MX_LIMITS + 1] = {
		"cgroup throttling", "memory", "disk", "network", "cpu", "one core", "none", "idle"
	};

	return names[limit];
}

void mx_limit_add_curves(const MxUsage *usage, GPtrArray *curves)
{
	for (size_t i = 0; i < G_N_ELEMENTS(signal_names); i++)
		g_ptr_array_add(curves, (void *)mx_usage_find(usage, signal_names[i], NULL));
}

MxFinding mx_limit_judge(const MxCurve *const *curves, const double *values)
{
	static bool (*const rests[])(const MachineLoad *) = { all_rest, cpus_rest, disks_rest,
							      network_rests };
	MxFinding finding = { .rule = MX_LIMIT_RULES };
	SignalList now, most;

	for (size_t i = 0; i < G_N_ELEMENTS(signal_names); i++) {
		now.listed[i] = values[i];
		most.listed[i] = curves[i]->ceiling;
	}
	MachineLoad load = { now.named, most.named };

	for (unsigned i = MX_LIMIT_RULES; i--;) {
		if (!rules[i].holds(&load))
			continue;
		finding.rule = i;
		finding.states |= rules[i].limit < MX_LIMIT_NONE ? 1U << rules[i].limit : 0;
	}
	for (size_t i = 0; i < G_N_ELEMENTS(rests); i++)
		finding.states |= (unsigned)rests[i](&load) << (MX_LIMIT_NONE + i);
	return finding;
}

MxLimitVerdict mx_limit_account(const MxLimitTimes *times, MxBottleneck limit)
{
	MxLimitVerdict verdict = { .limit = limit };
	int64_t all = 0, own = 0, longest = 0;

	for (size_t i = 0; i < MX_LIMIT_RULES; i++) {
		int64_t time = rules[i].limit == limit ? times->by_rule[i] : 0;

		all += times->by_rule[i];
		own += time;
		if (time > longest)
			verdict.reason = rules[i].reason;
		longest = MAX(longest, time);
	}
	verdict.percent = all ? 100 * (double)own / (double)all : NAN;
	return verdict;
}

MxLimitVerdict mx_limit_verdict(const MxLimitTimes *times)
{
	MxLimitVerdict best = { MX_LIMITS, NULL, NAN };

	for (MxBottleneck limit = 0; limit < MX_LIMITS; limit++) {
		MxLimitVerdict verdict = mx_limit_account(times, limit);

		if (verdict.percent > or_zero(best.percent))
			best = verdict;
	}
	return best;
}
