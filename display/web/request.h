/* What the functions that answer the page share. It serves web.h. */
#pragma once

#include <jansson.h>

#include "display/analysis/work.h"
#include "display/web/json-set.h"
#include "display/web/web.h"

/**
 * Recorded stacks in preorder. The page knows each by its index here, and has its weight. So an
 * answer in terms of these holds for any selection that has no others, even in a file.
 */
typedef struct {
	GArray *stacks;    /* uint32_t */
	uint32_t *indexes; /* by recorded stack */
	size_t samples;    /* that have them, in the view that selects most */
} MxStackList;

/** What a file keeps if it has too many samples to hold each. Otherwise all is 0. */
typedef struct {
	int64_t step; /* of the timeline's sums */
	int64_t span; /* of the stacks' sums, and so of selections; a multiple of @step */
	bool by_thread;
} MxCoarseness;

/** What listings share. Those of one file, and of one function in several views, overlap much. */
typedef struct {
	MxJsonSet rows;
	MxJsonSet sets;
} MxListingStore;

struct MxWeb {
	MxShell *shell;
	char **words, **paths;
	char *edition;

	/* The settings that the page starts with. */
	MxViewMode mode;
	bool only_mine;
	unsigned event;

	MxView *tiered[MX_VIEW_MODES]; /* each NULL until it is needed */
	MxWork *work;                  /* likewise */
	MxStackList *stacks;           /* likewise: all that the page may select */
	GArray *sent;                  /* uint32_t: the functions of the trees so far, each once */
	GArray *is_sent;               /* bool by function */

	/* Of a single file. */
	MxCoarseness coarseness;
	MxListingStore listings;
	GHashTable *sources; /* the paths of those whose text is in @listings */
};

/** While it is answered, @analysis has the selection, view mode and only_my_code of the page. */
typedef struct {
	MxWeb *web;
	MxAnalysis *analysis;
	GHashTable *parameters;
	unsigned event; /* the page's metric, which is also the one that @analysis sorts by */
	bool for_file;  /* the answer goes into a single file */
	/**
	 * For a file, all that the page may select, and so none that it should not give away. A
	 * server has them only if the answer numbers stacks: those of the selection, or all if the
	 * page asks with `stacks=all`.
	 */
	const MxStackList *stacks;
} MxRequest;

/** Answers one kind of request, or returns NULL. request.c has their names. */
typedef json_t *MxAnswerFunc(const MxRequest *request, GError **error);

MxAnswerFunc mx_answer_about, mx_answer_charts, mx_answer_listing, mx_answer_listing_store,
	mx_answer_listings, mx_answer_markers, mx_answer_names, mx_answer_resources,
	mx_answer_significance, mx_answer_summary, mx_answer_sums, mx_answer_tracks, mx_answer_tree,
	mx_answer_warmup, mx_answer_weights;

/** The parameter @name, or NULL. */
const char *mx_request_text(const MxRequest *request, const char *name);

/** Fails unless the parameter @name is a number from 0 to @most. */
bool mx_request_number(const MxRequest *request, const char *name, int64_t most, int64_t *number,
		       GError **error);

/** Answers under the selection and settings in @parameters. Sets *@fault as web.h says. */
json_t *mx_web_run(MxWeb *web, const char *name, GHashTable *parameters, bool for_file, long *fault,
		   GError **error);

/** The JSON that tells the page of @error. @fault is negative if it lies nowhere. */
json_t *mx_web_failure(const GError *error, long fault);

/** The time that the page is about. It is not empty, and does not include *@to. */
void mx_web_range(const MxWeb *web, int64_t *from, int64_t *to);

/** The same for the parameters `from` and `to`, which a request for a file lacks. */
bool mx_request_window(const MxRequest *request, int64_t *from, int64_t *to, GError **error);

void mx_web_set_view(MxWeb *web, MxViewMode mode, bool only_mine);

/** Whether the shell's own selection may depend on the view mode and only_my_code. */
bool mx_web_selection_varies(const MxWeb *web);

/** Sets the coarseness of a file, once. */
bool mx_coarseness_choose(const MxRequest *request, GError **error);

/** What is missing from the experiments, as far as they have been read. */
json_t *mx_web_list_losses(const MxWeb *web);

/**
 * The selected stacks of all sides. If @in_any_view, also those that another view mode or
 * only_my_code would select, and these settings may then have changed.
 */
MxStackList *mx_stack_list_select(MxWeb *web, bool in_any_view, GError **error);

void mx_stack_list_free(MxStackList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxStackList, mx_stack_list_free)

/** Whether @experiment is summed, or else is a part of the last of the groups that are compared. */
bool mx_is_on_last_side(const MxAnalysis *analysis, const MxExperiment *experiment);

/**
 * Runs the report @command with @argument, which may be NULL, and at most @limit rows. While sides
 * are compared, it is about the last. The answer is as in `printmode json`, but with nanoseconds.
 */
json_t *mx_request_report(const MxRequest *request, const char *command, const char *argument,
			  uint32_t limit, GError **error);
