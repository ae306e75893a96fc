/* The keys of `group`. */
#pragma once

#include "display/analysis/group/grouping.h"

/* Properties of a sample's thread, time or CPU. */
extern const MxGroupKey mx_group_by_experiment;
extern const MxGroupKey mx_group_by_rank;
extern const MxGroupKey mx_group_by_host;
extern const MxGroupKey mx_group_by_process;
extern const MxGroupKey mx_group_by_whole_thread;
extern const MxGroupKey mx_group_by_cpu;
extern const MxGroupKey mx_group_by_second;
extern const MxGroupKey mx_group_by_period;
extern const MxGroupKey mx_group_by_gc_pause;

/* These go by the name that the thread had at the time, or without a sample by all its names. */
extern const MxGroupKey mx_group_by_thread;
extern const MxGroupKey mx_group_by_pool;

/** The value is the sample's label. */
extern const MxGroupKey mx_group_by_label;

/* Properties of the code that was running, as the current view mode shows it. */
extern const MxGroupKey mx_group_by_module;
extern const MxGroupKey mx_group_by_file;
extern const MxGroupKey mx_group_by_class;
extern const MxGroupKey mx_group_by_function;
extern const MxGroupKey mx_group_by_line;
extern const MxGroupKey mx_group_by_tier;

/** Ends in NULL. */
extern const MxGroupKey *const mx_group_keys[];

/** What the threads of a pool have in common with the one called @name. Free with g_free(). */
char *mx_thread_pool_name(const char *name);

/** Whether the sides can share the groups of @key. An experiment is on only one side. */
bool mx_key_has_counterparts(const MxGroupKey *key, const MxAnalysis *analysis);
