/* The events and labels of waiting time. */
#pragma once

#include <stdint.h>

typedef enum {
	MX_WAIT_LOCK,
	MX_WAIT_IO,
	MX_WAIT_SLEEP,
	MX_WAIT_CPU, /* runnable but not running */
	MX_WAIT_OTHER,
	MX_WAIT_CAUSES,
} MxWaitCause;

static const struct {
	const char *name, *title;
} mx_wait_events[MX_WAIT_CAUSES] = {
	[MX_WAIT_LOCK] = { "waitlock", "Lock Wait Time" },
	[MX_WAIT_IO] = { "waitio", "I/O Wait Time" },
	[MX_WAIT_SLEEP] = { "waitsleep", "Sleep Time" },
	[MX_WAIT_CPU] = { "waitcpu", "CPU Wait Time" },
	[MX_WAIT_OTHER] = { "waitother", "Other Wait Time" },
};

/* The labels of waits for a runtime's locks. */
#define MX_LABEL_JAVA_MONITOR "Java monitor"
#define MX_LABEL_JAVA_WAIT "Java wait"
#define MX_LABEL_JAVA_PARK "Java park"
#define MX_LABEL_GIL "GIL"
