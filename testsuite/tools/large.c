/*
 * Writes the experiment of a busy service, in chunks as the recorder would: large [OPTIONS]
 * DIRECTORY
 *
 * Threads take turns at random, and each turn is a burst of samples. New stacks branch off known
 * ones, at a rate that falls over the run, and the older a stack is, the more often it comes back.
 * The same options give the same samples.
 */
#include <math.h>
#include <stdlib.h>

#include "common/base/units.h"
#include "common/format/index.h"
#include "common/format/inventory.h"
#include "common/format/layout.h"
#include "common/format/manifest.h"
#include "common/format/provenance.h"
#include "common/format/stream.h"
#include "display/model/tree.h"
#include "testsuite/tools/library.h"

#define PROCESS MX_PATH_PROCESSES "/1"
#define FIRST_TID 1000
#define CPUS 32
#define FIRST_DEPTH 30
#define FLUSH_INTERVAL (500 * MX_MILLISECOND)
#define MARK_INTERVAL (60 * MX_SECOND)

typedef struct {
	int64_t time;
	uint32_t stack, cpu;
} Sample;

typedef struct {
	int samples, threads, stacks, functions, seconds, burst;
	const char *directory;
	GRand *random;
	MxStream *definitions;
	MxTree *tree;                  /* its items are offsets into the library's code */
	uint32_t *frames, frame_count; /* the id for each offset */
	GArray *leaves;                /* uint32_t: the nodes that have been sampled */
	GPtrArray *by_thread;          /* GArray of Sample */
} Service;

static uint32_t below(Service *self, uint32_t limit)
{
	return (uint64_t)g_rand_int(self->random) * limit >> 32;
}

static uint32_t skewed_below(Service *self, uint32_t limit)
{
	double even = g_rand_int(self->random) / 0x1p32;

	return (uint32_t)(even * even * even * limit);
}

static uint32_t add_call(Service *self, uint32_t parent, uint32_t function)
{
	uint32_t offset = function * LIBRARY_FUNCTION_SIZE + below(self, LIBRARY_FUNCTION_SIZE / 2);
	uint32_t known = self->tree->count, node = mx_tree_child(self->tree, parent, offset);

	if (!self->frames[offset]) {
		self->frames[offset] = ++self->frame_count;
		mx_stream_append(self->definitions, MX_RECORD_FRAME,
				 &(MxFrameRecord){ .id = self->frame_count,
						   .type = MX_FRAME_NATIVE,
						   .owner = 1,
						   .offset = LIBRARY_CODE_START + offset });
	}
	if (node == known)
		mx_stream_append(self->definitions, MX_RECORD_STACK,
				 &(MxStackRecord){ node, node - parent, self->frames[offset] });
	return node;
}

static uint32_t old_stack(Service *self)
{
	return g_array_index(self->leaves, uint32_t, skewed_below(self, self->leaves->len));
}

/* Another instruction of a function that was sampled, or other calls from one of its callers. */
static uint32_t vary_stack(Service *self)
{
	uint32_t node = self->leaves->len ? old_stack(self) : 0;
	uint32_t calls = node ? 1 + below(self, 6) : FIRST_DEPTH;
	MxNode leaf = self->tree->nodes[node];

	if (node && below(self, 5) < 2)
		return add_call(self, leaf.parent, leaf.item / LIBRARY_FUNCTION_SIZE);
	for (uint32_t returns = 1 + below(self, 6); returns; returns--)
		node = self->tree->nodes[node].parent ?: node;
	for (; calls; calls--)
		node = add_call(self, node, skewed_below(self, self->functions));
	return node;
}

static uint32_t next_stack(Service *self, int index)
{
	if (self->leaves->len >= self->stacks * pow((index + 1.0) / self->samples, 0.75))
		return old_stack(self);

	uint32_t known = self->tree->count, node = 0;

	while (node < known)
		node = vary_stack(self);
	g_array_append_val(self->leaves, node);
	return node;
}

static void run_service(Service *self)
{
	int64_t step = self->seconds * MX_SECOND / self->samples;
	uint32_t thread = 0, cpu = 0;

	for (int i = 0; i < self->samples; i++) {
		Sample sample = { .time = i * step + below(self, MIN(step, UINT32_MAX)) };

		if (sample.time / FLUSH_INTERVAL != (sample.time - step) / FLUSH_INTERVAL)
			mx_stream_flush(self->definitions);
		if (!below(self, self->burst)) {
			thread = below(self, self->threads);
			cpu = below(self, CPUS);
		}
		sample.stack = next_stack(self, i);
		sample.cpu = cpu;
		g_array_append_val(self->by_thread->pdata[thread], sample);
	}
}

static MxThreadRecord describe_thread(unsigned number)
{
	return (MxThreadRecord){ .id = number, .tid = FIRST_TID + number };
}

static void write_thread(void *number, void *context)
{
	const Service *self = context;
	const GArray *samples = self->by_thread->pdata[GPOINTER_TO_UINT(number) - 1];
	MxThreadRecord thread = describe_thread(GPOINTER_TO_UINT(number));
	g_autofree char *name = mx_thread_stream_name(&thread);
	MxWriter *writer = mx_writer_new(self->directory, NULL);
	MxStream *stream = mx_stream_new(writer, PROCESS "/" MX_PATH_THREADS, name);

	for (guint i = 0; i < samples->len; i++) {
		const Sample *sample = &g_array_index(samples, Sample, i);

		if (i && sample->time / FLUSH_INTERVAL != sample[-1].time / FLUSH_INTERVAL)
			mx_stream_flush(stream);
		mx_stream_append(stream, MX_RECORD_SAMPLE,
				 &(MxSampleRecord){ .time = sample->time,
						    .stack = sample->stack,
						    .weight = MX_MILLISECOND,
						    .cpu = sample->cpu });
	}
	mx_stream_close(stream);
	g_assert_true(mx_writer_finish(writer, NULL));
}

static void write_threads(Service *self, MxWriter *writer)
{
	GThreadPool *pool =
		g_thread_pool_new(write_thread, self, (int)g_get_num_processors(), TRUE, NULL);
	MxStream *events = mx_stream_new(writer, PROCESS, MX_PATH_EVENTS);

	for (int number = 1; number <= self->threads; number++) {
		MxThreadRecord thread = describe_thread(number);
		g_autofree char *name = g_strdup_printf("worker-%d", number);

		mx_stream_append(events, MX_RECORD_THREAD, &thread);
		mx_stream_append(events, MX_RECORD_THREAD_NAME,
				 &(MxThreadNameRecord){ .thread = number, .name = name });
		g_thread_pool_push(pool, GUINT_TO_POINTER(number), NULL);
	}
	for (int64_t second = 1; second <= self->seconds; second++) {
		mx_stream_append(events, MX_RECORD_USAGE,
				 &(MxUsageRecord){ .time = second * MX_SECOND });
		mx_stream_flush(events);
	}
	mx_stream_close(events);
	g_thread_pool_free(pool, FALSE, TRUE);
}

static void write_log(const Service *self, MxWriter *writer)
{
	MxStream *log = mx_stream_new(writer, "", MX_PATH_LOG);
	int64_t end = self->seconds * MX_SECOND;

	for (int64_t time = MX_SECOND; time < end; time += MX_SECOND) {
		g_autofree char *name = g_strdup_printf("minute-%ld", time / MARK_INTERVAL);

		if (time % MARK_INTERVAL == 0)
			mx_stream_append(log, MX_RECORD_MARK, &(MxMarkRecord){ time, name });
		mx_stream_append(log, MX_RECORD_PERIOD, &(MxPeriodRecord){ time });
		mx_stream_flush(log);
	}
	mx_stream_append(log, MX_RECORD_END,
			 &(MxEndRecord){ .time = end, .processes = 1, .samples = self->samples });
	mx_stream_close(log);
}

static void write_program(const Service *self, MxWriter *writer)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(MxManifest) manifest = mx_manifest_new();
	MxStream *loadmap = mx_stream_new(writer, PROCESS, MX_PATH_LOADMAP);

	for (int i = 0; i < self->functions; i++)
		g_ptr_array_add(names, g_strdup_printf("step_%d", i));
	mx_writer_append(writer, MX_PATH_ARCHIVE "/service", library_new(names));
	mx_stream_append(
		loadmap, MX_RECORD_OBJECT,
		&(MxObjectRecord){ .id = 1, .path = "/synthetic/service", .archive = "service" });
	mx_stream_close(loadmap);
	mx_writer_append(
		writer, PROCESS "/" MX_PATH_PROCESS,
		mx_process_info_to_json(&(MxProcessInfo){ .pid = FIRST_TID, .name = "service" }));
	manifest->command = g_strsplit("./service", " ", -1);
	manifest->cpus = CPUS;
	manifest->interval_ns = MX_MILLISECOND;
	mx_manifest_add_event(manifest, "totalcpu", "Total CPU Time", "ns");
	mx_writer_append(writer, MX_PATH_MANIFEST, mx_manifest_to_json(manifest));
}

static bool write_experiment(Service *self)
{
	MxWriter *writer = mx_writer_new(self->directory, NULL);

	self->random = g_rand_new_with_seed(1);
	self->tree = mx_tree_new();
	self->leaves = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	self->frames = g_new0(uint32_t, (size_t)self->functions * LIBRARY_FUNCTION_SIZE);
	self->by_thread = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	for (int i = 0; i < self->threads; i++)
		g_ptr_array_add(self->by_thread, g_array_new(FALSE, FALSE, sizeof(Sample)));
	write_program(self, writer);
	self->definitions = mx_stream_new(writer, PROCESS, MX_PATH_STACKS);
	run_service(self);
	mx_stream_close(self->definitions);
	write_threads(self, writer);
	write_log(self, writer);
	g_rand_free(self->random);
	mx_tree_free(self->tree);
	g_array_unref(self->leaves);
	g_free(self->frames);
	g_ptr_array_unref(self->by_thread);
	if (!mx_writer_finish(writer, NULL))
		return false;
	mx_provenance_claim(self->directory, self->directory);
	mx_inventory_take(self->directory);
	if (self->samples > MX_FEW_SAMPLES)
		mx_index_store(self->directory, MX_FEW_CHUNKS);
	return true;
}

int main(int argc, char **argv)
{
	Service self = { .samples = 10000000,
			 .threads = 1000,
			 .stacks = 1000000,
			 .functions = 20000,
			 .seconds = 3600,
			 .burst = 8 };
	const GOptionEntry options[] = {
		{ "samples", 0, 0, G_OPTION_ARG_INT, &self.samples, NULL, "N" },
		{ "threads", 0, 0, G_OPTION_ARG_INT, &self.threads, NULL, "N" },
		{ "stacks", 0, 0, G_OPTION_ARG_INT, &self.stacks, "Distinct sampled stacks", "N" },
		{ "functions", 0, 0, G_OPTION_ARG_INT, &self.functions, NULL, "N" },
		{ "seconds", 0, 0, G_OPTION_ARG_INT, &self.seconds, NULL, "N" },
		{ "burst", 0, 0, G_OPTION_ARG_INT, &self.burst, "Mean samples in a turn", "N" },
		{ 0 },
	};
	g_autoptr(GOptionContext) context = g_option_context_new("DIRECTORY");

	g_option_context_add_main_entries(context, options, NULL);
	g_assert_true(g_option_context_parse(context, &argc, &argv, NULL) && argc == 2);
	g_assert_true(self.samples > 0 && self.threads > 0 && self.stacks > 0 &&
		      self.functions > 0 && self.seconds > 0 && self.burst > 0);
	g_assert_true(!g_file_test(argv[1], G_FILE_TEST_EXISTS) &&
		      g_mkdir_with_parents(argv[1], 0777) == 0);
	self.directory = argv[1];
	return write_experiment(&self) ? EXIT_SUCCESS : EXIT_FAILURE;
}
