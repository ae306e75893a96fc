#include "collect/recorder/process.h"

#include "collect/recorder/thread.h"
#include "collect/system/clock.h"
#include "collect/system/proc.h"
#include "collect/walk/jit/jit.h"

#define MAX_TABLE_BYTES (16 << 20)
/* A reader takes ids of 31 bits, and more stacks may come before the end. */
#define MAX_STACKS 2000000000

static int64_t birth_time(const MxRound *round, pid_t pid, const char *origin)
{
	MxProcStat stat;

	if (g_str_equal(origin, "attach") && mx_proc_stat(pid, 0, &stat))
		return stat.start_ns - mx_clock_read(CLOCK_BOOTTIME) + mx_clock_now();
	return round->origin + round->time;
}

MxLiveProcess *mx_process_new(MxRecording *recording, pid_t pid, const char *origin,
			      const char *name, const MxLiveProcess *parent)
{
	MxLiveProcess *process = g_rc_box_new0(MxLiveProcess);
	unsigned number = ++recording->process_count;

	process->recording = recording;
	process->directory = g_strdup_printf(MX_PATH_PROCESSES "/%u", number);
	process->info = (MxProcessInfo){ .pid = pid,
					 .parent = parent ? parent->target.process : 0,
					 .start_ns = recording->round.time,
					 .origin = g_strdup(origin),
					 .name = g_strdup(name) };
	process->running = true;
	process->events = mx_stream_new(recording->writer, process->directory, MX_PATH_EVENTS);
	process->loadmap = mx_stream_new(recording->writer, process->directory, MX_PATH_LOADMAP);
	process->jitmap = mx_stream_new(recording->writer, process->directory, MX_PATH_JITMAP);
	process->stack_stream =
		mx_stream_new(recording->writer, process->directory, MX_PATH_STACKS);
	process->stacks = mx_stacks_new(process->stack_stream);
	process->target = (MxTarget){ .round = &recording->round,
				      .log = &recording->log,
				      .events = process->events,
				      .process = number,
				      .born = birth_time(&recording->round, pid, origin),
				      .jit_switch = recording->jit_switch,
				      .memory = mx_memory_of_process(pid),
				      .ignored = recording->walks_java ? MX_RUNTIME_NONE
								       : MX_RUNTIME_HOTSPOT };
	mx_target_init(&process->target, process->loadmap, process->jitmap);
	if (recording->archives_code)
		mx_jitmap_archive_to(process->target.jitmap, recording->writer, recording->quota,
				     number);
	process->threads = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)mx_thread_unref);
	process->labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	process->tid_uses = g_hash_table_new(NULL, NULL);
	process->open_threads = g_hash_table_new(NULL, NULL);
	g_hash_table_add(recording->open_processes, process);
	return process;
}

MxLiveProcess *mx_process_ref(MxLiveProcess *process)
{
	return g_rc_box_acquire(process);
}

static void clear_process(void *data)
{
	MxLiveProcess *process = data;

	mx_process_flush(process);
	mx_stacks_free(process->stacks);
	mx_stream_close(process->events);
	mx_stream_close(process->loadmap);
	mx_stream_close(process->jitmap);
	mx_stream_close(process->stack_stream);
	g_hash_table_unref(process->threads);
	g_hash_table_unref(process->tid_uses);
	g_hash_table_unref(process->open_threads);
	g_hash_table_remove(process->recording->open_processes, process);
	g_hash_table_unref(process->labels);
	mx_process_info_clear(&process->info);
	g_free(process->directory);
}

void mx_process_unref(MxLiveProcess *process)
{
	g_rc_box_release_full(process, clear_process);
}

void mx_process_inherit(MxLiveProcess *process, const MxLiveProcess *parent)
{
	mx_target_inherit(&process->target, &parent->target, process->info.start_ns);
	process->info.executable = g_strdup(parent->info.executable);
	process->info.command = g_strdupv(parent->info.command);
}

/* mx is a little behind the process, which may have exec'd again. */
static void read_command(MxLiveProcess *process)
{
	pid_t pid = (pid_t)process->info.pid;
	g_autofree char *link = g_strdup_printf("/proc/%d/exe", pid);
	g_auto(GStrv) command = mx_proc_command(pid);
	g_autofree char *executable = command ? g_file_read_link(link, NULL) : NULL;

	if (executable && !g_strcmp0(executable, process->info.executable))
		process->info.command = g_steal_pointer(&command);
}

void mx_process_map(MxLiveProcess *process, const MxMapEvent *map)
{
	if (!process->info.executable && *map->path == '/')
		process->info.executable = g_strdup(map->path);
	if (!process->info.command)
		read_command(process);
	mx_target_map(&process->target, process->recording->objects, map);
}

void mx_process_poll(MxLiveProcess *process)
{
	for (MxRuntime id = 0; id < MX_RUNTIMES; id++) {
		MxRuntimeWalker *runtime = process->target.runtimes[id];

		if (runtime && runtime->type->poll)
			runtime->type->poll(runtime);
	}
	mx_jit_poll(process->target.jit);
}

uint32_t mx_process_label(MxLiveProcess *process, const char *text)
{
	uint32_t id = text ? GPOINTER_TO_UINT(g_hash_table_lookup(process->labels, text)) : 0;

	if (id || !text)
		return id;
	id = g_hash_table_size(process->labels) + 1;
	g_hash_table_insert(process->labels, g_strdup(text), GUINT_TO_POINTER(id));
	mx_stream_append(process->stack_stream, MX_RECORD_LABEL, &(MxLabelRecord){ id, text });
	return id;
}

static uint64_t read_peak(pid_t pid)
{
	g_autofree char *status = mx_proc_read(pid, "status", NULL);
	const char *line = status ? strstr(status, "\nVmHWM:") : NULL;

	return line ? g_ascii_strtoull(strchr(line, ':') + 1, NULL, 10) << 10 : 0;
}

void mx_process_record_usage(MxLiveProcess *process)
{
	MxProcStat stat;

	if (!mx_proc_stat((pid_t)process->info.pid, 0, &stat))
		return;
	stat.usage.time = process->recording->round.time;
	stat.usage.peak_bytes = read_peak((pid_t)process->info.pid);
	mx_stream_append(process->events, MX_RECORD_USAGE, &stat.usage);
}

void mx_process_forget(MxLiveProcess *process)
{
	mx_stacks_forget(process->stacks);
	if (process->running)
		mx_jitmap_forget(process->target.jitmap);
}

void mx_process_bound_memory(MxLiveProcess *process)
{
	if (mx_stacks_bytes(process->stacks) + mx_jitmap_bytes(process->target.jitmap) >
	    MAX_TABLE_BYTES)
		mx_process_forget(process);
	if (mx_stacks_count(process->stacks) < MAX_STACKS || process->recording->is_out_of_ids)
		return;
	process->recording->is_out_of_ids = true;
	mx_target_warn(
		&process->target,
		"the recording ends, since %s has had as many distinct stacks as it can number",
		process->info.name);
}

void mx_process_flush(MxLiveProcess *process)
{
	if (!process->info_written) {
		g_autofree char *path = g_build_filename(process->directory, MX_PATH_PROCESS, NULL);

		if (!process->info.command && process->running)
			read_command(process);
		mx_writer_append(process->recording->writer, path,
				 mx_process_info_to_json(&process->info));
		process->info_written = true;
	}
	/* Whatever is referred to comes first, so that a crash leaves nothing dangling. */
	if (process->running)
		mx_jitmap_flush(process->target.jitmap);
	mx_stream_flush(process->loadmap);
	mx_stream_flush(process->jitmap);
	mx_stream_flush(process->stack_stream);
	mx_stream_flush(process->events);
}

void mx_process_stop(MxLiveProcess *process, bool exited)
{
	g_autoptr(GList) threads = g_hash_table_get_values(process->threads);

	for (GList *thread = threads; exited && thread; thread = thread->next)
		mx_thread_end(thread->data);
	if (exited)
		mx_stream_append(process->events, MX_RECORD_PROCESS_END,
				 &(MxProcessEndRecord){ process->recording->round.time });
	process->running = false;
	/* After an exec, the pid is that of another image. */
	process->target.memory.gone |= exited;
	mx_target_clear(&process->target);
	if (process->target.memory.denied)
		mx_target_warn(&process->target,
			       "this user may not read the memory of %s, so Java and Python frames "
			       "and deep stacks are missing (see kernel.yama.ptrace_scope)",
			       process->info.name);
	g_hash_table_remove_all(process->threads);
}
