#include "collect/limit/limit.h"

#include <fts.h>
#include <sys/stat.h>

#include "collect/limit/trim.h"
#include "collect/system/clock.h"
#include "common/base/error.h"
#include "common/base/units.h"
#include "common/format/layout.h"

/* Of the limit, the archive has this part, and what others write unseen that one. */
#define ARCHIVE_PART 3
#define MARGIN_PART 32
#define CUT_POINTS_IN_ROOM 8
/* To see those writes, it is measured this often, but for at most this part of the time. */
#define MEASURE_INTERVAL (10 * MX_SECOND)
#define MEASURE_SHARE 100
/* A process's directories and files, which are written only at a settlement. */
#define PROCESS_BYTES (8 * MX_BLOCK_BYTES)

typedef struct {
	MxSizeLimit *limit;
	MxCutPoint *cut_point;
	int64_t written; /* before it */
} Cut;

struct MxSizeLimit {
	MxWriter *writer;
	char *directory;
	int64_t room; /* for all but the archive */
	MxArchiveQuota quota;
	_Atomic int64_t written;
	int64_t written_at_cut_point, asked_at_cut_point;
	unsigned processes_at_cut_point;

	/* The writer's thread has these to itself. */
	int64_t used, largest_file;
	int64_t archived_code;
	int64_t next_measure;
	GQueue cuts;
	MxDroppedRecord dropped;
};

static void free_cut(void *cut)
{
	mx_cut_point_free(((Cut *)cut)->cut_point);
	g_free(cut);
}

static void measure(MxSizeLimit *limit)
{
	FTS *tree = fts_open((char *[]){ limit->directory, NULL },
			     FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
	int64_t start = mx_clock_now(), used = mx_clock_used();

	limit->used = limit->largest_file = limit->archived_code = 0;
	for (const FTSENT *entry; tree && (entry = fts_read(tree));) {
		if (entry->fts_info != FTS_F && entry->fts_info != FTS_D)
			continue;

		int64_t size = mx_in_blocks(entry->fts_statp->st_size ?: 1);

		if (entry->fts_level == 2 &&
		    !strcmp(entry->fts_parent->fts_name, MX_PATH_ARCHIVE)) {
			if (g_str_has_prefix(entry->fts_name, MX_PREFIX_CODE))
				limit->archived_code += size;
			continue;
		}
		limit->used += size;
		limit->largest_file = MAX(limit->largest_file, size);
	}
	if (tree)
		fts_close(tree);
	limit->next_measure = MAX(start + MEASURE_INTERVAL, mx_clock_next_due(used, MEASURE_SHARE));
}

/* A file is trimmed by way of a draft. */
static bool fits(const MxSizeLimit *limit, int64_t more)
{
	return limit->used + limit->largest_file + 2 * more <= limit->room;
}

/* Dropping half at a time copies each byte about once. */
static bool drop_oldest(MxSizeLimit *limit, GError **error)
{
	Cut *cut = g_queue_pop_head(&limit->cuts);

	while (limit->cuts.length > 1 && limit->written - cut->written > limit->used * 2 / 3) {
		free_cut(cut);
		cut = g_queue_pop_head(&limit->cuts);
	}

	int64_t code = limit->archived_code;
	bool trimmed = mx_trim(limit->directory, cut->cut_point, &limit->dropped, error);

	free_cut(cut);
	measure(limit);
	limit->quota.left += code - limit->archived_code;
	return trimmed;
}

static bool make_room(MxSizeLimit *limit, int64_t more, GError **error)
{
	if (fits(limit, more) && mx_clock_now() < limit->next_measure)
		return true;
	measure(limit);
	/* What has only just room would be measured again and again. */
	if (!fits(limit, more + limit->room / MARGIN_PART) && limit->cuts.length > 1 &&
	    !drop_oldest(limit, error))
		return false;
	while (!fits(limit, more) && limit->cuts.length)
		if (!drop_oldest(limit, error))
			return false;
	return fits(limit, more) || mx_fail(error, MX_ERROR_USAGE,
					    "the size limit is too small even for the newest data");
}

static bool admit(const char *path, size_t more, void *context, GError **error)
{
	MxSizeLimit *limit = context;
	g_autofree char *whole = g_build_filename(limit->directory, path, NULL);
	struct stat status;

	if (g_str_has_prefix(path, MX_PATH_ARCHIVE "/"))
		return true;
	/* A new file may need new directories. */
	if (!make_room(limit, mx_in_blocks((int64_t)more) + 2 * MX_BLOCK_BYTES, error))
		return false;

	bool is_new = stat(whole, &status) < 0;
	int64_t old = is_new ? 0 : status.st_size, new = mx_in_blocks(old + (int64_t)more);
	int64_t growth = new - mx_in_blocks(old) + is_new *MX_BLOCK_BYTES;

	limit->used += growth;
	limit->written += is_new ? new : (int64_t)more;
	limit->largest_file = MAX(limit->largest_file, new);
	return true;
}

MxSizeLimit *mx_size_limit_new(MxWriter *writer, const char *directory, int64_t size, bool archives)
{
	MxSizeLimit *limit = g_new0(MxSizeLimit, 1);

	limit->writer = writer;
	limit->directory = g_strdup(directory);
	limit->quota.left = archives ? size / ARCHIVE_PART : 0;
	limit->room = size - limit->quota.left - size / MARGIN_PART;
	limit->dropped.limit = size;
	measure(limit);
	mx_writer_set_gate(writer, admit, limit);
	return limit;
}

MxArchiveQuota *mx_size_limit_quota(MxSizeLimit *limit)
{
	return &limit->quota;
}

static void add_cut(void *data)
{
	Cut *cut = data;

	cut->written = cut->limit->written;
	g_queue_push_tail(&cut->limit->cuts, cut);
}

/* While the writer is held up, what piles up for it needs places to be cut at too. */
bool mx_size_limit_wants_cut_point(const MxSizeLimit *limit, unsigned processes)
{
	MxWriterProgress progress = mx_writer_progress(limit->writer);
	int64_t waiting = progress.asked - MAX(progress.done, limit->asked_at_cut_point);
	int64_t coming = (int64_t)(processes - limit->processes_at_cut_point) * PROCESS_BYTES;

	return MAX(limit->written - limit->written_at_cut_point, MAX(waiting, coming)) >=
	       limit->room / CUT_POINTS_IN_ROOM;
}

void mx_size_limit_add_cut_point(MxSizeLimit *limit, MxCutPoint *cut_point, unsigned processes)
{
	Cut cut = { .limit = limit, .cut_point = cut_point };

	limit->processes_at_cut_point = processes;
	limit->written_at_cut_point = limit->written;
	limit->asked_at_cut_point = mx_writer_progress(limit->writer).asked;
	mx_writer_call(limit->writer, add_cut, g_memdup2(&cut, sizeof(cut)));
}

void mx_size_limit_finish(MxSizeLimit *limit, GPtrArray *warnings)
{
	if (limit->dropped.time)
		g_ptr_array_add(
			warnings,
			g_strdup_printf("to stay below the size limit, mx dropped the first "
					"%.3f s of the recording",
					mx_seconds(limit->dropped.time)));
	g_queue_clear_full(&limit->cuts, free_cut);
	g_free(limit->directory);
	g_free(limit);
}
