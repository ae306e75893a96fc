/* What the viewer keeps between requests. It serves web.h and provider.h. */
#pragma once

#include "display/analysis/work.h"
#include "display/web/provider.h"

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
};

extern const MxProvider mx_provider_about, mx_provider_charts, mx_provider_listing,
	mx_provider_listing_store, mx_provider_listings, mx_provider_markers, mx_provider_names,
	mx_provider_resources, mx_provider_significance, mx_provider_summary, mx_provider_tracks,
	mx_provider_tree, mx_provider_warmup, mx_provider_weights;

/** All of them, in the order in which they are embedded. Ends in NULL. */
extern const MxProvider *const mx_providers[];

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

/** As mx_embed(), but a failure is the caller's. */
bool mx_embed_or_fail(MxEmbedder *embedder, const char *name, const char *const *parameters,
		      GError **error);

/** The same for each view mode, with and without only_my_code. */
bool mx_embed_views(MxEmbedder *embedder, const char *name, GError **error);
