/*
 * Writes the platform recording that standard input describes: synthesize-platform DIRECTORY
 * If that is not an experiment yet, it becomes one like those of `mx platform`.
 *
 *   machine CPUS SOCKETS        configures a machine with 8 GiB a socket, sda, eth0 and lo
 *   configure JSON              sets keys of the configuration
 *   interval MS                 1000 at first
 *   set NAME INSTANCE VALUE [NOISE]   a gauge's level or a counter's increase a second, in its
 *                               unit, give or take the share NOISE; A-B is a range of instances
 *   cpu INSTANCE USER SYSTEM [IOWAIT]   all states, from shares of the time
 *   drop NAME INSTANCE          it is no longer read; NAME may have a *
 *   reset NAME INSTANCE         the counter starts again from 0
 *   run SECONDS                 takes readings
 *   busy SECONDS                the same on a server with noisy phases of work, in every series
 *   pause SECONDS               takes none
 *   mark TEXT
 *   kill                        leaves it unfinished
 *
 * Words are quoted as in the shell and may hold C escapes. Names are those of quantities.def.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/units.h"
#include "common/format/layout.h"
#include "common/format/manifest.h"
#include "common/format/platform_writer.h"
#include "common/format/stream.h"

#define SOCKET_BYTES (INT64_C(8) << 30)
#define PHASE_SECONDS 300

typedef struct {
	MxQuantity quantity;
	char *instance;
	unsigned number;
	bool is_read;
	double value, noise, total;
} Series;

typedef struct {
	MxPlatformWriter *writer;
	json_t *configuration;
	MxStream *log;
	GPtrArray *series;
	GHashTable *by_number;
	GRand *random;
	int cpus, sockets;
	int64_t time, interval;
	bool is_fresh; /* a reading is needed to start from */
	bool is_killed;
} Synthesis;

static void set_one(Synthesis *self, MxQuantity quantity, const char *instance, double value,
		    double noise)
{
	unsigned number = mx_platform_writer_series(self->writer, quantity, instance);
	Series *series = g_hash_table_lookup(self->by_number, &number);

	if (!series) {
		series = g_new0(Series, 1);
		*series = (Series){ quantity, g_strdup(instance), .number = number };
		g_ptr_array_add(self->series, series);
		g_hash_table_insert(self->by_number, &series->number, series);
	}
	series->is_read = true;
	series->value = value;
	series->noise = noise;
}

static void set(Synthesis *self, MxQuantity quantity, const char *instance, double value,
		double noise)
{
	char *rest;
	long first = strtol(instance, &rest, 10);

	if (rest == instance || *rest != '-') {
		set_one(self, quantity, instance, value, noise);
		return;
	}
	for (long i = first; i <= strtol(rest + 1, NULL, 10); i++) {
		g_autofree char *name = g_strdup_printf("%ld", i);

		set_one(self, quantity, name, value, noise);
	}
}

static void set_cpu(Synthesis *self, const char *instance, double user, double system,
		    double iowait)
{
	const double shares[] = { user, 0, system, 1 - user - system - iowait, iowait, 0, 0, 0 };

	for (size_t i = 0; i < G_N_ELEMENTS(shares); i++)
		set(self, MX_QUANTITY_CPU_USER + i, instance, MAX(shares[i], 0), 0);
}

static void take_reading(Synthesis *self, int64_t length)
{
	for (guint i = 0; i < self->series->len; i++) {
		Series *series = self->series->pdata[i];
		const MxQuantityType *type = &mx_quantities[series->quantity];
		double value = series->value;

		if (series->noise > 0)
			value *= 1 + series->noise * g_rand_double_range(self->random, -1, 1);
		series->total = type->kind == MX_SERIES_GAUGE
					? value
					: series->total + value * mx_seconds(length);
		if (series->is_read)
			mx_platform_writer_set(self->writer, series->number,
					       llround(series->total * (double)type->divisor /
						       (double)type->multiplier));
	}
	self->time += length;
	g_assert_true(mx_platform_writer_commit(self->writer, self->time, NULL));
}

static void run(Synthesis *self, int64_t length)
{
	if (self->is_fresh)
		take_reading(self, 0);
	self->is_fresh = false;
	for (; length > 0; length -= self->interval)
		take_reading(self, MIN(length, self->interval));
}

static char **typical_instances(const Synthesis *self, const char *name)
{
	g_autofree char *range = g_strdup_printf(
		"0-%d", (g_str_has_prefix(name, "cpu.") ? self->cpus : self->sockets) - 1);
	const char *const lists[][2] = { { "cpu.", range },      { "node.", range },
					 { "socket.", range },   { "pressure.", "cpu,memory,io" },
					 { "disk.", "sda,sdb" }, { "net.", "lo,eth0" } };

	for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
		if (g_str_has_prefix(name, lists[i][0]))
			return g_strsplit(lists[i][1], ",", -1);
	return g_strdupv((char *[]){ "", NULL });
}

/* Gives every series a level in keeping with its unit and with the @load. */
static void start_phase(Synthesis *self, double load)
{
	for (int i = 0; i < MX_QUANTITIES; i++) {
		const MxQuantityType *type = &mx_quantities[i];
		g_auto(GStrv) instances = typical_instances(self, type->name);
		double value = 5000 * load, noise = 0.5;

		if (g_regex_match_simple("error|drop|throttle|oom|discard|swap", type->name, 0, 0))
			value = 0;
		else if (g_str_has_suffix(type->name, ".total"))
			value = SOCKET_BYTES * (i == MX_QUANTITY_NODE_TOTAL ? 1 : self->sockets),
			noise = 0;
		else if (g_str_equal(type->unit, "bytes") && type->kind == MX_SERIES_GAUGE)
			value = SOCKET_BYTES * load / 2, noise = 0.01;
		else if (g_str_equal(type->unit, "bytes"))
			value = 1e8 * load;
		else if (g_str_equal(type->unit, "Hz"))
			value = 2.2e9 + 8e8 * load, noise = 0.03;
		else if (g_str_equal(type->unit, "J"))
			value = 40 + 100 * load, noise = 0.1;
		else if (g_str_equal(type->unit, "s"))
			value = 0.3 * load;
		else if (type->kind == MX_SERIES_GAUGE)
			value = self->cpus * load / 2;
		else if (g_str_has_prefix(type->name, "socket."))
			value = (i == MX_QUANTITY_CACHE_MISSES ? 1e8 : 5e10) * load, noise = 0.2;
		for (char **instance = instances; *instance; instance++)
			set(self, i, *instance, value, noise);
	}
}

/* Each second a CPU's user time strays by up to 15 % of the time, and the others by all of theirs.
 */
static void shake_cpus(Synthesis *self, double load)
{
	static const double most[] = { 0, 0, 0.08, 0, 0.02, 0.004, 0.015, 0 };

	for (int cpu = 0; cpu < self->cpus; cpu++) {
		Series **states = (Series **)self->series->pdata + (size_t)cpu * G_N_ELEMENTS(most);
		double user = load + g_rand_double_range(self->random, -0.15, 0.15), left = 1;

		for (size_t i = 0; i < G_N_ELEMENTS(most); i++) {
			states[i]->noise = 0;
			left -= states[i]->value =
				most[i] > 0 ? most[i] * g_rand_double(self->random) : 0;
		}
		states[0]->value = CLAMP(user, 0, left);
		states[MX_QUANTITY_CPU_IDLE]->value = left - states[0]->value;
	}
}

static void run_busily(Synthesis *self, int64_t seconds)
{
	double load = 0;

	for (int64_t second = 0; second < seconds; second++) {
		if (second % PHASE_SECONDS == 0)
			start_phase(self, load = g_rand_double_range(self->random, 0.1, 1));
		shake_cpus(self, load);
		run(self, MX_SECOND);
	}
}

static void configure(Synthesis *self, const char *text)
{
	g_assert_true(json_object_update_new(self->configuration, json_loads(text, 0, NULL)) == 0);
}

static void describe_machine(Synthesis *self, int cpus, int sockets)
{
	json_t *list = json_array(), *nodes = json_array();
	int each = cpus / sockets;

	g_assert_true(!self->series->len);
	self->cpus = cpus;
	self->sockets = sockets;
	for (int i = 0; i < cpus; i++) {
		g_autofree char *name = g_strdup_printf("%d", i);

		json_array_append_new(list, json_pack("{sisisisi}", "cpu", i, "socket", i / each,
						      "core", i % each, "node", i / each));
		set_cpu(self, name, 0, 0, 0);
	}
	for (int i = 0; i < sockets; i++)
		json_array_append_new(nodes,
				      json_pack("{sisosI}", "node", i, "cpus",
						json_sprintf("%d-%d", i * each, (i + 1) * each - 1),
						"memory_bytes", (json_int_t)SOCKET_BYTES));
	json_object_update_new(
		self->configuration,
		json_pack("{sisisisosososI}", "sockets", sockets, "cores", cpus, "threads", cpus,
			  "usable_cpus", json_sprintf("0-%d", cpus - 1), "cpus", list, "nodes",
			  nodes, "memory_bytes", (json_int_t)SOCKET_BYTES * sockets));
	configure(self,
		  "{\"model\": \"Synthetic CPU\", \"swap_bytes\": 0,"
		  "\"disks\": [{\"name\": \"sda\", \"bytes\": 1000000000000,"
		  " \"rotational\": false, \"stacked\": false}],"
		  "\"interfaces\": [{\"name\": \"lo\", \"loopback\": true, \"virtual\": true},"
		  " {\"name\": \"eth0\", \"bits_per_second\": 1000000000, \"state\": \"up\","
		  " \"loopback\": false, \"virtual\": false}]}");
}

static MxQuantity find_quantity(const char *name)
{
	for (int i = 0; i < MX_QUANTITIES; i++)
		if (g_str_equal(mx_quantities[i].name, name))
			return i;
	g_error("unknown series %s", name);
}

static void disturb(Synthesis *self, const char *pattern, const char *instance, bool drop)
{
	for (guint i = 0; i < self->series->len; i++) {
		Series *series = self->series->pdata[i];

		if (g_pattern_match_simple(pattern, mx_quantities[series->quantity].name) &&
		    g_str_equal(series->instance, instance)) {
			series->is_read &= !drop;
			series->total = drop ? series->total : 0;
		}
	}
}

static void obey(Synthesis *self, char **words)
{
	guint count = g_strv_length(words);
	double numbers[5] = { 0 };

	for (guint i = 1; i < MIN(count, G_N_ELEMENTS(numbers)); i++)
		numbers[i] = g_ascii_strtod(words[i], NULL);

	const char *verb = words[0];
	int64_t length = llround(numbers[1] * MX_SECOND);

	if (g_str_equal(verb, "machine") && count == 3) {
		describe_machine(self, (int)numbers[1], (int)numbers[2]);
	} else if (g_str_equal(verb, "configure") && count == 2) {
		configure(self, words[1]);
	} else if (g_str_equal(verb, "interval") && length > 0) {
		self->interval = length / 1000;
	} else if (g_str_equal(verb, "set") && count >= 4) {
		set(self, find_quantity(words[1]), words[2], numbers[3], numbers[4]);
	} else if (g_str_equal(verb, "cpu") && count >= 4) {
		set_cpu(self, words[1], numbers[2], numbers[3], numbers[4]);
	} else if ((g_str_equal(verb, "drop") || g_str_equal(verb, "reset")) && count == 3) {
		disturb(self, words[1], words[2], *verb == 'd');
	} else if (g_str_equal(verb, "run")) {
		run(self, length);
	} else if (g_str_equal(verb, "busy") && self->cpus) {
		run_busily(self, (int64_t)numbers[1]);
	} else if (g_str_equal(verb, "pause")) {
		mx_platform_writer_interrupt(self->writer);
		self->time += length;
		self->is_fresh = true;
	} else if (g_str_equal(verb, "mark") && count == 2) {
		mx_stream_append(self->log, MX_RECORD_MARK,
				 &(MxMarkRecord){ self->time, words[1] });
		mx_stream_append(self->log, MX_RECORD_PERIOD, &(MxPeriodRecord){ self->time });
	} else if (g_str_equal(verb, "kill")) {
		self->is_killed = true;
	} else {
		g_error("cannot obey %s", verb);
	}
}

static void complete_experiment(const Synthesis *self, MxWriter *writer)
{
	g_autoptr(MxManifest) manifest = mx_manifest_new();

	manifest->command = g_strdupv((char *[]){ "platform", NULL });
	manifest->capture = g_strdup("none");
	manifest->cpus = manifest->usable_cpus = MAX(self->cpus, 1);
	manifest->memory_bytes = SOCKET_BYTES * self->sockets;
	mx_manifest_add_event(manifest, "totalcpu", "Total CPU Time", "ns");
	mx_writer_append(writer, MX_PATH_MANIFEST, mx_manifest_to_json(manifest));
	if (!self->is_killed)
		mx_stream_append(self->log, MX_RECORD_END,
				 &(MxEndRecord){ self->time, .exit_status = -1 });
}

static void free_series(void *series)
{
	g_free(((Series *)series)->instance);
	g_free(series);
}

int main(int argc, char **argv)
{
	g_assert_true(argc == 2 && g_mkdir_with_parents(argv[1], 0777) == 0);

	json_auto_t *configuration = json_object();
	g_autoptr(GPtrArray) series = g_ptr_array_new_with_free_func(free_series);
	g_autoptr(GHashTable) by_number = g_hash_table_new(g_int_hash, g_int_equal);
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	MxWriter *writer = mx_writer_new(argv[1], NULL);
	Synthesis self = { mx_platform_writer_new(argv[1], configuration, NULL),
			   configuration,
			   mx_stream_new(writer, "", MX_PATH_LOG),
			   series,
			   by_number,
			   random,
			   .interval = MX_SECOND,
			   .is_fresh = true };
	g_autofree char *line = NULL;
	size_t size = 0;

	g_assert_nonnull(self.writer);
	mx_platform_writer_omit_tail(self.writer);
	while (getline(&line, &size, stdin) > 0) {
		g_auto(GStrv) words = NULL;

		if (!g_shell_parse_argv(line, NULL, &words, NULL))
			continue;
		for (char **word = words; *word; word++) {
			g_autofree char *escaped = *word;

			*word = g_strcompress(escaped);
		}
		obey(&self, words);
	}
	json_object_set_new(configuration, "interval_ns", json_integer(self.interval));
	if (!mx_is_experiment(argv[1]))
		complete_experiment(&self, writer);
	mx_stream_close(self.log);
	return !(mx_platform_writer_configure(self.writer, configuration, NULL) &&
		 mx_platform_writer_finish(self.writer, NULL) && mx_writer_finish(writer, NULL));
}
