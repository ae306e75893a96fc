/* The readers' samples, on their way to the recorder's thread. */
#pragma once

#include "collect/event/event.h"

/** An event that owns all that it points to. */
typedef struct {
	MxEvent event;
	MxSnapshot snapshot;
	char name[16];
	bool owns_stacks;
} MxHit;

/** A sample of @tid at @time, of which nothing is known yet. */
MxHit *mx_hit_new(pid_t pid, pid_t tid, int64_t time, int64_t weight);

/** Replaces the stacks of its snapshot, which are borrowed until then, with copies. */
void mx_hit_own_stacks(MxHit *hit);

void mx_hit_free(MxHit *hit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxHit, mx_hit_free)

typedef struct MxHits MxHits;

MxHits *mx_hits_new(void);
void mx_hits_free(MxHits *hits);

/** Takes @hit, on any thread. It is dropped, and counted as lost, if the recorder is far behind. */
void mx_hits_add(MxHits *hits, MxHit *hit);

/** Makes all that were added available to mx_hits_report(). */
void mx_hits_refresh(MxHits *hits);

/** Shows @handle those up to @horizon. Their stacks stay in place until they are reported. */
void mx_hits_peek(const MxHits *hits, int64_t horizon, MxEventFunc handle, void *context);

/** Reports those up to @horizon, in the order of time. */
void mx_hits_report(MxHits *hits, int64_t horizon, MxEventFunc handle, void *context);
