#include "display/analysis/warmup/plateau.h"

/* Of a plateau, code that is not ready at its start may take this part, and so may rising code. */
#define TOLERANCE_PART 20
/* So little rising code is a trifle, which does not move the start. */
#define TRIFLE_PART 50
#define LEAST_TRIFLE (5 * MX_MILLISECOND)
#define MOST_TRIFLE (25 * MX_MILLISECOND)
/* A plateau needs this part of all Java time. */
#define MIN_PART 10
/* With this part below the top tier and as much compiling, the run ended before the JIT did. */
#define BACKLOG_PART 10

static MxJavaTimes sum_bins(const MxCourse *course, size_t first, size_t end)
{
	MxJavaTimes sum = { 0 };

	for (const MxCourseBin *bin = course->bins + first; bin < course->bins + end; bin++) {
		sum.java += bin->times.java;
		sum.rising += bin->times.rising;
		sum.staying += bin->times.staying;
		sum.regressed += bin->times.regressed;
		sum.compiling += bin->times.compiling;
	}
	return sum;
}

void mx_course_cut_slabs(MxCourse *course)
{
	int64_t total = sum_bins(course, 0, course->count).java, before = 0;

	for (MxCourseBin *bin = course->bins; total && bin < course->bins + course->count; bin++) {
		bin->slab = (uint8_t)MIN((__int128)before * MX_SLABS / total, MX_SLABS - 1);
		before += bin->times.java;
	}
}

/* The first bin of the slab that @bin is in. */
static size_t slab_start(const MxCourse *course, size_t bin)
{
	while (bin && bin < course->count && course->bins[bin - 1].slab == course->bins[bin].slab)
		bin--;
	return bin;
}

static unsigned slabs_before(const MxCourse *course, size_t bin)
{
	return bin < course->count ? course->bins[bin].slab : MX_SLABS;
}

static int64_t unready_in(const MxCourse *course, size_t bin, unsigned first_slab,
			  unsigned end_slab)
{
	int64_t sum = 0;

	for (unsigned slab = first_slab; slab < end_slab; slab++)
		sum += course->unready[slab * course->count + bin];
	return sum;
}

/* The first bin by which nearly all the code was there that runs from it to @end. */
static size_t find_ready(const MxCourse *course, size_t end)
{
	int64_t java = 0, unready = 0;
	size_t first = end;

	for (size_t bin = end; bin--;) {
		java += course->bins[bin].times.java;
		unready += unready_in(course, bin, 0, slabs_before(course, end));
		if (java && unready <= java / TOLERANCE_PART)
			first = bin;
	}
	return first;
}

static int64_t excess_of(const MxCourseBin *bin)
{
	return bin->times.rising - bin->times.java / TOLERANCE_PART;
}

/* From where its excess peaks, rising code keeps within its part however far one looks. */
static size_t find_start(const MxCourse *course, size_t end)
{
	size_t start = find_ready(course, end);
	int64_t share = sum_bins(course, start, end).java / TRIFLE_PART;
	int64_t trifle = CLAMP(share, LEAST_TRIFLE, MOST_TRIFLE), excess = 0, peak = 0;

	for (size_t bin = start; bin < end; bin++) {
		excess += excess_of(&course->bins[bin]);
		if (excess > peak + trifle || (excess > peak && peak && bin == start)) {
			peak = excess;
			start = bin + 1;
		}
	}
	return start;
}

/*
 * The bin in which the code after @end began to warm up, or else @end's. A plateau tolerates less
 * than two slabs of that, so what was ready before them is only code that it hardly used.
 */
static size_t find_onset(const MxCourse *course, size_t start, size_t end)
{
	while (course->bins[start].slab + 2 < course->bins[end - 1].slab)
		start++;

	int64_t all = 0, passed = 0, excess = 0, least = 0;
	size_t onset = start, trough = start;

	for (size_t bin = start; bin < course->count; bin++)
		all += unready_in(course, bin, slabs_before(course, end), MX_SLABS);
	for (; onset < course->count; onset++) {
		passed += unready_in(course, onset, slabs_before(course, end), MX_SLABS);
		if (passed > all / TOLERANCE_PART)
			break;
	}
	for (size_t bin = start; bin < MIN(onset, course->count); bin++) {
		excess += excess_of(&course->bins[bin]);
		if (excess <= least) {
			least = excess;
			trough = bin + 1;
		}
	}
	return onset < course->count ? trough : end;
}

static bool counts(const MxJavaTimes *times, int64_t total)
{
	return times->java >= MAX(MX_LEAST_PLATEAU, total / MIN_PART) &&
	       MIN(times->staying, times->compiling) < times->java / BACKLOG_PART;
}

/* Compilers that a full code cache has stopped have no backlog to get through. */
static size_t find_start_or_stop(const MxCourse *course, size_t end, int64_t total)
{
	size_t start = find_start(course, end);
	MxJavaTimes times = sum_bins(course, start, end);

	return counts(&times, total) || course->stop >= end ? start : MAX(start, course->stop);
}

static int64_t time_of_start(const MxCourse *course, size_t start)
{
	for (size_t bin = start; bin--;)
		if (course->bins[bin].last_change != MX_NEVER)
			return course->bins[bin].last_change;
	while (!course->bins[start].times.java)
		start++;
	return course->bins[start].first;
}

static int64_t time_of_onset(const MxCourse *course, size_t onset)
{
	for (size_t bin = onset; bin < course->count; bin++)
		if (course->bins[bin].first_change != MX_NEVER)
			return course->bins[bin].first_change;
	while (!course->bins[onset - 1].times.java)
		onset--;
	return course->bins[onset - 1].last;
}

MxPlateau mx_course_plateau(const MxCourse *course, size_t bin)
{
	int64_t total = sum_bins(course, 0, course->count).java;

	for (size_t end = slab_start(course, bin); end; end = slab_start(course, end - 1)) {
		size_t start = find_start_or_stop(course, end, total);
		MxJavaTimes times = sum_bins(course, start, end);

		if (!counts(&times, total))
			continue;

		size_t onset = end < course->count ? MIN(find_onset(course, start, end), end) : end;
		/* The start of what follows must not use up the tolerance of this one's. */
		size_t clean = slab_start(course, onset);

		if (clean > start)
			start = MIN(start, find_start_or_stop(course, clean, total));
		times = sum_bins(course, start, onset);
		if (counts(&times, total))
			return (MxPlateau){ time_of_start(course, start),
					    end < course->count ? time_of_onset(course, onset)
								: MX_NEVER,
					    start, !sum_bins(course, 0, start).java, times };
	}
	return (MxPlateau){ MX_NEVER, MX_NEVER, .first_bin = 0 };
}
