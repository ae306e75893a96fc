/*
 * A moment at which an experiment can be cut. The recorder forgets its ids then, so that later
 * records refer only to later definitions, to code that has not ended, and to what is noted here.
 */
#pragma once

#include <glib.h>

#include "common/format/records.h"

typedef struct {
	uint32_t last_ids[MX_RECORD_KINDS]; /* of stacks, frames, methods, scopes, code, threads */
	GList *stacks;                      /* the ids of those that may be used again */
	GHashTable *threads;                /* the ids of those that may get more records */
} MxCutProcess;

typedef struct {
	int64_t time;
	unsigned process_count;
	GHashTable *processes; /* by number: an MxCutProcess for each that may get more records */
} MxCutPoint;

/** Has no process yet. Free with mx_cut_point_free(). */
MxCutPoint *mx_cut_point_new(int64_t time, unsigned process_count);
void mx_cut_point_free(MxCutPoint *cut_point);
