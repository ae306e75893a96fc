/*
 * How much of a machine was in use: an experiment's platform recording as curves of rates, levels
 * and ratios. Values are in base units. NAN is a gap or what the machine lacks, and is never 0.
 * Nothing is kept but one block of the recording, and calls on one MxUsage must not overlap.
 */
#pragma once

#include "common/format/platform.h"
#include "display/analysis/number.h"
#include "display/query/analysis.h"

/** What has curves of its own, beside those of the whole machine. */
typedef enum {
	MX_DEVICE_NONE,
	MX_DEVICE_CPU,
	MX_DEVICE_NODE,
	MX_DEVICE_DISK,
	MX_DEVICE_INTERFACE,
	MX_DEVICE_SOCKET,
	MX_DEVICE_KINDS
} MxDeviceKind;

typedef struct {
	const char *name;     /* "disk.read"; docs/reference/platform.md lists them */
	const char *title;    /* "Disk reads" */
	const char *resource; /* "cpu", "memory", "disk", "network", "cgroup" or "hardware" */
	MxDimension dimension;
	MxDeviceKind kind;
	const char *device;      /* "3", "nvme0n1" or "eth0", in any bytes; NULL for the machine */
	double ceiling;          /* the most that it can be, or 0 if that is not known */
	bool is_headline;        /* one of the few that give a first picture */
	const char *unavailable; /* why it has no values, or NULL */
} MxCurve;

typedef struct {
	const MxExperiment *experiment;
	const MxPlatform *platform; /* with the topology, and the first and last time */
	int64_t interval;           /* between readings; at least 1 */
	/** MxCurve. The machine's come first, and are the same in every experiment. */
	GPtrArray *curves;
	size_t machine_curves;
	/** The names of each kind, in their natural order. */
	GPtrArray *devices[MX_DEVICE_KINDS];
} MxUsage;

bool mx_experiment_has_usage(const MxExperiment *experiment);

/** Whether any experiment of @profile has a platform recording. */
bool mx_usage_is_recorded(const MxProfile *profile);

/** Whether every experiment of @profile, and at least one, has platform data and no program. */
bool mx_has_only_platform(const MxProfile *profile);

/** Opened when first asked for, and owned by @analysis. The error says how to record one. */
MxUsage *mx_usage_of(MxAnalysis *analysis, const MxExperiment *experiment, GError **error);

/** Whether damage has been met, and warned of, in what was read so far. */
bool mx_usage_saw_damage(MxAnalysis *analysis);

/** NULL if there is none. @device is NULL for the machine. */
const MxCurve *mx_usage_find(const MxUsage *usage, const char *name, const char *device);

/** The part of a row of the recording that lies in one window. */
typedef struct {
	int64_t start, end; /* the end is not included */
	int64_t row_length;
	size_t window;
	bool is_brief; /* under half an interval: the kernel's ticks are too coarse for it */
	/** For each curve. A mean is weighted by seconds, or by a ratio's denominator. */
	const double *values, *weights;
} MxUsageStep;

typedef void (*MxUsageFunc)(const MxUsageStep *step, void *context);

/**
 * Gives @visit the steps of @curves (MxCurve) in @windows (MxWindow, in order). A counter is taken
 * to have risen evenly within a row. Damage becomes a gap and a warning. Fails only if interrupted.
 */
bool mx_usage_scan(MxUsage *usage, const GPtrArray *curves, const GArray *windows,
		   MxUsageFunc visit, void *context, GError **error);
