/* The names in an experiment directory. docs/internals/format.md describes them. */
#pragma once

#define MX_FORMAT_NAME "mx-experiment"
#define MX_FORMAT_MERGED "mx-merged-experiment"
#define MX_FORMAT_VERSION 1

#define MX_PATH_MANIFEST "experiment.json"
#define MX_PATH_PROVENANCE "provenance.json"
#define MX_PATH_LOG "log"
#define MX_PATH_SPANS "spans"
#define MX_PATH_KERNELMAP "kernelmap"
#define MX_PATH_ARCHIVE "archive"
#define MX_PATH_PROCESSES "processes"
#define MX_PATH_PLATFORM "platform"
#define MX_PATH_PARTS "parts" /* of a merged experiment */

/* In platform/. */
#define MX_PATH_CONFIGURATION "configuration.json"
#define MX_PATH_SERIES_NAMES "names"
#define MX_PATH_SERIES "series"
#define MX_PATH_SERIES_TAIL "tail"

/* What `mx platform stop --pack` and `mx archive --pack` add to an experiment's name. */
#define MX_SUFFIX_PACKED ".zip"

/* In processes/N, where N counts from 1 in order of starting. */
#define MX_PATH_PROCESS "process.json"
#define MX_PATH_EVENTS "events"
#define MX_PATH_LOADMAP "loadmap"
#define MX_PATH_JITMAP "jitmap"
#define MX_PATH_STACKS "stacks"
#define MX_PATH_THREADS "threads"

/* A thread's stream is threads/TID.samples, or TID.N.samples for the Nth reuse of a TID. */
#define MX_SUFFIX_SAMPLES ".samples"
/* Its index, if it has one, has its name with this added. */
#define MX_SUFFIX_INDEX ".index"
/* An archived object's debug file is the object's name in the archive with this suffix. */
#define MX_SUFFIX_DEBUG ".debug"
#define MX_SUFFIX_PACKAGE ".dwp"
/* The sampled generated code of process N is in the archive under this prefix and N. */
#define MX_PREFIX_CODE "code."
/* An archived source has this prefix. Its name with the suffix says where it came from. */
#define MX_PREFIX_SOURCE "source."
#define MX_SUFFIX_ORIGIN ".json"

/** The most physical frames in a stack, with the truncation marker. */
#define MX_MAX_STACK_DEPTH 32768
/** The most scopes in one chain of inlining. */
#define MX_MAX_INLINE_DEPTH 1024
