/* Follows the threads and processes of a recording through fork, exec and exit. */
#pragma once

#include "collect/recorder/ledger.h"

typedef struct {
	bool descendants;
	GRegex *only; /* if not NULL, only the descendants whose name it matches */
} MxFollow;

typedef struct {
	MxRecording *recording;
	MxLedger *ledger;
	MxFollow follow;
	pid_t root;
	bool awaits_exec;      /* the root is still mx's own fork */
	GHashTable *processes; /* by pid: those that run and are recorded */
	GHashTable *undecided; /* pids that have exec'd and whose program is not known yet */
} MxTree;

void mx_tree_init(MxTree *tree, MxRecording *recording, MxLedger *ledger, MxFollow follow,
		  pid_t root);

/** Stops following the processes that still run. */
void mx_tree_clear(MxTree *tree);

/** Enters the root as a process that is about to exec @command. */
void mx_tree_launch(MxTree *tree, char **command);

/** Takes an event about threads or mappings. */
void mx_tree_handle(MxTree *tree, const MxEvent *event);

/** The thread that @event is about, or NULL if it is not recorded. */
MxThread *mx_tree_thread(MxTree *tree, const MxEvent *event);

/** The image that @pid runs, or NULL if it is not recorded. */
MxProcess *mx_tree_process(const MxTree *tree, pid_t pid);
