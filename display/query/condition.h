/* One requirement on samples. A selection is a list of them that must all hold. */
#pragma once

#include "display/model/profile.h"

typedef struct MxAnalysis MxAnalysis;
typedef struct MxCondition MxCondition;

/** Times, both included. */
typedef struct {
	int64_t first, last;
} MxReach;

/** The first member of each kind's own struct. The functions may be NULL. */
struct MxCondition {
	/** Called before each query, which may have another view mode than the last. */
	bool (*prepare)(MxCondition *condition, MxAnalysis *analysis, GError **error);
	/**
	 * Whether @sample of @thread meets it. False with @error set if that can't be told. A
	 * sample with the empty stack is only a time: it passes if a real one then could.
	 */
	bool (*test)(MxCondition *condition, const MxThread *thread, const MxSample *sample,
		     GError **error);
	/** Frees what the kind's own members hold. */
	void (*clear)(MxCondition *condition);

	bool by_thread;      /* all samples of a thread get the same answer */
	bool chooses_times;  /* so a baseline's replaces the selection's, whoever set them */
	int64_t first, last; /* no sample outside these times meets it */
	MxReach reach;       /* nor outside these, though reports over time are not cut to them */
	const char *owner;   /* the command that set it */
	char *text;          /* as the user gave it */
	unsigned shares;     /* holders other than the first */
};

/** A zeroed struct of @size bytes that starts with a condition that all samples meet. */
void *mx_condition_new(size_t size, const char *text);

/** Samples from @first to @last, both included. */
MxCondition *mx_condition_new_window(int64_t first, int64_t last, const char *text);

/** A part of one experiment, such as a phase. */
typedef struct {
	const MxExperiment *experiment;
	int64_t first, last;
	uint32_t number;  /* from 1 in its experiment */
	const char *name; /* or NULL */
} MxWindow;

/** Samples in any of @count windows, which are in order of experiment and time and don't overlap.
 */
MxCondition *mx_condition_new_windows(const MxWindow *windows, size_t count, const char *text);

/** The index of the one of those @windows that holds @time of @experiment, or @count. */
size_t mx_windows_find(const MxWindow *windows, size_t count, const MxExperiment *experiment,
		       int64_t time);

/** Returns @condition, which must now be freed once more. */
MxCondition *mx_condition_share(MxCondition *condition);

void mx_condition_free(MxCondition *condition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxCondition, mx_condition_free)
