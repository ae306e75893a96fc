/* The platform recorder on trees like those of /proc and /sys, and on recorded counter values. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "collect/platform/monitor.h"
#include "common/base/file.h"
#include "testsuite/unit/common/platform-rows.h"

#define CPU "sys/devices/system/cpu/cpu"
#define PMU "sys/bus/event_source/devices/"
#define RAPL "sys/class/powercap/intel-rapl:"
#define IMC_TYPE 14

typedef struct {
	MxMachine machine;
	char *root;
	MxMonitor *monitor;
	int64_t time;
	MxPlatform *platform;
} Fixture;

/* The monitor keeps files open, so they are rewritten in place. */
G_GNUC_PRINTF(3, 4) static void put(const Fixture *self, const char *name, const char *format, ...)
{
	g_autofree char *path = g_build_filename(self->root, name, NULL);
	g_autofree char *directory = g_path_get_dirname(path);
	va_list arguments;

	g_assert_cmpint(g_mkdir_with_parents(directory, 0777), ==, 0);

	mx_autofd int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);

	va_start(arguments, format);
	g_assert_cmpint(vdprintf(fd, format, arguments), >=, 0);
	va_end(arguments);
}

/* Each line of @files is a name in @directory, a space, and the text, with C escapes. */
static void put_files(const Fixture *self, const char *directory, const char *files)
{
	g_auto(GStrv) lines = g_strsplit(files, "\n", -1);

	for (char **line = lines; *line; line++) {
		char *rest = *line;
		g_autofree char *name = g_build_filename(directory, strsep(&rest, " "), NULL);
		g_autofree char *text = g_strcompress(rest);

		put(self, name, "%s\n", text);
	}
}

static int deny_counter(G_GNUC_UNUSED struct perf_event_attr *attributes, G_GNUC_UNUSED int cpu,
			G_GNUC_UNUSED int leader)
{
	errno = EACCES;
	return -1;
}

/* After @seconds, CPU N of those in @online has been busy for 10 (N + 1) % of the time. */
static void put_stat(const Fixture *self, int seconds, const char *online)
{
	g_autoptr(GString) text = g_string_new("cpu  1 1 1 1 1 1 1 1 0 0\n");

	for (; *online; online++) {
		int user = 10 * (*online - '0' + 1);

		g_string_append_printf(text, "cpu%c %d %d %d %d %d %d %d %d 0 0\n", *online,
				       user * seconds, seconds, 2 * seconds, (79 - user) * seconds,
				       3 * seconds, 4 * seconds, 5 * seconds, 6 * seconds);
	}
	put(self, "proc/stat",
	    "%sintr %d 0 7\nctxt %d\nbtime 5\nprocesses %d\nprocs_running 4\nprocs_blocked 2\n",
	    text->str, 900 * seconds, 5000 * seconds, 7 * seconds);
}

/* Two sockets, each with one core of two threads. */
static void set_up(Fixture *self, G_GNUC_UNUSED const void *data)
{
	self->root = g_dir_make_tmp("mx-monitor-XXXXXX", NULL);
	self->machine = (MxMachine){ self->root, deny_counter };
	for (int cpu = 0; cpu < 4; cpu++) {
		g_autofree char *directory = g_strdup_printf(CPU "%d", cpu);
		g_autofree char *files = g_strdup_printf(
			"topology/physical_package_id %d\ntopology/core_id 0\nnode%d/cpulist -\n"
			"cache/index0/level 1\ncache/index0/type Data\ncache/index0/size 48K\n"
			"cache/index0/shared_cpu_list %d-%d",
			cpu / 2, cpu / 2, cpu & ~1, cpu | 1);

		put_files(self, directory, files);
	}
	put_stat(self, 0, "0123");
}

static void tear_down(Fixture *self, G_GNUC_UNUSED const void *data)
{
	mx_platform_free(self->platform);
	mx_remove_tree(self->root);
	g_free(self->root);
}

static void take_reading(Fixture *self)
{
	if (!self->monitor)
		self->monitor = mx_monitor_new(&self->machine, self->root, MX_SECOND, NULL);
	g_assert_true(mx_monitor_read(self->monitor, self->time, NULL));
	self->time += MX_SECOND;
}

static void finish(Fixture *self)
{
	g_assert_true(mx_monitor_finish(self->monitor, NULL));
	self->platform = mx_platform_open(self->root, NULL);
}

static void run(Fixture *self, int rows)
{
	for (int i = 0; i <= rows; i++)
		take_reading(self);
	finish(self);
}

#define EXPECT(quantity, instance, rows) EXPECT_ROWS(self->platform, quantity, instance, rows)

/* @expected is JSON with ' for ". */
static void expect_configuration(const Fixture *self, const char *key, const char *expected)
{
	g_autofree char *found = json_dumps(json_object_get(self->platform->configuration, key),
					    JSON_COMPACT | JSON_ENCODE_ANY);

	g_assert_cmpstr(g_strdelimit(found, "\"", '\''), ==, expected);
}

static const char *reason(const Fixture *self, const char *name)
{
	return json_string_value(json_object_get(
		json_object_get(self->platform->configuration, "unavailable"), name));
}

static void test_cpus(Fixture *self, G_GNUC_UNUSED const void *data)
{
	put(self, "proc/cpuinfo", "processor\t: 0\nmodel name\t: Fast: \xff\n");
	put(self, "proc/self/status", "Cpus_allowed:\t7\nCpus_allowed_list:\t0-2\n");
	put_files(self, CPU "2",
		  "cpufreq/cpuinfo_min_freq 800000\ncpufreq/cpuinfo_max_freq 3500000\n"
		  "cpufreq/scaling_governor powersave");
	for (int second = 0; second < 3; second++) {
		put_stat(self, second, "0123");
		put(self, CPU "2/cpufreq/scaling_cur_freq", "%d\n", 1199999 + second * 500000);
		put(self, CPU "2/thermal_throttle/core_throttle_count", "%d\n", second * second);
		put(self, CPU "2/thermal_throttle/package_throttle_count", "%d\n", 9 * second);
		put(self, CPU "3/thermal_throttle/package_throttle_count", "%d\n", 9 * second);
		put(self, "proc/pressure/io",
		    "some avg10=0.00 avg60=0.00 avg300=0.00 total=%d\n"
		    "full avg10=0.00 avg60=0.00 avg300=0.00 total=%d\n",
		    250000 * second, 1000 * second);
		take_reading(self);
	}
	finish(self);
	EXPECT(CPU_USER, "3", "0.4 0.4");
	EXPECT(CPU_SYSTEM, "0", "0.02 0.02");
	EXPECT(CPU_IDLE, "0", "0.69 0.69");
	EXPECT(CPU_IOWAIT, "0", "0.03 0.03");
	EXPECT(CPU_STEAL, "0", "0.06 0.06");
	EXPECT(CPU_FREQUENCY, "2", "1700000000 2200000000");
	EXPECT(CPU_THROTTLES, "2", "1 3");
	EXPECT(PACKAGE_THROTTLES, "1", "9 9");
	EXPECT(RUNNABLE, "", "3 3");
	EXPECT(BLOCKED, "", "2 2");
	EXPECT(SWITCHES, "", "5000 5000");
	EXPECT(FORKS, "", "7 7");
	EXPECT(INTERRUPTS, "", "900 900");
	EXPECT(PRESSURE_SOME, "io", "0.25 0.25");
	EXPECT(PRESSURE_FULL, "io", "0.001 0.001");
	g_assert_null(reason(self, "cpu.frequency"));
	expect_configuration(self, "model", "'Fast: \xef\xbf\xbd'");
	expect_configuration(self, "usable_cpus", "'0-2'");
	expect_configuration(self, "sockets", "2");
	expect_configuration(self, "cores", "2");
	expect_configuration(self, "threads", "4");
	expect_configuration(self, "caches", "[{'level':1,'type':'Data','bytes':49152,'count':2}]");
	expect_configuration(
		self, "cpus",
		"[{'cpu':0,'socket':0,'core':0,'node':0},{'cpu':1,'socket':0,'core':0,'node':0},"
		"{'cpu':2,'socket':1,'core':0,'node':1,'min_hz':800000000,'max_hz':3500000000,"
		"'governor':'powersave'},{'cpu':3,'socket':1,'core':0,'node':1}]");
}

static void test_hot_plug(Fixture *self, G_GNUC_UNUSED const void *data)
{
	static const char *const online[] = { "012", "012", "02", "02", "0123", "0123", "0123" };

	for (int second = 0; second < (int)G_N_ELEMENTS(online); second++) {
		put_stat(self, second, online[second]);
		if (second == 4)
			put(self, CPU "1/cpufreq/scaling_cur_freq", "2000000\n");
		take_reading(self);
	}
	finish(self);
	EXPECT(CPU_USER, "0", "0.1 0.1 0.1 0.1 0.1 0.1");
	EXPECT(CPU_USER, "1", "0.2 - - - 0.2 0.2");
	EXPECT(CPU_USER, "3", "- - - - 0.4 0.4");
	EXPECT(CPU_FREQUENCY, "1", "- - - 2000000000 2000000000 2000000000");
	expect_configuration(self, "threads", "4");
}

static void test_steps_and_leaps(Fixture *self, G_GNUC_UNUSED const void *data)
{
	static const int seconds[] = { 10, 11, 2, 3, 5000, 5001 };

	for (size_t i = 0; i < G_N_ELEMENTS(seconds); i++) {
		put_stat(self, seconds[i], "0");
		take_reading(self);
	}
	finish(self);
	EXPECT(CPU_IDLE, "0", "0.69 - 0.69 - 0.69");
}

static void test_lacks(Fixture *self, G_GNUC_UNUSED const void *data)
{
	run(self, 1);
	for (int quantity = 0; quantity < MX_QUANTITIES; quantity++) {
		bool has_series = false;

		for (size_t i = 0; i < self->platform->series_count; i++)
			has_series |= (int)self->platform->series[i].quantity == quantity;
		g_assert_cmpint(has_series, ==,
				quantity <= MX_QUANTITY_CPU_STEAL ||
					g_str_has_prefix(mx_quantities[quantity].name, "sched."));
		g_assert_cmpint(has_series, ==, !reason(self, mx_quantities[quantity].name));
	}
	g_assert_nonnull(strstr(reason(self, "socket.cache_misses"), "CAP_PERFMON"));
	g_assert_nonnull(strstr(reason(self, "disk.reads"), "/proc/diskstats"));
	g_assert_cmpstr(reason(self, "socket.energy"), ==, "the machine has no such counter");
}

static void test_memory(Fixture *self, G_GNUC_UNUSED const void *data)
{
	put(self, "proc/meminfo",
	    "MemTotal:  1000 kB\nMemFree:  100 kB\nMemAvailable: 400 kB\nBuffers: 10 kB\n"
	    "Cached: 200 kB\nSwapCached: 1 kB\nSwapTotal: 50 kB\nSwapFree: 45 kB\nDirty: 3 kB\n"
	    "Slab: 90 kB\n");
	put_files(self, "sys/devices/system/node",
		  "online 10\nnode10/cpulist 2-3\n"
		  "node10/meminfo Node 10 MemTotal:  500 kB\\nNode 10 MemFree:  60 kB\\n"
		  "Node 10 FilePages: 30 kB\\nNode 10 Slab: 10 kB");
	for (int i = 0; i < 2; i++) {
		put(self, "proc/vmstat",
		    "pswpin %d\npswpout %d\npgfault_other 1\npgfault %d\npgmajfault %d\n"
		    "pgsteal_kswapd %d\npgsteal_direct %d\n",
		    i, 2 * i, 300 * i, 4 * i, 5 * i, 5 * i);
		take_reading(self);
	}
	finish(self);
	EXPECT(MEMORY_USED, "", "614400");
	EXPECT(MEMORY_CACHED, "", "204800");
	EXPECT(MEMORY_AVAILABLE, "", "409600");
	EXPECT(SWAP_USED, "", "5120");
	EXPECT(SWAP_OUT, "", "8192");
	EXPECT(FAULTS, "", "300");
	EXPECT(RECLAIMED, "", "40960");
	EXPECT(OOM_KILLS, "", "absent");
	EXPECT(NODE_USED, "10", "409600");
	EXPECT(NODE_CACHED, "10", "30720");
	expect_configuration(self, "memory_bytes", "1024000");
	expect_configuration(self, "nodes", "[{'node':10,'cpus':'2-3','memory_bytes':512000}]");
}

static void test_disks(Fixture *self, G_GNUC_UNUSED const void *data)
{
	put_files(self, "sys/class/block",
		  "sda/size 2048\nsda/device/model Spinner  \nsda/queue/rotational 1\n"
		  "sda/queue/scheduler none [bfq] kyber\nsda/queue/nr_requests 64\n"
		  "sda1/partition 1\nsda1/size 8\nloop0/size 0\nmd!0/size 8\nmd!0/slaves/sda x");
	for (unsigned i = 0; i < 5; i++) {
		put(self, "proc/diskstats",
		    "   7  0 loop0 0 0 0 0 0 0 0 0 0 0 0\n   8  1 sda1 %u 0 0 0 0 0 0 0 0 0 0\n"
		    "   8  0 sda %u 9 %u %u %u 9 %u %u 9 %u %u %u 9 9 %u 9 9\n%s",
		    i, 10 * i, 80 * i, 30 * i, 20 * i, 160 * i, 50 * i, 700 * i,
		    UINT32_MAX - 3000 + 2000 * i, i, 7 * i,
		    i == 0 || i == 4 ? "" : " 9 0 md/0 5 0 0 0 0 0 0 0 0 0 0\n");
		take_reading(self);
	}
	finish(self);
	EXPECT(DISK_READS, "sda", "10 10 10 10");
	EXPECT(DISK_READ_BYTES, "sda", "40960 40960 40960 40960");
	EXPECT(DISK_READ_TIME, "sda", "0.03 0.03 0.03 0.03");
	EXPECT(DISK_WRITES, "sda", "20 20 20 20");
	EXPECT(DISK_WRITE_BYTES, "sda", "81920 81920 81920 81920");
	EXPECT(DISK_WRITE_TIME, "sda", "0.05 0.05 0.05 0.05");
	EXPECT(DISK_BUSY_TIME, "sda", "0.7 0.7 0.7 0.7");
	EXPECT(DISK_QUEUE_TIME, "sda", "2 - 2 2");
	EXPECT(DISK_DISCARD_TIME, "sda", "0.007 0.007 0.007 0.007");
	EXPECT(DISK_READS, "md/0", "- 0 0 -");
	EXPECT(DISK_DISCARDS, "md/0", "absent");
	EXPECT(DISK_READS, "sda1", "absent");
	EXPECT(DISK_READS, "loop0", "absent");
	expect_configuration(self, "disks",
			     "[{'name':'sda','bytes':1048576,'model':'Spinner','rotational':true,"
			     "'scheduler':'bfq','queue':64,'stacked':false},"
			     "{'name':'md/0','bytes':4096,'stacked':true}]");
}

static void test_hidden_stacking(Fixture *self, G_GNUC_UNUSED const void *data)
{
	g_autofree char *link =
		g_build_filename(self->root, "sys/class/block/nvme0n1/device", NULL);

	put_files(self, "sys/class",
		  "block/nvme0n1/size 8\nblock/nvme0c0n1/size 8\nblock/zd0/size 8\n"
		  "net/eth0/device/vendor 1\nnet/eth0/lower_vf/mtu 1\nnet/vf/device/vendor 1");
	g_assert_cmpint(symlink("../../nvme-subsys0", link), ==, 0);
	put(self, "proc/diskstats", "0 0 nvme0c0n1 1\n259 0 nvme0n1 1\n230 0 zd0 1\n");
	put(self, "proc/net/dev", "eth0: 1\nvf: 1\n");
	take_reading(self);
	finish(self);
	expect_configuration(self, "disks",
			     "[{'name':'nvme0c0n1','bytes':4096,'stacked':false},"
			     "{'name':'nvme0n1','bytes':4096,'stacked':true},"
			     "{'name':'zd0','bytes':4096,'stacked':true}]");
	expect_configuration(self, "interfaces",
			     "[{'name':'eth0','loopback':false,'virtual':true},"
			     "{'name':'vf','loopback':false,'virtual':false}]");
}

static void test_network(Fixture *self, G_GNUC_UNUSED const void *data)
{
	put_files(self, "sys/class/net",
		  "lo/type 772\neth0/speed 25000\neth0/device/vendor 1\neth0/operstate up\n"
		  "eth0/mtu 9000\nwlan0/operstate down\nwlan0/speed -1\nwlan0/device/vendor 1");
	for (int i = 0; i < 4; i++) {
		put(self, "proc/net/dev",
		    "Inter-|   Receive |  Transmit\n face |bytes packets|bytes packets\n"
		    "    lo: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0\n"
		    "  eth0:%lld %d %d %d 9 9 9 9 %d %d %d %d 9 9 9 9\n"
		    " wlan0: %d 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0\n",
		    3000000000LL * i, 2 * i, 3 * i, 4 * i, 5 * i, 6 * i, 7 * i, 8 * i,
		    100 * MAX(i - 1, 0));
		take_reading(self);
	}
	finish(self);
	EXPECT(NET_RX_BYTES, "eth0", "3000000000 3000000000 3000000000");
	EXPECT(NET_RX_PACKETS, "eth0", "2 2 2");
	EXPECT(NET_RX_ERRORS, "eth0", "3 3 3");
	EXPECT(NET_TX_BYTES, "eth0", "5 5 5");
	EXPECT(NET_TX_DROPS, "eth0", "8 8 8");
	EXPECT(NET_RX_BYTES, "lo", "0 0 0");
	EXPECT(NET_RX_BYTES, "wlan0", "- - 100");
	expect_configuration(self, "interfaces",
			     "[{'name':'lo','loopback':true,'virtual':true},"
			     "{'name':'eth0','bits_per_second':25000000000,'mtu':9000,'state':'up',"
			     "'loopback':false,'virtual':false},"
			     "{'name':'wlan0','state':'down','loopback':false,'virtual':false}]");
}

static void test_pci(Fixture *self, G_GNUC_UNUSED const void *data)
{
	put_files(self, "sys/bus/pci/devices",
		  "3b:00.0/vendor 0x1234\n3b:00.0/device 0x00ab\n3b:00.0/class 0x020000\n"
		  "3b:00.0/numa_node 1\n3b:00.0/current_link_speed 8.0 GT/s PCIe\n"
		  "3b:00.0/current_link_width 4\n4c:00.0/vendor 0x1234\n4c:00.0/device 0x00cd\n"
		  "4c:00.0/class 0xff0000\n4c:00.0/numa_node -1");
	put(self, "usr/share/misc/pci.ids",
	    "# List\n1234  Maker\n# A remark\n\t00ab  Card\n5678  Rival\n\t00cd  Not this\n");
	run(self, 1);
	expect_configuration(
		self, "pci",
		"[{'address':'3b:00.0','id':'1234:00ab','class':'Network',"
		"'name':'Maker Card','node':1,'link_speed':'8.0 GT/s PCIe',"
		"'link_width':4},"
		"{'address':'4c:00.0','id':'1234:00cd','class':'Other','name':'Maker'}]");
}

static void expect_cgroup_series(const Fixture *self)
{
	EXPECT(CGROUP_CPU, "", "1.5");
	EXPECT(CGROUP_PERIODS, "", "10");
	EXPECT(CGROUP_THROTTLED_PERIODS, "", "4");
	EXPECT(CGROUP_THROTTLED_TIME, "", "0.2");
	EXPECT(CGROUP_MEMORY, "", "3072");
}

static void test_cgroup_2(Fixture *self, G_GNUC_UNUSED const void *data)
{
	put(self, "proc/self/cgroup", "0::/job/step\n");
	put(self, "proc/self/mountinfo", "30 24 0:26 / /the\\040groups rw - cgroup2 cgroup2 rw\n");
	put_files(self, "the groups/job",
		  "cpu.max 150000 100000\nstep/cpu.max 400000 100000\nmemory.max max\n"
		  "step/memory.max 8192\nstep/memory.swap.max 0\npids.max 99\nstep/pids.max max\n"
		  "step/memory.current 4096\nstep/memory.stat active_file 1\\ninactive_file 1024\n"
		  "step/io.max 8:0 rbps=5 wbps=max");
	for (int i = 0; i < 2; i++) {
		put(self, "the groups/job/cpu.stat",
		    "usage_usec %d\nnr_periods %d\nnr_throttled %d\nthrottled_usec %d\n",
		    1500000 * i, 10 * i, 4 * i, 200000 * i);
		take_reading(self);
	}
	finish(self);
	expect_cgroup_series(self);
	expect_configuration(self, "cgroup",
			     "{'version':2,'path':'/job/step','cpu_limit':1.5,"
			     "'memory_limit_bytes':8192,'swap_limit_bytes':0,'pids_limit':99,"
			     "'io_limits':'8:0 rbps=5 wbps=max'}");
}

/* In a container, which has its own cgroups mounted as the roots. */
static void test_cgroup_1(Fixture *self, G_GNUC_UNUSED const void *data)
{
	put(self, "proc/self/cgroup",
	    "5:cpuset:/box\n4:memory:/box\n3:blkio:/box\n2:cpu,cpuacct:/box\n0::/\n");
	put(self, "proc/self/mountinfo",
	    "1 0 0:1 /box /c/set rw - cgroup cgroup rw,cpuset\n"
	    "2 0 0:2 /box /c/cpu rw shared:9 - cgroup cgroup rw,cpu,cpuacct\n"
	    "3 0 0:3 /box /c/memory rw - cgroup cgroup rw,memory\n"
	    "4 0 0:4 /box /c/io rw - cgroup cgroup rw,blkio\n"
	    "5 0 0:5 / /c/unified rw - cgroup2 cgroup2 rw\n");
	put_files(self, "c",
		  "cpu/cpu.cfs_quota_us 50000\ncpu/cpu.cfs_period_us 100000\n"
		  "memory/memory.limit_in_bytes 8192\nmemory/memory.usage_in_bytes 4096\n"
		  "memory/memory.memsw.limit_in_bytes 9223372036854771712\n"
		  "memory/memory.stat inactive_file 1\\ntotal_inactive_file 1024\n"
		  "io/blkio.throttle.write_bps_device 8:0 7");
	for (int i = 0; i < 2; i++) {
		put(self, "c/cpu/cpu.stat", "nr_periods %d\nnr_throttled %d\nthrottled_time %d\n",
		    10 * i, 4 * i, 200000000 * i);
		put(self, "c/cpu/cpuacct.usage", "%d\n", 1500000000 * i);
		take_reading(self);
	}
	finish(self);
	expect_cgroup_series(self);
	expect_configuration(self, "cgroup",
			     "{'version':1,'path':'/','cpu_limit':0.5,'memory_limit_bytes':8192,"
			     "'io_limits':'8:0 wbps=7'}");
}

/*
 * A pipe with the readings of a group. CPU 1 counts for half of the time, and CPU 3 not at all in
 * the second row. A memory channel moves 16 lines a second for each unit of its umask.
 */
static int replay_counter(struct perf_event_attr *attributes, int cpu, int leader)
{
	int ends[2];

	if (leader >= 0)
		return dup(leader);
	g_assert_cmpint(pipe(ends), ==, 0);
	for (uint64_t i = 0; i < 4; i++) {
		uint64_t run = cpu == 3 && i >= 2 ? i - 1 : i;
		uint64_t core[] = { 3,          100 * i,    (cpu == 1 ? 50 : 100) * run,
				    3000 * run, 2000 * run, 10 * run };
		uint64_t channel[] = { 1, 100 * i, 100 * i, 16 * (attributes->config >> 8) * i };

		if (attributes->type == IMC_TYPE) {
			g_assert_cmphex(attributes->config & 0xff, ==, 4);
			g_assert_true(mx_write_all(ends[1], channel, sizeof(channel)));
		} else {
			g_assert_true(mx_write_all(ends[1], core, sizeof(core)));
		}
	}
	close(ends[1]);
	return ends[0];
}

static void test_hardware(Fixture *self, G_GNUC_UNUSED const void *data)
{
	static const char channel[] = "type " G_STRINGIFY(
		IMC_TYPE) "\ncpumask 0,2\nformat/event config:0-7\n"
			  "format/umask config:8-15\nevents/cas_count_read event=0x04,umask=0x03\n"
			  "events/cas_count_write event=0x04,umask=0x0c\n"
			  "events/cas_count_read.scale 6.103515625e-5\nevents/cas_count_read.unit "
			  "MiB\n"
			  "events/cas_count_write.scale "
			  "6.103515625e-5\nevents/cas_count_write.unit MiB";

	put_files(self, PMU "uncore_imc_0", channel);
	put_files(self, PMU "uncore_imc_1", channel);
	self->machine.open_counter = replay_counter;
	run(self, 3);
	EXPECT(CYCLES, "0", "9000 9000 9000");
	EXPECT(INSTRUCTIONS, "0", "6000 6000 6000");
	EXPECT(CACHE_MISSES, "0", "30 30 30");
	EXPECT(CYCLES, "1", "6000 - 6000");
	EXPECT(DRAM_READ_BYTES, "0", "6144 6144 6144");
	EXPECT(DRAM_WRITE_BYTES, "1", "24576 24576 24576");
	g_assert_null(reason(self, "socket.cycles"));
}

static void test_power(Fixture *self, G_GNUC_UNUSED const void *data)
{
	put(self, RAPL "0/name", "package-0\n");
	put(self, RAPL "0:0/name", "core\n");
	put(self, RAPL "1/name", "package-1\n");
	put(self, RAPL "1:0/name", "dram\n");
	put(self, RAPL "2/name", "psys\n");
	for (int i = 0; i < 4; i++) {
		put(self, RAPL "0/energy_uj", "%d\n", (100 + 95 * i) % 262 * 1000000);
		put(self, RAPL "0:0/energy_uj", "%d\n", 1000000 * i);
		put(self, RAPL "1/energy_uj", "%d\n", 80500000 * i);
		put(self, RAPL "1:0/energy_uj", "%d\n", 12000000 * i);
		take_reading(self);
	}
	finish(self);
	EXPECT(PACKAGE_ENERGY, "0", "95 - 95");
	EXPECT(PACKAGE_ENERGY, "1", "80.5 80.5 80.5");
	EXPECT(DRAM_ENERGY, "1", "12 12 12");
	EXPECT(DRAM_ENERGY, "0", "absent");
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(Fixture *self, const void *data);
	} tests[] = {
		{ "/monitor/cpus", test_cpus },
		{ "/monitor/hot-plug", test_hot_plug },
		{ "/monitor/steps-and-leaps", test_steps_and_leaps },
		{ "/monitor/lacks", test_lacks },
		{ "/monitor/memory", test_memory },
		{ "/monitor/disks", test_disks },
		{ "/monitor/hidden-stacking", test_hidden_stacking },
		{ "/monitor/network", test_network },
		{ "/monitor/pci", test_pci },
		{ "/monitor/cgroup-2", test_cgroup_2 },
		{ "/monitor/cgroup-1", test_cgroup_1 },
		{ "/monitor/hardware", test_hardware },
		{ "/monitor/power", test_power },
	};

	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(tests); i++)
		g_test_add(tests[i].name, Fixture, NULL, set_up, tests[i].run, tear_down);
	return g_test_run();
}
