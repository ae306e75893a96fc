/*
 * Walks the samples of a busy round ahead of time, on several threads. The recorder then takes the
 * events in their order as always, and walks only what the team could not.
 */
#pragma once

#include "collect/walk/walker.h"

#define MX_MAX_WALKERS 64

typedef struct {
	unsigned
		walkers; /* threads, with the recorder's own; 0 to go by the machine and the load */
	bool checks;     /* the recorder walks all the same, and compares */
} MxTeamSettings;

typedef struct MxTeam MxTeam;

/** NULL if one thread is to do it all. End with mx_team_finish(). */
MxTeam *mx_team_new(MxTeamSettings settings, unsigned cpus);

/** Whether it walks all samples sooner than one thread walks one in every @stride. */
bool mx_team_is_faster(const MxTeam *team, unsigned stride);

/** Takes a sample of this round. The stack of @snapshot must stay in place until it is walked. */
void mx_team_offer(MxTeam *team, MxTarget *target, const MxSnapshot *snapshot, int64_t time);

/** Walks what was offered, if that is worth it, and returns when it is done. */
void mx_team_work(MxTeam *team);

/** As mx_target_walk(), but with the frames that @team, which may be NULL, has found. */
void mx_team_walk(MxTeam *team, MxTarget *target, const MxSnapshot *snapshot,
		  MxRuntimeThread *notes, MxFrames *frames);

/** Forgets the samples of the round. */
void mx_team_end_round(MxTeam *team);

/** Notes in @log what it did, and frees @team. */
void mx_team_finish(MxTeam *team, MxLog *log);
