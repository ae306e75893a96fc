#include "collect/walk/jit/jit.h"

#include <fcntl.h>
#include <inttypes.h>

#include "collect/system/clock.h"
#include "collect/walk/jit/entry.h"
#include "collect/walk/jit/filesystem.h"
#include "collect/walk/jit/names.h"
#include "collect/walk/jit/switch.h"
#include "collect/walk/jit/tail.h"
#include "common/base/file.h"

/* Writes the entries of a process's perf maps and jitdumps to its jitmap. */
#define MX_JIT_MAX_ENTRIES (1 << 21)
#define MX_JIT_MAX_TEXT (128 << 20)

typedef struct {
	MxTarget *target;
	int64_t untimed_at; /* the time for entries that have none */
	GHashTable *by_index;
	GStringChunk *names;
	size_t entries, text_bytes;
	bool full;
} JitCode;

/* What a move needs to know. */
typedef struct {
	uint64_t index; /* the key */
	const char *name;
	uint32_t id;
} Movable;

#define MAX_FILES 64
/* So that a large file does not keep the recorder from its samples. */
#define BYTES_PER_ROUND (1 << 20)
/* The times of files and of a process's start come from clocks that tick coarsely. */
#define CLOCK_SLACK (20 * MX_MILLISECOND)

struct MxJit {
	MxTarget *target;
	const MxJitRuntime *runtime; /* or NULL */
	bool sampled;

	/* The rest is set once it is awake. */
	bool awake;
	bool caused; /* its files are there only because mx set the switch */
	MxJitFilesystem files;
	int64_t born; /* by CLOCK_REALTIME; older files are another process's */
	char map_name[32];
	ino_t refused;
	GPtrArray *tails;
	JitCode code;
};

static void jit_code_init(JitCode *self, MxTarget *target)
{
	*self = (JitCode){
		.target = target,
		.by_index = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
		.names = g_string_chunk_new(MX_JIT_MAX_NAME),
	};
}

static void jit_code_clear(JitCode *self)
{
	g_hash_table_unref(self->by_index);
	g_string_chunk_free(self->names);
}

/* A jitdump may use any clock. Times that are not in this process's life are of another. */
static bool is_timed(const JitCode *self, const MxJitEntry *entry)
{
	return entry->time && entry->time >= self->target->born - MX_SECOND &&
	       entry->time <= mx_clock_now();
}

static uint32_t record(JitCode *self, const MxJitEntry *entry, const char *name, uint32_t old)
{
	MxTarget *target = self->target;
	bool timed = is_timed(self, entry);
	int64_t time = timed ? MAX(entry->time - target->round->origin, 0) : self->untimed_at;

	self->entries++;
	self->text_bytes += strlen(name);
	mx_space_mark_generated(target->space, entry->start);
	if (old)
		mx_jitmap_end_code(target->jitmap, old, time);
	return mx_jitmap_add_code(target->jitmap,
				  (MxCodeRecord){ .time = time,
						  .type = timed ? MX_CODE_NAMED : MX_CODE_LISTED,
						  .start = entry->start,
						  .size = entry->size,
						  .name = name });
}

/* An MxJitEntryFunc, whose @context is a JitCode. */
static void jit_code_add(const MxJitEntry *entry, void *context)
{
	JitCode *self = context;

	self->full = self->entries >= MX_JIT_MAX_ENTRIES || self->text_bytes >= MX_JIT_MAX_TEXT;
	if (self->full)
		return;
	if (entry->moved) {
		Movable *code = g_hash_table_lookup(self->by_index, &entry->index);

		if (code)
			code->id = record(self, entry, code->name, code->id);
		return;
	}
	g_autofree char *name = mx_jit_function_name(entry->name);
	Movable code = { .index = entry->index, .id = record(self, entry, name, 0) };

	if (entry->indexed) {
		code.name = g_string_chunk_insert_const(self->names, name);
		g_hash_table_add(self->by_index, g_memdup2(&code, sizeof(code)));
	}
}

MxJit *mx_jit_new(MxTarget *target)
{
	return g_memdup2(&(MxJit){ .target = target }, sizeof(MxJit));
}

static void wake(MxJit *jit)
{
	MxTarget *target = jit->target;

	if (jit->awake || target->seen[MX_RUNTIME_HOTSPOT])
		return;
	jit->awake = true;
	jit->caused = mx_jit_switch_drives(target->jit_switch, jit->runtime, target->memory.pid);
	mx_jit_filesystem_init(&jit->files, target->memory.pid);
	jit->born = target->born + mx_clock_read(CLOCK_REALTIME) - mx_clock_now() - CLOCK_SLACK;
	g_snprintf(jit->map_name, sizeof(jit->map_name), "perf-%d.map", jit->files.pid);
	jit->tails = g_ptr_array_new_with_free_func((GDestroyNotify)mx_jit_tail_free);
	jit_code_init(&jit->code, target);
}

static bool is_followed(const MxJit *jit, const struct stat *status)
{
	for (guint i = 0; i < jit->tails->len; i++) {
		const MxJitTail *tail = jit->tails->pdata[i];

		if (tail->status.st_ino == status->st_ino && tail->status.st_dev == status->st_dev)
			return true;
	}
	return false;
}

/* Starts on the file if it is new. One that it replaces may still be written, and is kept. */
static void follow(MxJit *jit, int directory, const char *name, MxJitParseFunc parse)
{
	struct stat status;

	if (fstatat(directory, name, &status, AT_SYMLINK_NOFOLLOW) < 0 ||
	    is_followed(jit, &status) || jit->tails->len == MAX_FILES)
		return;

	bool owned = mx_jit_filesystem_owns(&jit->files, &status);
	int fd = owned ? mx_jit_filesystem_open(directory, name, &status) : -1;

	if (fd < 0) {
		if (jit->refused != status.st_ino)
			mx_target_warn(jit->target, "%s is ignored: %s", name,
				       owned ? "it can't be read"
					     : "it is not a plain file of the program's user");
		jit->refused = status.st_ino;
		return;
	}
	MxJitTail *tail = mx_jit_tail_new(fd, parse, jit_code_add, &jit->code);

	g_ptr_array_add(jit->tails, tail);
	if (mx_jit_file_time(&tail->status) < jit->born)
		mx_jit_tail_skip(tail);
}

static void remove_file(MxJit *jit, int directory, const char *pattern)
{
	if (!pattern)
		return;

	g_autoptr(GString) name = g_string_new(pattern);
	g_autofree char *pid = g_strdup_printf("%d", jit->files.pid);

	g_string_replace(name, "PID", pid, 1);
	mx_jit_filesystem_remove(&jit->files, directory, name->str, jit->born);
}

static void remove_leftovers(MxJit *jit)
{
	remove_file(jit, jit->files.tmp, jit->runtime->tmp_leftovers);
	remove_file(jit, jit->files.cwd, jit->runtime->cwd_leftovers);
}

static bool is_jitdump(const char *path)
{
	const char *name = strrchr(path, '/');

	return name && g_str_has_prefix(name, "/jit-") && g_str_has_suffix(name, ".dump");
}

static void follow_jitdump(MxJit *jit, const MxMapEvent *map)
{
	g_autofree char *parent = g_path_get_dirname(map->path);
	g_autofree char *name = g_path_get_basename(map->path);
	mx_autofd int directory = mx_jit_filesystem_directory(&jit->files, parent);

	follow(jit, directory, name, mx_jitdump_parse);
	/* At once, so that it goes with the process, however that or mx ends. */
	if (jit->caused)
		remove_file(jit, directory, name);
}

static void follow_perf_map(MxJit *jit)
{
	size_t before = jit->tails->len;

	follow(jit, jit->files.tmp, jit->map_name, mx_perfmap_parse);
	if (jit->caused && jit->tails->len > before) {
		remove_file(jit, jit->files.tmp, jit->map_name);
		remove_leftovers(jit);
	}
}

bool mx_jit_notice_map(MxJit *jit, const MxMapEvent *map)
{
	bool is_dump = is_jitdump(map->path);

	if (!jit->runtime)
		jit->runtime = mx_jit_runtime_of(map->path);
	if (is_dump || mx_map_may_be_generated(map))
		wake(jit);
	if (is_dump && jit->awake)
		follow_jitdump(jit, map);
	return is_dump;
}

bool mx_jit_names_file(const MxJit *jit, const char *path)
{
	return jit->caused && jit->target->jit_switch->helper && g_str_has_suffix(path, ".dll");
}

void mx_jit_notice_frame(MxJit *jit)
{
	jit->sampled = true;
	wake(jit);
}

bool mx_jit_links_frames(const MxJit *jit)
{
	return jit->runtime && mx_jit_is_at_work(jit);
}

bool mx_jit_is_at_work(const MxJit *jit)
{
	return (jit->runtime || jit->code.entries) && !jit->target->seen[MX_RUNTIME_HOTSPOT];
}

static void read_files(MxJit *jit, int64_t budget)
{
	int64_t now = mx_clock_now() - jit->target->round->origin;
	bool is_all = true;

	follow_perf_map(jit);
	for (guint i = 0; i < jit->tails->len && !jit->code.full; i++)
		is_all &= mx_jit_tail_read(jit->tails->pdata[i], budget);
	/* New code runs at once, while what it replaces is long dead: so err on the early side. */
	if (is_all)
		jit->code.untimed_at = now;
}

void mx_jit_poll(MxJit *jit)
{
	if (jit->awake && !jit->target->seen[MX_RUNTIME_HOTSPOT])
		read_files(jit, BYTES_PER_ROUND);
}

static void warn_of_losses(const MxJit *jit)
{
	MxTarget *target = jit->target;
	uint64_t damaged = 0;
	bool cut = jit->code.full;

	for (guint i = 0; i < jit->tails->len; i++) {
		const MxJitTail *tail = jit->tails->pdata[i];

		damaged += tail->parser.damaged;
		cut |= tail->parser.broken;
	}
	if (damaged)
		mx_target_warn(
			target,
			"damaged entries in a perf map or jitdump were passed over: %" PRIu64,
			damaged);
	if (cut)
		mx_target_warn(
			target,
			"a perf map or jitdump is damaged or too large, and was not read to its "
			"end: later code may have no name, or that of earlier code");
	if (jit->runtime && jit->sampled && !jit->code.entries &&
	    mx_jit_switch_should_warn(target->jit_switch, jit->runtime)) {
		g_autofree char *needed = mx_jit_runtime_describe(jit->runtime);

		mx_target_warn(target, "%s code has no names; for those, start it with %s",
			       jit->runtime->name, needed);
	}
}

void mx_jit_free(MxJit *jit)
{
	if (jit->awake) {
		if (!jit->target->seen[MX_RUNTIME_HOTSPOT]) {
			read_files(jit, MX_JIT_MAX_FILE_BYTES);
			warn_of_losses(jit);
		}
		if (jit->caused) {
			remove_file(jit, jit->files.tmp, jit->map_name);
			remove_leftovers(jit);
		}
		jit_code_clear(&jit->code);
		g_ptr_array_unref(jit->tails);
		mx_jit_filesystem_clear(&jit->files);
	}
	g_free(jit);
}
