/*
 * Finds the stretches of a JVM's run in which the code that did the work was all there. Only the
 * time in Java code and what it calls outside the JVM votes: not that of the collectors, the
 * compilers or the rest of the VM.
 */
#pragma once

#include "common/base/units.h"
#include "display/model/recorded.h"

/** The Java time is cut into so many equal slabs, at whose ends a plateau may end. */
#define MX_SLABS 32
/** The Java time that a plateau needs. */
#define MX_LEAST_PLATEAU (100 * MX_MILLISECOND)

/** A stretch of time. Amounts are CPU time. */
typedef struct {
	int64_t java;
	int64_t rising, staying; /* parts of that, as MxStanding has them */
	int64_t regressed;       /* the part that suffers from a trap for good */
	int64_t compiling;
} MxJavaTimes;

typedef struct {
	MxJavaTimes times;
	int64_t first, last; /* the times of its Java samples, if it has any */
	int64_t last_change; /* the latest moment in it at which code rose or was ready; or MX_NEVER
			      */
	int64_t first_change;
	uint8_t slab;
} MxCourseBin;

/** The course of one JVM's warming up. */
typedef struct {
	size_t count;
	MxCourseBin *bins;
	size_t stop; /* the first bin after the code cache was full, or @count */
	/** For each slab and bin: the Java time of that slab whose code was last unready in that
	 * bin. */
	int64_t *unready;
} MxCourse;

/** Gives each bin its slab, once they have their times. */
void mx_course_cut_slabs(MxCourse *course);

typedef struct {
	int64_t start; /* MX_NEVER if there is none */
	int64_t end;   /* when other code began to warm up, or MX_NEVER */
	size_t first_bin;
	bool is_from_start; /* no Java code ran before it */
	MxJavaTimes times;
} MxPlateau;

/** The last plateau that ends before @bin and is long enough to count. */
MxPlateau mx_course_plateau(const MxCourse *course, size_t bin);
