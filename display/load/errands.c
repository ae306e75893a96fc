#include "display/load/errands.h"

#include "common/base/worker_pool.h"
#include "common/format/inventory.h"
#include "common/format/layout.h"

/* Fewer are described sooner than a thread starts. */
#define MANY_PROCESSES 16

struct MxErrands {
	MxLoader *loader;
	MxProcess **processes;
	guint count;
	bool *described;
	bool takes_inventory;
	uint64_t missing_bytes;
	MxWorkerPool *pool;
};

char *mx_process_directory(const MxProcess *process)
{
	return g_strdup_printf(MX_PATH_PROCESSES "/%u", process->number);
}

static bool describe(MxProcess *process, GError **error)
{
	g_autofree char *directory = mx_process_directory(process);
	g_autofree char *path = g_build_filename(process->experiment->directory, directory, NULL);

	return mx_process_info_read(&process->info, path, error);
}

static bool run(size_t job, G_GNUC_UNUSED unsigned worker, void *context,
		G_GNUC_UNUSED GError **error)
{
	MxErrands *self = context;

	if (job)
		self->described[job - 1] = describe(self->processes[job - 1], NULL);
	else if (self->takes_inventory)
		self->missing_bytes = mx_inventory_missing(self->loader->experiment->directory);
	return true;
}

MxErrands *mx_errands_start(MxLoader *loader, guint first)
{
	const GPtrArray *processes = loader->profile->processes;
	MxErrands *self = g_new0(MxErrands, 1);

	self->loader = loader;
	self->count = processes->len - first;
	self->processes = self->count ? (MxProcess **)processes->pdata + first : NULL;
	self->described = g_new0(bool, self->count);
	self->takes_inventory = !loader->portion || !loader->portion->is_outline;
	self->pool = mx_worker_pool_new(self->count + 1, run, self);
	if (self->count >= MANY_PROCESSES)
		mx_worker_pool_start(self->pool);
	return self;
}

static void try_again(MxLoader *loader, MxProcess *process)
{
	g_autofree char *directory = mx_process_directory(process);
	/* The recorder may be between making the directory and filling its first file. */
	g_autoptr(GPtrArray) files = mx_loader_list(loader, directory);
	g_autoptr(GError) problem = NULL;

	if (describe(process, &problem))
		return;
	process->info.name = g_strdup("<Unknown>");
	if (loader->experiment->finished || files->len > 1)
		mx_loader_add_damage(loader, problem->message);
}

void mx_errands_finish(MxErrands *self)
{
	mx_worker_pool_finish(self->pool, NULL);
	self->loader->missing_bytes = self->missing_bytes;
	for (guint i = 0; i < self->count; i++) {
		MxProcess *process = self->processes[i];

		if (!self->described[i])
			try_again(self->loader, process);
		process->info.start_ns = MIN(process->info.start_ns, INT64_MAX / 2) +
					 process->experiment->manifest->schema->shift;
	}
}

void mx_errands_free(MxErrands *self)
{
	mx_worker_pool_free(self->pool);
	g_free(self->described);
	g_free(self);
}
