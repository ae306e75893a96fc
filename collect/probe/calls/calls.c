/* The probe of --count: exact counts of the calls to chosen functions. */
#include <glib.h>
#include <inttypes.h>

#include "collect/capture/attach.h"
#include "collect/probe/calls/watch.h"
#include "collect/probe/calls/writer.h"
#include "collect/probe/probe.h"
#include "collect/system/proc.h"
#include "collect/system/script.h"
#include "common/base/error.h"
#include "common/base/file.h"
#include "common/base/units.h"
#include "common/elf/image.h"

/* The files that a program will have mapped before its first instruction. */

#define OPTION_COUNT 0x4300
#define FLUSH_INTERVAL (100 * MX_MILLISECOND)

typedef struct {
	MxProbe probe;
	MxCallSites sites;
	GPtrArray *known; /* the paths of the files that can be probed at the start */
	MxTracefs *tracefs;
	MxCallWatch watch;
	MxCallWriter writer;
	unsigned event;
	int64_t next_flush;
	bool paused, has_clones;
} Calls;

static const char *find_loader(const MxImage *image)
{
	GElf_Phdr header;
	MxCursor bytes;
	const char *loader;

	return mx_image_program_header(image, PT_INTERP, &header) &&
			       mx_image_bytes_in_file(image, header.p_offset, header.p_filesz,
						      &bytes) &&
			       mx_cursor_string(&bytes, &loader)
		       ? loader
		       : NULL;
}

/* Only the program's own loader knows where it will look. Listing runs none of the program. */
static void add_libraries(GPtrArray *files, const char *loader, const char *program)
{
	g_autofree char *real = realpath(program, NULL), *listing = NULL;
	g_autoptr(GRegex) line = g_regex_new("^\t(?:.* => )?(.*/.*) \\(0x[0-9a-f]+\\)$",
					     G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	if (!g_spawn_sync(NULL, (char *[]){ (char *)loader, "--list", real, NULL }, NULL,
			  G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &listing, NULL, NULL, NULL))
		return;
	for (g_regex_match(line, listing, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL))
		g_ptr_array_add(files, g_match_info_fetch(match, 1));
}

/* Paths: that of @program as exec finds it, or its interpreter's, and those of its libraries. */
static GPtrArray *needed_files(const char *program)
{
	GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
	g_auto(GStrv) interpreter = mx_script_interpreter(program, true);
	g_autofree char *path = g_find_program_in_path(interpreter ? *interpreter : program);
	g_autoptr(MxImage) image = path ? mx_image_open(path, NULL) : NULL;

	if (!image)
		return files;
	g_ptr_array_add(files, g_strdup(path));
	if (find_loader(image))
		add_libraries(files, find_loader(image), path);
	return files;
}

static void init(MxProbe *probe)
{
	mx_call_sites_init(&((Calls *)probe)->sites);
}

static bool parse(MxProbe *probe, G_GNUC_UNUSED int key, const char *text, GError **error)
{
	MxCallPattern *pattern = mx_call_pattern_new(text, error);

	if (pattern)
		g_ptr_array_add(((Calls *)probe)->sites.patterns, pattern);
	return probe->on = pattern;
}

static char *describe(const MxProbe *probe)
{
	const GPtrArray *patterns = ((const Calls *)probe)->sites.patterns;
	GString *text = g_string_new("count:");

	for (guint i = 0; i < patterns->len; i++)
		g_string_append_printf(text, " %s", ((MxCallPattern *)patterns->pdata[i])->text);
	return g_string_free(text, FALSE);
}

/* What is known beforehand is probed before the program starts. */
static bool prepare(MxProbe *probe, char **command, G_GNUC_UNUSED GPtrArray *environment,
		    GError **error)
{
	Calls *calls = (Calls *)probe;

	calls->known = command ? needed_files(command[0]) : g_ptr_array_new_with_free_func(g_free);
	for (guint i = 0; i < calls->sites.patterns->len; i++) {
		const MxCallPattern *pattern = calls->sites.patterns->pdata[i];

		if (!mx_call_pattern_has_path(pattern))
			continue;

		g_autoptr(MxImage) image = mx_image_open(pattern->file, error);

		if (!image) {
			g_prefix_error(error, "--count '%s': ", pattern->text);
			return false;
		}
		g_ptr_array_add(calls->known, g_strdup(pattern->file));
	}
	return true;
}

static MxSampleRecord sample_of(const Calls *calls, const MxEvent *event)
{
	return (MxSampleRecord){ .time = MAX(event->time - calls->probe.origin, 0),
				 .cpu = event->cpu };
}

static void take_hit(MxPerfRecord *record, void *context)
{
	Calls *calls = context;
	MxCallPoint point;
	uint32_t site;

	if (record->header->type == PERF_RECORD_SAMPLE &&
	    mx_tracefs_decode(record, &point, &site) && site < calls->sites.count)
		mx_call_writer_hit(&calls->writer, &calls->sites.sites[site],
				   mx_recorder_thread(calls->probe.recorder, &record->event), point,
				   sample_of(calls, &record->event));
}

static void take_stack(MxPerfRecord *record, void *context)
{
	Calls *calls = context;
	MxLiveThread *thread;

	if (record->header->type != PERF_RECORD_SAMPLE || !mx_perf_decode(record) ||
	    !(thread = mx_recorder_thread(calls->probe.recorder, &record->event)))
		return;

	MxSampleRecord sample = sample_of(calls, &record->event);
	MxCallPoint point = { .pc = record->snapshot.registers.value[MX_REG_PC] };
	MxStackView stack = mx_snapshot_stack(&record->snapshot, NULL);
	MxRegisters caller;

	sample.stack = mx_recorder_walk(calls->probe.recorder, thread, &record->snapshot, false);
	if (mx_arch_pop_return(&stack, &record->snapshot.registers, &caller))
		point.return_address = caller.value[MX_REG_PC];
	mx_call_writer_stack(&calls->writer, thread, point, sample);
}

static bool subscribe(MxProbe *probe, MxPerfEvents *events, GError **error)
{
	Calls *calls = (Calls *)probe;

	if (events && events->request.system)
		return mx_fail(error, MX_ERROR_USAGE,
			       "--count probes a program or -P, and never the whole --system");
	if (!(calls->tracefs = mx_tracefs_open(error)))
		return false;
	if (!events || !events->kernel_frames)
		return mx_fail(error, MX_ERROR_UNSUPPORTED,
			       "--count needs all of perf_event_open, which is denied; `mx doctor` "
			       "says how to allow it");
	for (guint i = 0; i < calls->known->len; i++) {
		g_autofree char *real = realpath(calls->known->pdata[i], NULL);

		if (real && !mx_call_sites_add_file(&calls->sites, real, real, error))
			return false;
	}
	mx_call_watch_init(&calls->watch, events, take_stack, take_hit, calls);
	return true;
}

static void declare(MxProbe *probe, MxManifest *manifest)
{
	Calls *calls = (Calls *)probe;

	calls->event = mx_manifest_add_event(manifest, "calls", "Calls", "count");
}

static GArray *list_threads(const Calls *calls)
{
	const MxProcessTree *tree = mx_recorder_tree(calls->probe.recorder);
	g_autoptr(GArray) pids = g_array_new(FALSE, FALSE, sizeof(pid_t));
	g_autoptr(GList) recorded = g_hash_table_get_keys(tree->processes);
	GArray *tids = g_array_new(FALSE, FALSE, sizeof(pid_t));

	for (GList *pid = recorded; pid; pid = pid->next)
		g_array_append_vals(pids, &(pid_t){ GPOINTER_TO_INT(pid->data) }, 1);
	if (tree->follow.descendants)
		mx_attach_add_descendants(pids);
	for (guint i = 0; i < pids->len; i++) {
		g_autoptr(GArray) threads = mx_proc_threads(g_array_index(pids, pid_t, i));

		g_array_append_vals(tids, threads->data, threads->len);
	}
	return tids;
}

/* Probing such a thread too might count its calls twice, since it may have inherited probes. */
static bool has_new_threads(const Calls *calls, const GArray *old)
{
	g_autoptr(GArray) tids = list_threads(calls);
	g_autoptr(GHashTable) known = mx_proc_id_set(old);

	for (guint i = 0; i < tids->len; i++)
		if (!g_hash_table_contains(known, GINT_TO_POINTER(g_array_index(tids, pid_t, i))))
			return true;
	return false;
}

static void probe_new_files(Calls *calls, bool from_exec)
{
	MxLog *log = mx_recorder_log(calls->probe.recorder);
	GPtrArray *files = calls->sites.unprobed;
	g_autoptr(GError) error = NULL;

	if (!files->len)
		return;

	g_autoptr(GArray) tids = list_threads(calls);

	if (!mx_call_watch_probe(&calls->watch, calls->tracefs, &calls->sites, tids, from_exec,
				 &error))
		mx_log_warn(log, 0, "calls are missing: %s", error->message);
	else if (has_new_threads(calls, tids))
		mx_log_warn(log, 0,
			    "threads started while mx placed its probes, and their calls may be "
			    "missing");
	for (guint i = 0; i < files->len; i++) {
		MxProbedFile *file = files->pdata[i];

		mx_close(&file->fd);
		mx_log_note(log, 0, "--count matched %u function%s in %s", file->count,
			    file->count == 1 ? "" : "s", file->path);
		if (file->is_late)
			mx_log_warn(
				log, 0,
				"%s was probed only after it was loaded, so its first calls may "
				"be missing; for exact counts, give --count 'REGEX@%s'",
				file->path, file->path);
	}
	g_ptr_array_set_size(files, 0);
}

static void start(MxProbe *probe, bool paused)
{
	Calls *calls = (Calls *)probe;

	calls->paused = paused;
	mx_call_writer_init(&calls->writer, probe->recorder, calls->event);
	if (calls->watch.events->request.launching)
		probe_new_files(calls, true);
}

/* Its path may mean another file to mx, or none, and its process may be gone. */
static MxProbedFile *add_mapped_file(Calls *calls, const MxEvent *event,
				     const MxMappedObject *object)
{
	const MxMapEvent *map = event->map;
	g_autofree char *link = mx_proc_map_file(event->pid, map->start, map->size);
	g_autofree char *linked = g_file_read_link(link, NULL);
	g_autoptr(GError) error = NULL;
	MxProbedFile *file = NULL;

	if (linked && g_str_has_prefix(linked, object->path))
		file = mx_call_sites_add_file(&calls->sites, link, object->path, &error);
	if (!file && object->source && (!error || error->domain == G_FILE_ERROR)) {
		g_clear_error(&error);
		file = mx_call_sites_add_file(&calls->sites, object->source, object->path, &error);
	}
	if (!file)
		mx_log_warn(mx_recorder_log(calls->probe.recorder), 0,
			    "no calls are counted in %s: %s", object->path,
			    error ? error->message : "it is gone");
	return file;
}

static void after(MxProbe *probe, const MxEvent *event)
{
	Calls *calls = (Calls *)probe;
	const MxMapEvent *map = event->map;
	MxLiveThread *thread;

	/* The capture sees to it that the root's own children are not swapped with it. */
	calls->has_clones |= event->kind == MX_EVENT_FORK &&
			     event->parent_tid != mx_recorder_tree(probe->recorder)->root;
	if (event->kind != MX_EVENT_MAP || !(thread = mx_recorder_thread(probe->recorder, event)))
		return;

	const MxMapping *mapping = mx_space_find(thread->process->target.space, map->start);
	unsigned known = calls->sites.count;
	MxProbedFile *file = mx_mapping_image(mapping) && *map->path == '/'
				     ? add_mapped_file(calls, event, mapping->object)
				     : NULL;

	if (!file)
		return;
	file->is_late |= calls->sites.count > known && !calls->paused;
	for (unsigned i = 0; i < file->count; i++) {
		MxCallSite *site = &calls->sites.sites[file->first + i];

		if (!site->thread && site->offset - map->offset < map->size)
			mx_call_writer_place(&calls->writer, site, thread,
					     map->start + site->offset - map->offset);
	}
}

static void end_round(MxProbe *probe, int64_t horizon, bool in_full)
{
	Calls *calls = (Calls *)probe;
	GPtrArray *remarks = calls->sites.remarks;

	probe_new_files(calls, false);
	for (guint i = 0; i < remarks->len; i++)
		mx_log_warn(mx_recorder_log(probe->recorder), 0, "%s", (char *)remarks->pdata[i]);
	g_ptr_array_set_size(remarks, 0);
	if (!in_full && horizon < calls->next_flush)
		return;
	calls->next_flush = horizon + FLUSH_INTERVAL;
	mx_call_writer_flush(&calls->writer, in_full);
	for (unsigned i = 0; in_full && calls->watch.events->paused && i < calls->sites.count; i++)
		mx_call_writer_settle(&calls->writer, &calls->sites.sites[i],
				      horizon - calls->probe.origin);
}

static void pause_calls(MxProbe *probe, bool paused)
{
	((Calls *)probe)->paused = paused;
}

static void finish(MxProbe *probe)
{
	Calls *calls = (Calls *)probe;
	MxLog *log = mx_recorder_log(probe->recorder);

	for (guint i = 0; i < calls->sites.patterns->len; i++) {
		const MxCallPattern *pattern = calls->sites.patterns->pdata[i];

		if (!pattern->has_matched)
			mx_log_warn(
				log, 0,
				"--count '%s' matches no function; it must match the whole of a "
				"name that has a symbol",
				pattern->text);
	}
	if (calls->writer.without_stack)
		mx_log_note(log, 0,
			    "%" PRIu64 " calls came so fast that their stacks end at the caller",
			    calls->writer.without_stack);
	if (calls->writer.without_hit)
		mx_log_warn(log, 0,
			    "%" PRIu64 " calls came too fast to record their callers, threads "
			    "and times; each function's count includes them",
			    calls->writer.without_hit);
	if (calls->has_clones && calls->sites.count && !calls->watch.is_steady)
		mx_log_warn(log, 0,
			    "before Linux 6.12, a thread that exits may take the probes of its "
			    "relatives with it, so calls may be missing");
	mx_call_writer_clear(&calls->writer, &calls->sites);
}

static void clear(MxProbe *probe)
{
	Calls *calls = (Calls *)probe;

	g_clear_pointer(&calls->tracefs, mx_tracefs_close);
	g_clear_pointer(&calls->known, g_ptr_array_unref);
	mx_call_sites_clear(&calls->sites);
}

static const struct argp_option options[] = {
	{ "count", OPTION_COUNT, "REGEX[@FILE]", 0,
	  "Count every call of the native functions that match, as "
	  "root. May be repeated",
	  0 },
	{ 0 },
};

const MxProbeType mx_probe_calls = {
	.size = sizeof(Calls),
	.options = options,
	.init = init,
	.parse = parse,
	.describe = describe,
	.prepare = prepare,
	.subscribe = subscribe,
	.declare = declare,
	.start = start,
	.after = after,
	.end_round = end_round,
	.pause = pause_calls,
	.finish = finish,
	.clear = clear,
};
