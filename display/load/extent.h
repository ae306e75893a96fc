/* A part of the samples of some experiments, which can be loaded without the rest. */
#pragma once

#include "display/model/profile.h"

typedef struct {
	/** Only what selections name: threads, marks and periods. The other members don't count. */
	bool is_outline;
	int64_t first, last; /* both included */
	GHashTable *threads; /* NULL for all */
} MxExtent;

/** Holds no time and no thread. */
MxExtent *mx_extent_new(void);

/** Adds @thread of one profile, so that it is found when its experiments are loaded again. */
void mx_extent_add_thread(MxExtent *extent, const MxThread *thread);

bool mx_extent_has_thread(const MxExtent *extent, const MxThread *thread);

void mx_extent_free(MxExtent *extent);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxExtent, mx_extent_free)
