/* Spreads numbered jobs over the CPUs. The thread that made the crew is its worker 0. */
#pragma once

#include "common/base/error.h"

#define MX_MAX_CREW 16

typedef struct MxCrew MxCrew;

/** A @worker, which is below MX_MAX_CREW, does one @job at a time. */
typedef bool (*MxJobFunc)(size_t job, unsigned worker, void *context, GError **error);

MxCrew *mx_crew_new(size_t jobs, MxJobFunc run, void *context);

/** Sets the other workers going. There are none for one job, on one CPU, or if none can be made. */
void mx_crew_start(MxCrew *crew);

/** For a long job: fails once another has, or the crew is being freed. */
bool mx_crew_may_continue(const MxCrew *crew, GError **error);

/** Joins in until the first @jobs have been begun. */
void mx_crew_help(MxCrew *crew, size_t jobs);

/** Joins in, and waits for the others. Gives the first failure, after which no job was begun. */
bool mx_crew_finish(MxCrew *crew, GError **error);

/** Waits only for the jobs that have begun. */
void mx_crew_free(MxCrew *crew);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxCrew, mx_crew_free)
