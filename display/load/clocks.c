#include "display/load/clocks.h"

#include "common/base/error.h"
#include "common/base/units.h"
#include "common/format/layout.h"
#include "common/format/reader.h"

#define MAX_SHIFT (MX_SECOND * 86400 * MX_MAX_SHIFT_DAYS)

/* By the wall clock. */
typedef struct {
	int64_t start, end;
	const MxExperiment *experiment;
} Lifetime;

static int64_t read_duration(const MxExperiment *experiment)
{
	g_autofree char *log = g_build_filename(experiment->directory, MX_PATH_LOG, NULL);
	g_autoptr(MxReader) reader = mx_reader_new(experiment->manifest->schema);
	int64_t duration = mx_reader_last_time(reader, log);

	return MIN(duration, MAX_SHIFT);
}

static void add_lifetime(GArray *lifetimes, const MxExperiment *experiment, MxAlignment alignment)
{
	int64_t start = CLAMP(experiment->manifest->realtime_ns, 0, INT64_MAX - MAX_SHIFT);
	Lifetime lifetime = { start, INT64_MAX, experiment };

	if (alignment == MX_ALIGN_AUTO && experiment->manifest->rank < 0)
		return;
	if (alignment == MX_ALIGN_AUTO)
		lifetime.end = start + read_duration(experiment);
	g_array_append_val(lifetimes, lifetime);
}

bool mx_clocks_align(const GPtrArray *experiments, MxAlignment alignment, GError **error)
{
	g_autoptr(GArray) lifetimes = g_array_new(FALSE, FALSE, sizeof(Lifetime));
	Lifetime job = { 0 };

	if (alignment == MX_ALIGN_OFF || experiments->len < 2)
		return true;
	for (guint i = 0; i < experiments->len; i++)
		add_lifetime(lifetimes, experiments->pdata[i], alignment);
	mx_times_sort(lifetimes);
	for (guint i = 0; i < lifetimes->len; i++) {
		const Lifetime *each = &g_array_index(lifetimes, Lifetime, i);

		if (!i || each->start > job.end)
			job = *each;
		job.end = MAX(job.end, each->end);
		if (each->start - job.start > MAX_SHIFT)
			return mx_fail(
				error, MX_ERROR_USAGE,
				"%s started more than %d days after %s, so they can't be aligned",
				each->experiment->path, MX_MAX_SHIFT_DAYS, job.experiment->path);
		each->experiment->manifest->schema->shift = each->start - job.start;
	}
	return true;
}
