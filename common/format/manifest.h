/* experiment.json and process.json. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/format/schema.h"

/** What the weights of some samples count. */
typedef struct {
	char *name;  /* the metric: "totalcpu" */
	char *title; /* "Total CPU Time" */
	char *unit;  /* "ns" */
} MxEventType;

/** Strings and vectors are owned. When read, none is NULL; when written, NULL is empty. */
typedef struct {
	int64_t version;
	char *recorder;
	char **command;
	char *directory;
	char **comments;

	char *host;
	char *kernel;
	char *architecture;
	char *cpu_model;
	int64_t cpus;
	int64_t usable_cpus; /* those that the program was allowed; 0 if not known */
	int64_t page_size;
	int64_t memory_bytes;
	int64_t rank; /* in a parallel job, or -1 */

	/* Time 0 of the experiment by CLOCK_MONOTONIC and by CLOCK_REALTIME. */
	int64_t monotonic_ns;
	int64_t realtime_ns;

	char *capture;
	int64_t interval_ns; /* 0 if the clock was not sampled */
	int64_t stack_bytes;
	int64_t period_ns; /* 0 if resources were not sampled */
	bool kernel_frames;
	bool attached;
	char *follow;
	char *archive;

	GArray *events;   /* MxEventType */
	MxSchema *schema; /* only when read */
} MxManifest;

/** An empty manifest of the current version. Free with mx_manifest_free(). */
MxManifest *mx_manifest_new(void);

/** Returns the number that the event's samples carry. */
unsigned mx_manifest_add_event(MxManifest *manifest, const char *name, const char *title,
			       const char *unit);

/** The experiment.json of any experiment, even a merged one. @directory may be packed. */
json_t *mx_manifest_load(const char *directory, GError **error);

/** Reads the manifest of the experiment at @directory, likewise, or says why that is not one. */
MxManifest *mx_manifest_read(const char *directory, GError **error);

GBytes *mx_manifest_to_json(const MxManifest *manifest);
void mx_manifest_free(MxManifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxManifest, mx_manifest_free)

/** Whether @directory's manifest says that it is an experiment, of whatever version. */
bool mx_is_experiment(const char *directory);

/** Whether @path ends in a name that ".er" can be added to, unlike "", ".", ".." and "/". */
bool mx_can_name_experiment(const char *path);

/** Whether a recorder holds its lock on the experiment at @directory. */
bool mx_is_being_recorded(const char *directory);

/** One process image. Ownership is as in MxManifest. */
typedef struct {
	int64_t pid;
	int64_t parent; /* the number of the image that forked or exec'd it, or 0 */
	int64_t start_ns;
	char *origin; /* "launch", "attach", "fork" or "exec" */
	char *name;
	char *executable;
	char **command;
} MxProcessInfo;

/** Fills @info, which is zeroed, from the process.json in @directory. */
bool mx_process_info_read(MxProcessInfo *info, const char *directory, GError **error);

GBytes *mx_process_info_to_json(const MxProcessInfo *info);
void mx_process_info_clear(MxProcessInfo *info);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxProcessInfo, mx_process_info_clear)
