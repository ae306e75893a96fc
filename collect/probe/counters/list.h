/* Tells which events can be sampled here. Free the results with g_free(). */
#pragma once

/** What `mx collect -h` prints. */
char *mx_counters_list(void);

/** The common events that work, with commas between them. */
char *mx_counters_that_work(void);
