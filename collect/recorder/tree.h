/* Follows the threads and processes of a recording through fork, exec and exit. */
#pragma once

#include "collect/recorder/accounting.h"

typedef struct {
	bool descendants;
	GRegex *only;   /* if not NULL, only the descendants whose name it matches */
	bool system;    /* all processes count as descendants */
	bool intrusive; /* and may be stopped and changed as those may */
} MxFollow;

typedef struct {
	MxRecording *recording;
	MxLedger *ledger;
	MxFollow follow;
	pid_t root;
	bool awaits_exec;      /* the root is still mx's own fork */
	GHashTable *processes; /* by pid: those that run and are recorded */
	GHashTable *undecided; /* pids that have exec'd and whose program is not known yet */
	GHashTable *family;    /* of the whole system, the pids that descend from the root */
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

/** Whether @pid is the root or descends from it. */
bool mx_tree_is_family(const MxTree *tree, pid_t pid);

/** Whether mx may stop or change @pid. */
bool mx_tree_may_disturb(const MxTree *tree, pid_t pid);

/** Ends the processes that the ledger has found gone, whose exits were lost. */
void mx_tree_sweep(MxTree *tree);

/** The image that @pid runs, or NULL if it is not recorded. */
MxProcess *mx_tree_process(const MxTree *tree, pid_t pid);
