#include "collect/walk/hotspot/inlining_log.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/base/file.h"

#define BATCH_BYTES (256 << 10)
#define MAX_COMPILERS 4096
#define MAX_PATH_BYTES 1024
#define POSITION_BYTES 16
#define C2_TIER '4'

struct MxInliningLog {
	char *path; /* NULL once the JVM has it open */
	int fd;
	off_t offset;
	GHashTable *compilers;
	char batch[BATCH_BYTES];
};

typedef struct {
	uint64_t compile_id;       /* 0 if it is not C2's */
	size_t indent;             /* of a call in the method itself; 0 before the first */
	char path[MAX_PATH_BYTES]; /* of the last call */
} Compiler;

GHashTable *mx_inlining_compilers_new(void)
{
	return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

/* " 653 % !   4       a.B::c @ 248 (6791 bytes)". Without tiers there is only C2, and no digit. */
static void take_compilation(Compiler *compiler, const char *text)
{
	char *rest;
	uint64_t id = strtoull(text, &rest, 10);

	rest += strspn(rest, " %s!bn");
	*compiler = (Compiler){ *rest == C2_TIER || !g_ascii_isdigit(*rest) ? id : 0, 0, "" };
}

static bool is_success(const char *reason)
{
	static const char *const words[] = { "inline", "accessor", "(intrinsic", "force inline",
					     "late inline" };

	for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
		if (g_str_has_prefix(reason, words[i]))
			return true;
	return false;
}

/* Makes the path that of a call at @position, below @depth others. False if those are not known. */
static bool move_path(char *path, size_t depth, unsigned position)
{
	char *end = path;

	for (size_t i = 0; i < depth; i++) {
		if (!*end)
			return false;
		end = strchrnul(end + 1, ',');
	}
	if (end - path > MAX_PATH_BYTES - POSITION_BYTES)
		return false;
	g_snprintf(end, POSITION_BYTES, "%s%u", depth ? "," : "", position);
	return true;
}

/* "   !m     @ 12   a.B::c (83 bytes)   too big", indented by two for each level. */
static bool take_call(Compiler *compiler, char *text, char *at, MxRefusalRecord *refusal)
{
	static const char failure[] = "failed to inline: ";
	size_t indent = at - text;
	unsigned position = strtoul(at + 1, &at, 10);
	char *callee = at + strspn(at, " "), *size = strstr(callee, " (");
	char *reason = size ? strchr(size, ')') : NULL;

	compiler->indent = compiler->indent ?: indent;
	if (!compiler->compile_id || !reason || indent < compiler->indent ||
	    !move_path(compiler->path, (indent - compiler->indent) / 2, position))
		return false;
	*size = '\0';
	reason = g_strstrip(reason + 1);
	if (!*reason || is_success(reason))
		return false;
	reason += g_str_has_prefix(reason, failure) ? strlen(failure) : 0;
	*refusal = (MxRefusalRecord){ 0, compiler->compile_id, compiler->path, callee, reason };
	return true;
}

bool mx_inlining_parse(GHashTable *compilers, char *line, MxRefusalRecord *refusal)
{
	char *text = *line == '[' ? strchr(line, ']') : NULL;

	if (!text++)
		return false;

	void *tid = GSIZE_TO_POINTER(strtoull(line + 1, NULL, 10));
	Compiler *compiler = g_hash_table_lookup(compilers, tid);
	char *first = text + strspn(text, " s!m");

	if (*first == '@')
		return compiler && take_call(compiler, text, first, refusal);
	/* Any thread tells of code that is given up, after its size. */
	if (!g_ascii_isdigit(*first) || !g_str_has_suffix(text, " bytes)"))
		return false;
	if (!compiler && g_hash_table_size(compilers) == MAX_COMPILERS)
		g_hash_table_remove_all(compilers);
	if (!compiler)
		g_hash_table_insert(compilers, tid, compiler = g_new0(Compiler, 1));
	take_compilation(compiler, first);
	return false;
}

MxInliningLog *mx_inlining_log_new(GError **error)
{
	char *path;
	mx_autofd int fd = g_file_open_tmp("mx-inlining-XXXXXX", &path, error);

	if (fd < 0)
		return NULL;

	MxInliningLog *log = g_new0(MxInliningLog, 1);

	log->path = path;
	log->fd = -1;
	log->compilers = mx_inlining_compilers_new();
	return log;
}

char *mx_inlining_log_option(const MxInliningLog *log)
{
	return g_strdup_printf(
		"-Xlog:jit+compilation=debug,jit+inlining=debug:file=\"%s\":tid:filecount=0",
		log->path);
}

static void remove_file(MxInliningLog *log)
{
	if (log->path)
		unlink(log->path);
	g_clear_pointer(&log->path, g_free);
}

void mx_inlining_log_read(MxInliningLog *log, MxStream *events, int64_t time)
{
	if (log->fd < 0 && log->path)
		log->fd = open(log->path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);

	ssize_t size = pread(log->fd, log->batch, BATCH_BYTES, log->offset);
	char *at = log->batch;

	if (size <= 0)
		return;
	remove_file(log);
	for (char *end; (end = memchr(at, '\n', log->batch + size - at)); at = end + 1) {
		MxRefusalRecord refusal;

		*end = '\0';
		if (!mx_inlining_parse(log->compilers, at, &refusal))
			continue;
		refusal.time = time;
		mx_stream_append(events, MX_RECORD_REFUSAL, &refusal);
	}

	off_t read_before = log->offset / BATCH_BYTES;

	log->offset += at == log->batch && size == BATCH_BYTES ? size : at - log->batch;
	if (log->offset / BATCH_BYTES > read_before)
		fallocate(log->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, log->offset);
}

void mx_inlining_log_free(MxInliningLog *log)
{
	if (!log)
		return;
	remove_file(log);
	mx_close(&log->fd);
	g_hash_table_unref(log->compilers);
	g_free(log);
}
