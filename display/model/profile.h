/* What was recorded in all the experiments that are open. It owns everything that it points to. */
#pragma once

#include "common/format/manifest.h"
#include "common/format/packed.h"
#include "common/format/platform.h"
#include "display/model/catalog.h"
#include "display/model/recorded.h"

#define MX_MAX_RECORDED_EVENTS 32
/** With `wait` and `wall`, which are sums of others and have no samples of their own. */
#define MX_MAX_EVENTS (MX_MAX_RECORDED_EVENTS + 2)

/** For each event, the weights of all samples add up to at most INT64_MAX. */
typedef struct {
	int64_t time; /* not negative */
	int64_t weight;
	uint32_t stack;
	uint32_t subject; /* the method that a JIT compiler was working on, or 0 */
	uint32_t label;   /* the lock, file or other object, or 0; equal texts are one label */
	int16_t cpu;      /* -1 if not known */
	uint8_t event;    /* an index into the profile's events */
	bool gil;         /* the thread held Python's global interpreter lock */
} MxSample;

/** From @time a thread is in @state, which is not the one before. */
typedef struct {
	int64_t time;   /* not negative */
	uint32_t waker; /* the TID of the thread that has woken or made it, or 0 */
	uint8_t state;  /* MxThreadState */
} MxSwitch;

/** A request or an iteration that the program has timed. */
typedef struct {
	int64_t end, start;
	uint32_t name; /* an index into the profile's */
	/** What its thread did meanwhile is not its own: it is a task's, or its thread is unknown.
	 */
	bool is_detached;
} MxSpan;

typedef struct MxProcess MxProcess;
/* These are what display/load keeps for reading samples later. */
typedef struct MxLoader MxLoader;
typedef struct MxSampleStream MxSampleStream;

typedef struct {
	uint32_t number; /* EXPID */
	uint32_t group;  /* from 1; a group's experiments have consecutive numbers */
	char *path;
	const char *directory; /* where its files are: @path, or else that of @unpacked */
	MxUnpacked *unpacked;  /* or NULL */
	MxManifest *manifest;
	MxPlatform *platform;     /* NULL until mx_experiment_platform() */
	MxLoader *loader;         /* NULL while it has only its manifest */
	const MxProcess *founder; /* its first process, or NULL */
	uint32_t process_count;
	uint32_t thread_count;
	uint64_t sample_count; /* with the switches and damaged samples of chunks that are unread */
	uint64_t samples_read;
	uint64_t lost_samples;
	bool has_spans;    /* it has a stream of them */
	bool has_waits;    /* it was recorded with -w on */
	bool has_wakeups;  /* and the kernel told which thread woke which */
	int32_t cpu_count; /* of the host, and above the CPU of every sample read */

	int64_t duration; /* no sample is later */
	GArray *periods;  /* int64_t: when each but the first starts, in order */
	GArray *marks;    /* MxMarkRecord, in order */
	GArray *states;   /* MxStateRecord, in order */
	GArray *phases;   /* int64_t, as @periods; NULL until mx_phases_find() */
	bool finished;
	MxEndRecord end; /* if @finished */

	GPtrArray *notes;    /* text from the recorder */
	GPtrArray *warnings; /* text: what may be missing from the numbers */
	GPtrArray *damage;   /* text: what was recorded and can no longer be read */
	guint stated_warnings, stated_damage; /* how many the user has been told; scans add more */
} MxExperiment;

struct MxProcess {
	uint32_t index;  /* in the profile */
	uint32_t number; /* in its experiment */
	const MxExperiment *experiment;
	MxProcessInfo info;
	uint64_t peak_resident_bytes;
	bool is_jvm;
	bool is_python;
	GArray *gc_pauses;   /* MxPauseRecord, in order */
	GArray *safepoints;  /* likewise: the others */
	GArray *jit;         /* MxJitRecord, in order */
	GArray *refusals;    /* MxRefusalRecord, in order of compilation; or NULL */
	GHashTable *options; /* a JVM's: their values as text, by name; or NULL */
	GArray *usage;       /* MxUsageRecord, in order */
	GArray *heap;        /* MxHeapRecord, in order */
	GArray *sizes;       /* MxSizesRecord, each with its thread's index in the profile */
};

typedef struct {
	uint32_t index;  /* in the profile */
	uint32_t number; /* THRID */
	const MxProcess *process;
	int64_t tid;
	int64_t start;
	int64_t end;      /* INT64_MAX if it was not seen to end */
	const char *name; /* with @names, a list of the first few */
	GArray *names;    /* MxThreadName, in order; NULL if it had only one */
	const char *group;
	const char *parent_group;
	GArray *spans;          /* MxSpan, in order; or NULL. display/query/spans.h reads them */
	MxSampleStream *stream; /* or NULL; display/query/scan.h reads it */
} MxThread;

typedef struct {
	GPtrArray *experiments; /* MxExperiment */
	GPtrArray *processes;   /* MxProcess, by experiment and number */
	GPtrArray *threads;     /* MxThread, likewise */
	GPtrArray *events;      /* MxEventType, one for each name */
	uint32_t group_count;   /* one for each experiment or .erg file that the user named */
	GPtrArray *span_names;  /* NULL until the spans have been read */
	GPtrArray *group_names; /* as the user gave them; that of group N is at N - 1 */
	int64_t totals[MX_MAX_EVENTS]; /* of the samples read */
	uint64_t sums[MX_MAX_EVENTS];  /* for each event, a bit for each other that includes it */
	uint64_t sample_count;         /* the sum of the experiments' */
	bool lacks_clock; /* it has other events, but all with -p off; set by the analysis */
	MxRecorded *recorded;
	MxCatalog *catalog;
	GStringChunk *strings;

	GPtrArray *loaders; /* the experiments', or NULL */
	size_t cached_samples;
	uint64_t decoded_records; /* in threads' streams; those that were decoded again count again
				   */
	/** If set, is called often while @experiment is being read, and then with NULL. */
	void (*show_progress)(const MxExperiment *experiment, void *context);
	void *progress_context;
} MxProfile;

MxProfile *mx_profile_new(void);

/** One that stays without experiments. It has CPU time, so that metrics can be chosen. */
MxProfile *mx_profile_new_blank(void);

/** Starts the group that the experiments added from now on belong to. */
void mx_profile_add_group(MxProfile *profile, const char *name);

/** Adds an experiment without data to the last group, and takes @manifest. */
MxExperiment *mx_profile_add_experiment(MxProfile *profile, const char *path, MxManifest *manifest);

static inline void mx_profile_show_progress(const MxProfile *profile,
					    const MxExperiment *experiment)
{
	if (profile->show_progress)
		profile->show_progress(experiment, profile->progress_context);
}

/** The duration of the longest experiment. */
int64_t mx_profile_duration(const MxProfile *profile);

/** The first event called @name, or MX_MAX_EVENTS. */
unsigned mx_profile_find_event(const MxProfile *profile, const char *name);

/** Whether @sample counts for @event, as its own or as a part of a sum. */
static inline bool mx_event_includes(const MxProfile *profile, unsigned event,
				     const MxSample *sample)
{
	return sample->event == event || profile->sums[sample->event] >> event & 1;
}

/** The event that is CPU time, or MX_MAX_EVENTS. */
unsigned mx_profile_cpu_event(const MxProfile *profile);

/** The platform data, which belongs to @experiment and is on its time axis. Fails if it has none.
 */
const MxPlatform *mx_experiment_platform(MxExperiment *experiment, GError **error);

/** The number, from 1, of the period of @experiment that holds @time. */
uint32_t mx_experiment_period(const MxExperiment *experiment, int64_t time);

/** The value of the JVM's option @name, or NULL if it was not recorded. */
const char *mx_process_option(const MxProcess *process, const char *name);

/** The same for a number or a switch, with the value to use if it was not. */
int64_t mx_process_option_number(const MxProcess *process, const char *name, int64_t usual);

/** The number, from 1, of the GC pause of @process whose operation holds @time, or 0. */
uint32_t mx_process_gc_pause(const MxProcess *process, int64_t time);

/* These are for arrays whose elements start with a time, as records do. */

/** Equal times keep their order. */
void mx_times_sort(GArray *array);

/** How many elements of the sorted @array are not after @time. */
uint32_t mx_times_count_until(const GArray *array, int64_t time);

/** Whether the weights of @event are nanoseconds. */
bool mx_event_is_time(const MxEventType *event);

void mx_profile_free(MxProfile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxProfile, mx_profile_free)
