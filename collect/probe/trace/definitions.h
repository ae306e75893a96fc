/* The stacks and labels that the hashes and addresses in one process image's notes stand for. */
#pragma once

#include "collect/probe/trace/sites.h"

/** What all images share. */
typedef struct {
	int events[MX_TRACE_EVENTS]; /* the manifest's number of each, or -1 */
	int64_t origin;
	int64_t lost_free; /* by CLOCK_MONOTONIC, when the note of a free was last lost */
	MxFrames *frames;
	bool leaves_runtime_locks; /* to the waits probe */
	bool lags_on_mappings;     /* the capture looks for them only now and then */
} MxTraceTerms;

typedef struct MxGlossary MxGlossary;

/** @terms and @process must outlive it. */
MxGlossary *mx_glossary_new(const MxTraceTerms *terms, MxProcess *process);
void mx_glossary_free(MxGlossary *glossary);

/** Learns from a note of the kinds that have @more. */
void mx_glossary_take(MxGlossary *glossary, MxThread *thread, const MxNote *note, const void *more);

/** The hash by which it knows the stack of the call in @note. */
uint64_t mx_glossary_stack(const MxGlossary *glossary, const MxThread *thread, const MxNote *note);

/** Gives a new @site its stack and label, and says whether it is left out. */
void mx_glossary_describe(MxGlossary *glossary, MxTraceSite *site);
