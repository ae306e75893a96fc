#include "display/load/clocks.h"

#include "common/base/error.h"
#include "common/base/units.h"
#include "common/format/layout.h"
#include "common/format/manifest.h"
#include "common/format/packed.h"
#include "common/format/reader.h"

#define MAX_SHIFT (MX_SECOND * 86400 * MX_MAX_SHIFT_DAYS)

/* By the wall clock. */
typedef struct {
	int64_t start, end;
	guint index;
} Life;

static int64_t read_duration(const char *path, const MxManifest *manifest)
{
	g_autofree char *log = g_build_filename(path, MX_PATH_LOG, NULL);
	g_autoptr(MxReader) reader = mx_reader_new(manifest->schema);
	int64_t duration = mx_reader_last_time(reader, log);

	return MIN(duration, MAX_SHIFT);
}

static void add_life(GArray *lives, const char *path, guint index, MxAlignment alignment)
{
	g_autoptr(MxManifest) manifest = mx_manifest_read(path, NULL);

	if (!manifest || (alignment == MX_ALIGN_AUTO && manifest->rank < 0))
		return;

	int64_t start = CLAMP(manifest->realtime_ns, 0, INT64_MAX - MAX_SHIFT);
	Life life = { start, INT64_MAX, index };

	if (alignment == MX_ALIGN_AUTO)
		life.end = start + read_duration(path, manifest);
	g_array_append_val(lives, life);
}

/* The parts of a packed file are unpacked together, since each opening reads all of its index. */
static void add_lives(GArray *lives, const GPtrArray *paths, MxAlignment alignment)
{
	g_autoptr(MxUnpacked) last = NULL;

	for (guint i = 0; i < paths->len; i++) {
		const char *path = paths->pdata[i];
		MxUnpacked *next =
			mx_is_packed(path) ? mx_unpacked_outline(last, path, NULL) : NULL;

		add_life(lives, next ? next->directory : path, i, alignment);
		if (next) {
			mx_unpacked_free(last);
			last = next;
		}
	}
}

static int compare_starts(const void *a, const void *b)
{
	const Life *first = a, *second = b;

	return (first->start > second->start) - (first->start < second->start);
}

int64_t *mx_clocks_align(const GPtrArray *paths, MxAlignment alignment, GError **error)
{
	g_autofree int64_t *shifts = g_new0(int64_t, paths->len + 1);
	g_autoptr(GArray) lives = g_array_new(FALSE, FALSE, sizeof(Life));
	Life job = { .end = -1 };

	if (alignment != MX_ALIGN_OFF && paths->len > 1)
		add_lives(lives, paths, alignment);
	g_array_sort(lives, compare_starts);
	for (guint i = 0; i < lives->len; i++) {
		const Life *life = &g_array_index(lives, Life, i);

		if (life->start > job.end)
			job = *life;
		job.end = MAX(job.end, life->end);
		shifts[life->index] = life->start - job.start;
		if (shifts[life->index] > MAX_SHIFT) {
			mx_fail(error, MX_ERROR_USAGE,
				"%s started more than %d days after %s, so they can't be aligned",
				(char *)paths->pdata[life->index], MX_MAX_SHIFT_DAYS,
				(char *)paths->pdata[job.index]);
			return NULL;
		}
	}
	return g_steal_pointer(&shifts);
}
