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
	MxAccounting *accounting;
	MxFollow follow;
	pid_t root;
	bool awaits_exec;      /* the root is still mx's own fork */
	GHashTable *processes; /* by pid: those that run and are recorded */
	GHashTable *undecided; /* pids that have exec'd and whose program is not known yet */
	GHashTable *family;    /* of the whole system, the pids that descend from the root */
} MxProcessTree;

void mx_tree_init(MxProcessTree *tree, MxRecording *recording, MxAccounting *accounting,
		  MxFollow follow, pid_t root);

/** Stops following the processes that still run. */
void mx_tree_clear(MxProcessTree *tree);

/** Enters the root as a process that is about to exec @command. */
void mx_tree_launch(MxProcessTree *tree, char **command);

/** Takes an event about threads or mappings. */
void mx_tree_handle(MxProcessTree *tree, const MxEvent *event);

/** The thread that @event is about, or NULL if it is not recorded. */
MxLiveThread *mx_tree_thread(MxProcessTree *tree, const MxEvent *event);

/** Whether @pid is the root or descends from it. */
bool mx_tree_is_family(const MxProcessTree *tree, pid_t pid);

/** Whether mx may stop or change @pid. */
bool mx_tree_may_disturb(const MxProcessTree *tree, pid_t pid);

/** Ends the processes that the accounting has found gone, whose exits were lost. */
void mx_tree_sweep(MxProcessTree *tree);

/** The image that @pid runs, or NULL if it is not recorded. */
MxLiveProcess *mx_tree_process(const MxProcessTree *tree, pid_t pid);
