/* The keys of `group`. */
#pragma once

#include "display/analysis/group/level.h"

/* Properties of a sample's thread, time or CPU. */
extern const MxAspect mx_aspect_experiment;
extern const MxAspect mx_aspect_rank;
extern const MxAspect mx_aspect_host;
extern const MxAspect mx_aspect_process;
extern const MxAspect mx_aspect_whole_thread;
extern const MxAspect mx_aspect_cpu;
extern const MxAspect mx_aspect_second;
extern const MxAspect mx_aspect_period;
extern const MxAspect mx_aspect_gc_pause;

/* These go by the name that the thread had at the time, or without a sample by all its names. */
extern const MxAspect mx_aspect_thread;
extern const MxAspect mx_aspect_pool;

/** The value is the sample's label. */
extern const MxAspect mx_aspect_label;

/* Properties of the code that was running, as the current view mode shows it. */
extern const MxAspect mx_aspect_module;
extern const MxAspect mx_aspect_file;
extern const MxAspect mx_aspect_class;
extern const MxAspect mx_aspect_function;
extern const MxAspect mx_aspect_line;
extern const MxAspect mx_aspect_tier;

/** Ends in NULL. */
extern const MxAspect *const mx_aspects[];

/** For an aspect whose one field is its value. */
void mx_identify_by_value(const MxProfile *profile, int64_t value, int64_t *fields);

/** What the threads of a pool have in common with the one called @name. Free with g_free(). */
char *mx_thread_pool_name(const char *name);
