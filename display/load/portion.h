/* A part of the samples of some experiments, which can be loaded without the rest. */
#pragma once

#include "display/model/profile.h"

typedef struct {
	/** Only what selections name: threads, marks and periods. The other members don't count. */
	bool is_outline;
	int64_t first, last; /* both included */
	GHashTable *threads; /* NULL for all */
} MxPortion;

/** Holds no time and no thread. */
MxPortion *mx_portion_new(void);

/** Adds @thread of one profile, so that it is found when its experiments are loaded again. */
void mx_portion_add_thread(MxPortion *portion, const MxThread *thread);

bool mx_portion_has_thread(const MxPortion *portion, const MxThread *thread);

void mx_portion_free(MxPortion *portion);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxPortion, mx_portion_free)
