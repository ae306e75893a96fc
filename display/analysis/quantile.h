#pragma once

#include <glib.h>
#include <stdint.h>

/** The least of @values (int64_t, not negative) that @percent of them are not above. It needs one.
 */
int64_t mx_percentile(const GArray *values, unsigned percent);
