/* How each curve is made from the recorded series. */
#pragma once

#include "display/analysis/platform/usage.h"

#define MX_MAX_TERMS 8

/** Quantities that are added up, each plus 1, and then zeros. */
typedef uint8_t MxTerms[MX_MAX_TERMS];

/** How the values of devices make the machine's. */
typedef enum {
	MX_COMBINE_SUM,
	MX_COMBINE_MEAN, /* weighted */
	MX_COMBINE_MOST,
} MxCombination;

/** Which devices count for the machine. */
typedef enum {
	MX_AMONG_OUTERMOST, /* not those whose traffic others count too, nor loopback */
	MX_AMONG_ALL,
	MX_AMONG_LOOPBACK,
	MX_AMONG_USABLE,
} MxAmong;

typedef enum {
	MX_CEILING_NONE, /* but 100 for a percentage */
	MX_CEILING_CPUS,
	MX_CEILING_MEMORY,
	MX_CEILING_SWAP,
	MX_CEILING_CGROUP_CPU,
	MX_CEILING_CGROUP_MEMORY,
} MxCeiling;

/** A value is @terms over @per. Without @per, counters are by the second and gauges are levels. */
typedef struct {
	const char *name, *title;
	const char *heading; /* among devices: NULL if they lack it, "" if only programs get it */
	MxDimension dimension;
	MxTerms terms, per;
	MxCombination combination;
	MxAmong among;
	MxCeiling ceiling;
	const char *instance; /* of a series of the machine; NULL is "" */
	bool is_headline;
	bool is_of_link; /* each term apart, over the link's speed */
} MxCurveDefinition;

typedef struct {
	const char *resource;
	MxDeviceKind kind;
	bool only_devices;                    /* the machine has these curves from elsewhere */
	const MxCurveDefinition *definitions; /* end in one without a name */
} MxCurveGroup;

/** Ends in one without a resource. */
extern const MxCurveGroup mx_curve_groups[];

const MxCurveDefinition *mx_curve_definition(const MxCurve *curve);
