#include "display/analysis/waits/sites.h"

/* The innermost function of the highest rank is the site. */
typedef enum {
	RANK_UNKNOWN,
	RANK_SYSTEM,
	RANK_NATIVE,
	RANK_PRIMITIVE, /* a managed language's locks and queues */
	RANK_STANDARD,  /* the rest of its library, which is all that an idle pool's thread is in */
	RANK_MANAGED,
} Rank;

typedef enum {
	SYSTEM_OBJECT,
	SYSTEM_FUNCTION,
	JAVA_PRIMITIVE,
	JAVA_STANDARD,
	PYTHON_PRIMITIVE,
	PYTHON_STANDARD,
	PATTERNS,
} Pattern;

static const char *const patterns[PATTERNS] = {
	[SYSTEM_OBJECT] = "^(ld|lib(c|pthread|rt|dl|stdc\\+\\+|c\\+\\+|gcc_s|g?omp|glib|std|mx\\w*)"
			  ")[-.]|^\\[",
	/* As they are in a program that is linked statically, or has them inlined. */
	[SYSTEM_FUNCTION] =
		"^(__|_IO_|<?(std|core|alloc)::|pthread_|futex_|lll_|sem_|epoll_|runtime\\.)|"
		"^(syscall|(clock_)?nanosleep|u?sleep|p?(read|write|poll|select)|wait(4|pid))$",
	[JAVA_PRIMITIVE] = "^(java/lang/Object|jdk/internal/misc/Unsafe|sun/misc/Unsafe)$|"
			   "^java/util/concurrent/locks/|^java/.*(Queue|Deque)($|\\$)",
	[JAVA_STANDARD] = "^(javax?|jdk|sun|com/sun)/",
	[PYTHON_PRIMITIVE] = "/lib(64)?/python3[^/]*/(threading|queue|selectors)\\.py$",
	[PYTHON_STANDARD] = "^<frozen |/lib(64)?/python3[^/]*/(?!(site|dist)-packages/)",
};

typedef struct {
	MxWaitSite site;
	Rank rank;
	bool in_primitive; /* whose helpers in the standard library are no sites */
} Choice;

struct MxWaitSites {
	MxCatalog *catalog;
	MxView *view;
	GRegex *regexes[PATTERNS];
	GArray *ranks;   /* uint8_t, by function */
	GArray *choices; /* Choice, for the first nodes of the view */
};

MxWaitSites *mx_wait_sites_new(MxAnalysis *analysis)
{
	MxWaitSites *self = g_new(MxWaitSites, 1);

	*self = (MxWaitSites){
		analysis->profile->catalog, mx_analysis_view(analysis, analysis->mode),
		.ranks = g_array_new(FALSE, TRUE, sizeof(uint8_t)),
		.choices = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Choice)), 1)
	};
	for (int i = 0; i < PATTERNS; i++)
		self->regexes[i] = g_regex_new(patterns[i], G_REGEX_RAW, 0, NULL);
	return self;
}

void mx_wait_sites_free(MxWaitSites *sites)
{
	for (int i = 0; i < PATTERNS; i++)
		g_regex_unref(sites->regexes[i]);
	g_array_unref(sites->ranks);
	g_array_unref(sites->choices);
	g_free(sites);
}

static bool matches(const MxWaitSites *self, Pattern pattern, const char *text)
{
	return g_regex_match(self->regexes[pattern], text, 0, NULL);
}

static Rank rank_method(const MxWaitSites *self, const MxMethodRecord *method)
{
	bool is_java = method->runtime == MX_RUNTIME_HOTSPOT;
	const char *home = is_java ? method->holder : method->file;

	if (matches(self, is_java ? JAVA_PRIMITIVE : PYTHON_PRIMITIVE, home))
		return RANK_PRIMITIVE;
	return matches(self, is_java ? JAVA_STANDARD : PYTHON_STANDARD, home) ? RANK_STANDARD
									      : RANK_MANAGED;
}

static Rank rank_anew(const MxWaitSites *self, uint32_t function)
{
	const MxFunction *found = mx_function(self->catalog, function);
	const MxObject *object = mx_object(self->catalog, found->object);

	if (found->method)
		return rank_method(self, found->method);
	if (found->object == MX_OBJECT_NONE || found->object == MX_OBJECT_KERNEL ||
	    (object->module && matches(self, SYSTEM_OBJECT, object->name)) ||
	    matches(self, SYSTEM_FUNCTION,
		    mx_function_name(self->catalog, function, MX_NAME_SHORT)))
		return RANK_SYSTEM;
	return RANK_NATIVE;
}

static Rank rank_of(MxWaitSites *self, uint32_t function)
{
	g_array_set_size(self->ranks, MAX(self->ranks->len, function + 1));

	uint8_t *rank = &g_array_index(self->ranks, uint8_t, function);

	return *rank = *rank ?: rank_anew(self, function);
}

MxWaitSite mx_wait_sites_find(MxWaitSites *sites, uint32_t stack, GError **error)
{
	uint32_t node = mx_view_map(sites->view, stack, error);

	while (sites->choices->len <= node) {
		MxNode next = mx_view_tree(sites->view)->nodes[sites->choices->len];
		Choice choice = g_array_index(sites->choices, Choice, next.parent);
		Rank rank = rank_of(sites, next.item);
		bool in_kernel = mx_function(sites->catalog, next.item)->object == MX_OBJECT_KERNEL;

		choice.in_primitive |= rank == RANK_PRIMITIVE && choice.rank == RANK_STANDARD;
		if (rank >= choice.rank + choice.in_primitive && (!in_kernel || !next.parent))
			choice = (Choice){ { next.item, 0 }, rank, false };
		else if (!in_kernel)
			choice.site.call = choice.site.call ?: next.item;
		g_array_append_val(sites->choices, choice);
	}
	return g_array_index(sites->choices, Choice, node).site;
}
