/* Finds the functions that --count names, each file once. */
#pragma once

#include "collect/probe/calls/pattern.h"
#include "collect/recorder/thread.h"

/** Each makes every counted call and every new thread a little slower. */
#define MX_MAX_SITES 256

/** The entry of one function. */
typedef struct {
	unsigned number; /* its index among all */
	uint64_t offset; /* in its file */
	GArray *fds;     /* int: the events that count it, which are not its to close */

	/* For the writer. */
	uint64_t seen;
	MxLiveThread *thread; /* a reference: its last caller, or else one that could call it */
	uint32_t stack;       /* in that thread's process: it, without callers */
} MxCallSite;

typedef struct {
	char *path;
	int fd;                /* -1 without sites, and once they are probed */
	unsigned first, count; /* of its sites */
	bool is_late;          /* for the caller */
} MxProbedFile;

typedef struct {
	GPtrArray *patterns; /* MxCallPattern */
	GHashTable *files;   /* by device and inode */
	MxCallSite sites[MX_MAX_SITES];
	unsigned count;
	GPtrArray *unprobed; /* MxProbedFile: those with sites and no probes yet */
	GPtrArray *remarks;  /* on what matches and is not counted; whoever shows one removes it */
} MxCallSites;

void mx_call_sites_init(MxCallSites *sites);
void mx_call_sites_clear(MxCallSites *sites);

/**
 * The file that can be opened as @source, and that the program knows as @path. NULL if it can't be
 * read, or the first time that it has too many matches.
 */
MxProbedFile *mx_call_sites_add_file(MxCallSites *sites, const char *source, const char *path,
				     GError **error);
