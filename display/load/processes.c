/* Opens the processes of an experiment. This thread reads their stacks while others do the rest. */
#include "common/format/inventory.h"
#include "common/format/layout.h"
#include "display/load/decoder.h"

/* The jobs are the inventory, then each process's description, then the index of each stream. */
typedef struct {
	MxLoader *loader;
	MxProcess **processes;
	guint count;
	bool *described;
	MxReader *readers[MX_MAX_WORKERS];
	MxWorkerPool *pool;
} Opening;

static void clear_opening(Opening *self)
{
	g_clear_pointer(&self->pool, mx_worker_pool_free);
	for (unsigned i = 0; i < MX_MAX_WORKERS; i++)
		mx_reader_free(self->readers[i]);
	g_free(self->described);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Opening, clear_opening)

static char *directory_of(const MxProcess *process)
{
	return g_strdup_printf(MX_PATH_PROCESSES "/%u", process->number);
}

static bool describe(MxProcess *process, GError **error)
{
	g_autofree char *directory = directory_of(process);
	g_autofree char *path = g_build_filename(process->experiment->directory, directory, NULL);

	return mx_process_info_read(&process->info, path, error);
}

static bool run_job(size_t job, unsigned worker, void *context, GError **error)
{
	Opening *self = context;
	MxLoader *loader = self->loader;
	MxReader **reader = &self->readers[worker];

	if (!job) {
		loader->missing_bytes = mx_inventory_missing(loader->experiment->directory);
	} else if (job <= self->count) {
		self->described[job - 1] = describe(self->processes[job - 1], NULL);
	} else {
		*reader = *reader ?: mx_reader_new(loader->experiment->manifest->schema);
		mx_sample_stream_index(loader->streams->pdata[job - self->count - 1], *reader);
	}
	return worker || mx_loader_may_continue(loader, error);
}

static void describe_again(MxLoader *loader, MxProcess *process)
{
	g_autofree char *directory = directory_of(process);
	/* The recorder may be between making the directory and filling its first file. */
	g_autoptr(GPtrArray) files = mx_loader_list(loader, directory);
	g_autoptr(GError) problem = NULL;

	if (describe(process, &problem))
		return;
	process->info.name = g_strdup("<Unknown>");
	if (loader->experiment->finished || files->len > 1)
		mx_loader_add_damage(loader, problem->message);
}

static void free_ids(void *data)
{
	g_autofree MxProcessIds *ids = data;

	mx_id_map_clear(&ids->stacks);
	mx_id_map_clear(&ids->methods);
	mx_id_map_clear(&ids->labels);
	g_clear_pointer(&ids->jit_names, mx_jit_names_free);
}

static bool add_process(MxLoader *loader, const char *name, GError **error)
{
	MxProfile *profile = loader->profile;
	guint64 number;

	if (*name == '0' || !g_ascii_string_to_unsigned(name, 10, 1, UINT32_MAX, &number, NULL))
		return true;

	MxProcess *process = g_new0(MxProcess, 1);
	MxProcessIds *ids = g_new0(MxProcessIds, 1);

	process->index = profile->processes->len;
	process->number = number;
	process->experiment = loader->experiment;
	process->gc_pauses = g_array_new(FALSE, FALSE, sizeof(MxPauseRecord));
	process->safepoints = g_array_new(FALSE, FALSE, sizeof(MxPauseRecord));
	process->jit = g_array_new(FALSE, FALSE, sizeof(MxJitRecord));
	process->usage = g_array_new(FALSE, FALSE, sizeof(MxUsageRecord));
	process->heap = g_array_new(FALSE, FALSE, sizeof(MxHeapRecord));
	process->sizes = g_array_new(FALSE, FALSE, sizeof(MxSizesRecord));
	g_ptr_array_add(profile->processes, process);
	g_ptr_array_add(loader->ids, ids);
	if (!loader->experiment->process_count++)
		loader->experiment->founder = process;

	g_autofree char *directory = directory_of(process);

	return mx_load_threads(loader, process, ids, directory, error);
}

static bool load_all_stacks(const Opening *self, GError **error)
{
	for (guint i = 0; i < self->count; i++) {
		g_autofree char *directory = directory_of(self->processes[i]);

		if (!mx_load_stacks(self->loader, self->processes[i], directory,
				    self->loader->ids->pdata[i], error))
			return false;
	}
	return true;
}

static bool open_processes(Opening *self, GError **error)
{
	MxLoader *loader = self->loader;

	self->described = g_new0(bool, self->count);
	self->pool = mx_worker_pool_new(1 + self->count + loader->streams->len, run_job, self);
	mx_worker_pool_start(self->pool);
	/* Samples are written after what they refer to, so while they grow they are indexed first.
	 */
	if ((!loader->experiment->finished && !mx_worker_pool_finish(self->pool, error)) ||
	    !load_all_stacks(self, error) || !mx_worker_pool_finish(self->pool, error))
		return false;
	for (guint i = 0; i < loader->streams->len; i++)
		mx_sample_stream_count(loader->streams->pdata[i]);
	for (guint i = 0; i < self->count; i++) {
		MxProcess *process = self->processes[i];

		if (!self->described[i])
			describe_again(loader, process);
		process->info.start_ns = MIN(process->info.start_ns, INT64_MAX / 2) +
					 loader->experiment->manifest->schema->shift;
	}
	return mx_loader_check_limit(loader->profile->sample_count, MX_MAX_SAMPLES,
				     "samples and context switches", error);
}

bool mx_load_processes(MxLoader *loader, GError **error)
{
	const GPtrArray *all = loader->profile->processes;
	g_autoptr(GPtrArray) names = mx_loader_list(loader, MX_PATH_PROCESSES);
	g_auto(Opening) self = { .loader = loader };
	guint first = all->len;

	loader->ids = g_ptr_array_new_with_free_func(free_ids);
	for (guint i = 0; i < names->len; i++)
		if (!add_process(loader, names->pdata[i], error))
			return false;
	self.count = all->len - first;
	self.processes = self.count ? (MxProcess **)all->pdata + first : NULL;
	return open_processes(&self, error);
}
